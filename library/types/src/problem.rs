//! What is wrong with a user's file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use specprobe_messages::{UiText, tr};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Problem {
    pub path: PathBuf,
    /// Counted from 1, as is the column.
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub message: UiText,
    pub help: Option<UiText>,
}

impl Problem {
    pub fn new(path: &Path, message: UiText) -> Self {
        Self { path: path.into(), line: None, column: None, message, help: None }
    }

    pub fn on_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn at(self, line: u32, column: u32) -> Self {
        Self { line: Some(line), column: Some(column), ..self }
    }

    pub fn help(self, help: UiText) -> Self {
        Self { help: Some(help), ..self }
    }

    /// Returns the message with the place that it is about.
    pub fn located(&self) -> UiText {
        let numbers = [self.line, self.column].into_iter().flatten().map(|number| format!(":{number}"));
        let place = crate::text::slashed(&self.path) + &numbers.collect::<String>();
        tr!(problem_at, place, message = &self.message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.located().fmt(f)
    }
}
