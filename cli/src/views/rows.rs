//! What the terminal's views of runs share: tables, and limits on their rows.

use std::fmt::Display;

use console::style;
use specprobe_messages::UiText;

use crate::terminal::{self, say};

/// How many rows of each kind to show.
#[derive(Clone, Copy)]
pub struct Room(pub usize);

impl Room {
    pub fn new(all: bool) -> Self {
        Self(if all { usize::MAX } else { 10 })
    }

    /// Prints how many of `count` rows did not fit, if any.
    pub fn mention_rest(self, count: usize, message: fn(usize) -> UiText) {
        if count > self.0 {
            say(style(message(count - self.0)).dim());
        }
    }
}

/// Turns a heading of the catalogue into the terminal's form.
pub fn heading(text: impl Display) -> String {
    text.to_string().to_lowercase()
}

pub fn table(headings: impl IntoIterator<Item = String>, rows: impl IntoIterator<Item = Vec<String>>) {
    let headings: Vec<_> = headings.into_iter().collect();
    terminal::table(&headings.iter().map(String::as_str).collect::<Vec<_>>(), rows);
}
