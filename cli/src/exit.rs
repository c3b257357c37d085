//! Exit codes, and the errors that end a command.

use specprobe_app::{Error, Notice, Status};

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

/// Prints an error and returns its exit status.
pub fn report(error: Error) -> Status {
    let status = error.status;
    terminal::notice(&Notice::from(error));
    status
}
