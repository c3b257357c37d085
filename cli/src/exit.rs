//! Exit codes, and the errors that end a command.

use std::fmt;
use std::process::ExitCode;

use specprobe_types::Problem;

use crate::terminal;

/// In order of precedence: where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done,
    Incomplete,
    GateFailed,
    NothingToDo,
    BadInput,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::GateFailed => 1,
            Self::BadInput => 2,
            Self::Incomplete => 3,
            Self::NothingToDo => 4,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.code().into()
    }
}

/// A foreseen error, with its exit code and the user's next step. Any other error is bad input.
#[derive(Debug)]
pub struct Stop {
    exit: Exit,
    message: String,
    help: String,
}

impl Stop {
    pub fn error(exit: Exit, message: impl fmt::Display, help: impl fmt::Display) -> anyhow::Error {
        Self { exit, message: message.to_string(), help: help.to_string() }.into()
    }

    pub fn bad_input(message: impl fmt::Display, help: impl fmt::Display) -> anyhow::Error {
        Self::error(Exit::BadInput, message, help)
    }

    pub fn nothing_to_do(message: impl fmt::Display, help: impl fmt::Display) -> anyhow::Error {
        Self::error(Exit::NothingToDo, message, help)
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Stop {}

pub fn report(error: anyhow::Error) -> Exit {
    terminal::error(&format!("{error:#}"), help(&error).as_deref());
    code_for(&error)
}

pub fn help(error: &anyhow::Error) -> Option<String> {
    let stop = error.downcast_ref::<Stop>();
    stop.map(|stop| stop.help.clone()).or_else(|| Some(error.downcast_ref::<Problem>()?.help.as_ref()?.to_string()))
}

pub fn code_for(error: &anyhow::Error) -> Exit {
    error.downcast_ref::<Stop>().map_or(Exit::BadInput, |stop| stop.exit)
}
