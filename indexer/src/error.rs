//! The errors of the index and of embedders.

use std::io;

use specprobe_messages::{UiText, tr};
use specprobe_store::StoreError;
use specprobe_types::Cancelled;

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
    Embed(EmbedError),
    /// The index is damaged, or new data does not fit it.
    #[error("{}", self.message())]
    Mismatch(UiText),
    #[error("{}", self.message())]
    Cancelled,
}

impl IndexError {
    pub fn message(&self) -> UiText {
        match self {
            Self::Store(error) => error.message(),
            Self::Keywords(cause) => tr!(index_failed, cause = cause.to_string()),
            Self::Io(cause) => tr!(index_failed, cause = cause.to_string()),
            Self::Embed(error) => error.message(),
            Self::Mismatch(cause) => tr!(index_failed, cause),
            Self::Cancelled => tr!(index_cancelled),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum EmbedError {
    /// The embedder may work later. Until then, search uses keywords.
    Unavailable(UiText),
    /// The embedder will not work until the user fixes something.
    Setup {
        message: UiText,
        help: UiText,
    },
    Cancelled,
}

impl EmbedError {
    pub fn message(&self) -> UiText {
        match self {
            Self::Unavailable(message) | Self::Setup { message, .. } => message.clone(),
            Self::Cancelled => tr!(index_cancelled),
        }
    }
}

impl From<EmbedError> for IndexError {
    fn from(error: EmbedError) -> Self {
        match error {
            EmbedError::Cancelled => Self::Cancelled,
            other => Self::Embed(other),
        }
    }
}

impl From<Cancelled> for IndexError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

impl From<Cancelled> for EmbedError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
