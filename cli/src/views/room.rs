//! The limit on the rows that the terminal shows.

use console::style;
use specprobe_messages::UiText;

use crate::terminal::say;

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
