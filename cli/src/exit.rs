//! Exit codes, and the errors that end a command.

use std::fmt;

use specprobe_app::{Error, Notice, Status};
use specprobe_messages::UiText;
use specprobe_types::Problem;

use crate::terminal;

pub fn code(status: Status) -> u8 {
    match status {
        Status::Done => 0,
        Status::GateFailed => 1,
        Status::BadInput => 2,
        Status::Incomplete => 3,
        Status::NothingToDo => 4,
    }
}

/// Prints an error, and returns the status that it earns.
pub fn report(error: impl Into<anyhow::Error>) -> Status {
    let Error { status, message, help } = typed(error.into());
    terminal::notice(&Notice::error(message, help));
    status
}

pub fn typed(error: anyhow::Error) -> Error {
    let problem = |error: anyhow::Error| error.downcast::<Problem>().map(Error::from);
    error.downcast().or_else(problem).unwrap_or_else(|error| UiText::verbatim(format!("{error:#}")).into())
}

/// For commands that are not yet jobs of `app`.
pub struct Stop;

pub const CHECK_SETUP: &str = "check the model's name, address, key and settings";

impl Stop {
    pub fn error(status: Status, message: impl fmt::Display, help: impl fmt::Display) -> anyhow::Error {
        Error::new(status, UiText::verbatim(message), UiText::verbatim(help)).into()
    }

    pub fn bad_input(message: impl fmt::Display, help: impl fmt::Display) -> anyhow::Error {
        Self::error(Status::BadInput, message, help)
    }

    pub fn nothing_to_do(message: impl fmt::Display, help: impl fmt::Display) -> anyhow::Error {
        Self::error(Status::NothingToDo, message, help)
    }
}
