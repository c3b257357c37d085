//! What can go wrong with the model's file.

use std::fmt::Display;

use specprobe_messages::{UiText, tr};

pub type Result<T> = std::result::Result<T, EncoderError>;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum EncoderError {
    Io(std::io::Error),
    Damaged(UiText),
}

impl EncoderError {
    pub fn message(&self) -> UiText {
        match self {
            Self::Io(cause) => UiText::verbatim(cause),
            Self::Damaged(cause) => tr!(encoder_damaged, cause),
        }
    }
}

impl From<std::io::Error> for EncoderError {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

/// Wraps another library's complaint about the file.
pub fn damaged(cause: impl Display) -> EncoderError {
    EncoderError::Damaged(UiText::verbatim(cause))
}
