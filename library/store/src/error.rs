//! What can go wrong with a library.

use specprobe_messages::{UiText, tr};
use specprobe_types::Cancelled;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum StoreError {
    NewerFormat { path: String, found: u32, known: u32 },
    Folder { path: String, reason: std::io::Error },
    Open { path: String, reason: rusqlite::Error },
    Sqlite(rusqlite::Error),
    Record(serde_json::Error),
    Cancelled,
}

impl StoreError {
    pub fn message(&self) -> UiText {
        match self {
            Self::NewerFormat { path, found, known } => tr!(store_newer_format, path, found = *found, known = *known),
            Self::Folder { path, reason } => tr!(store_uncreatable, path, cause = reason.to_string()),
            Self::Open { path, reason } => tr!(store_unopenable, path, cause = reason.to_string()),
            Self::Sqlite(cause) => tr!(store_failed, cause = cause.to_string()),
            Self::Cancelled => tr!(interrupted),
            Self::Record(cause) => tr!(store_damaged_record, cause = cause.to_string()),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Record(error)
    }
}

impl From<Cancelled> for StoreError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;
