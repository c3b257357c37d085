//! An error in a user's file, with its location.

use std::fmt;
use std::path::{Path, PathBuf};

use specprobe_messages::{UiText, tr};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Problem {
    pub path: PathBuf,
    /// The 1-based line number. The column is also 1-based.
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

    /// Returns the message together with its location, written as `path:line:column`.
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
