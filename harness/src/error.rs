//! Why the harness could not run a command.

use std::io;

use specprobe_messages::{UiText, tr};
use specprobe_types::Cancelled;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum HarnessError {
    NoSandbox(UiText),
    /// The system did not let bubblewrap create namespaces. Holds bubblewrap's output.
    NamespacesDenied(String),
    Wrapper {
        line: String,
        output: String,
    },
    Pattern {
        pattern: String,
        cause: String,
    },
    Scratch(io::Error),
    Cancelled,
}

impl HarnessError {
    pub fn message(&self) -> UiText {
        match self {
            Self::NoSandbox(cause) => tr!(sandbox_unavailable, cause),
            Self::NamespacesDenied(cause) => tr!(sandbox_unavailable, cause),
            Self::Wrapper { line, output } => tr!(sandbox_wrapper_failed, line, output),
            Self::Pattern { pattern, cause } => tr!(protection_pattern_invalid, pattern, cause),
            Self::Scratch(cause) => tr!(sandbox_scratch_failed, cause = cause.to_string()),
            Self::Cancelled => tr!(interrupted),
        }
    }
}

impl From<io::Error> for HarnessError {
    fn from(error: io::Error) -> Self {
        Self::Scratch(error)
    }
}

impl From<Cancelled> for HarnessError {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
