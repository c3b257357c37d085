//! What can go wrong with the index, or with an embedder.

use std::io;

use specprobe_messages::{UiText, tr};
use specprobe_store::StoreError;

pub type Result<T, E = IndexError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{}", self.message())]
    Keywords(#[from] tantivy::TantivyError),
    #[error("{}", self.message())]
    Io(#[from] io::Error),
    #[error(transparent)]
    Embed(#[from] EmbedError),
    /// What is stored, or is to be stored, does not fit the index.
    #[error("{}", self.message())]
    Mismatch(UiText),
}

impl IndexError {
    pub fn message(&self) -> UiText {
        match self {
            Self::Store(error) => error.message(),
            Self::Keywords(cause) => tr!(index_failed, cause = cause.to_string()),
            Self::Io(cause) => tr!(index_failed, cause = cause.to_string()),
            Self::Embed(error) => error.message(),
            Self::Mismatch(cause) => tr!(index_failed, cause),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum EmbedError {
    /// It may work later, and keywords will do until then.
    Unavailable(UiText),
    /// It will not work until the user does something.
    Setup { message: UiText, help: UiText },
}

impl EmbedError {
    pub fn message(&self) -> UiText {
        let (Self::Unavailable(message) | Self::Setup { message, .. }) = self;
        message.clone()
    }
}
