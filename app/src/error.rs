//! How a job ended, and the errors that end one.

use std::fmt;

use specprobe_harness::HarnessError;
use specprobe_messages::{UiText, tr};
use specprobe_models::SetupError;
use specprobe_store::StoreError;
use specprobe_types::{Cancelled, Problem};

use crate::host::Notice;

/// How a job ended, in order of precedence: where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    Incomplete,
    GateFailed,
    NothingToDo,
    BadInput,
}

/// Why a job has no outcome, with the user's next step.
#[derive(Clone, Debug)]
pub struct Error {
    pub status: Status,
    pub message: UiText,
    pub help: Option<UiText>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(status: Status, message: UiText, help: UiText) -> Self {
        Self { status, message, help: Some(help) }
    }

    pub fn bad_input(message: UiText, help: UiText) -> Self {
        Self::new(Status::BadInput, message, help)
    }

    pub fn nothing_to_do(message: UiText, help: UiText) -> Self {
        Self::new(Status::NothingToDo, message, help)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {}

/// Bad input that has no next step.
impl From<UiText> for Error {
    fn from(message: UiText) -> Self {
        Self { status: Status::BadInput, message, help: None }
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { status: Status::BadInput, message: problem.located(), help: problem.help }
    }
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Cancelled => Cancelled.into(),
            other => other.message().into(),
        }
    }
}

impl From<SetupError> for Error {
    fn from(error: SetupError) -> Self {
        Self::bad_input(error.message(), error.help())
    }
}

impl From<Error> for Notice {
    fn from(Error { message, help, .. }: Error) -> Self {
        Self::error(message, help)
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self { status: Status::Incomplete, message: tr!(interrupted), help: None }
    }
}

impl From<HarnessError> for Error {
    fn from(error: HarnessError) -> Self {
        match error {
            HarnessError::Cancelled => Cancelled.into(),
            other => other.message().into(),
        }
    }
}
