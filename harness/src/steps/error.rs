//! Why no step definitions could be proposed.

use specprobe_messages::{UiText, tr};
use specprobe_models::AskError;

use crate::error::HarnessError;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum StepsError {
    Harness(#[from] HarnessError),
    /// behave failed. This and `Python` hold the log line that best explains the failure.
    Behave(String),
    Python(String),
    Rejected(UiText),
    Unanswered(AskError),
}

impl StepsError {
    pub fn message(&self) -> UiText {
        match self {
            Self::Harness(error) => error.message(),
            Self::Behave(log) => tr!(steps_behave_failed, log),
            Self::Python(log) => tr!(steps_python_failed, log),
            Self::Rejected(cause) => tr!(steps_rejected, cause),
            Self::Unanswered(error) => error.message(),
        }
    }
}
