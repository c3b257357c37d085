//! The user's side of a chat: messages from flags, from a pipe, or typed in the terminal.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use specprobe_app::Result;
use specprobe_messages::tr;
use specprobe_types::Cancel;

use crate::terminal;

const CANCEL_POLL: Duration = Duration::from_millis(100);

pub enum Messages {
    Given(std::vec::IntoIter<String>),
    /// A thread reads the lines, so that Ctrl-C works while waiting for one.
    Piped(Receiver<io::Result<String>>, Cancel),
    /// The editor takes several pasted lines as one message.
    Typed(Box<DefaultEditor>),
}

impl Messages {
    /// Uses the `given` messages, or reads standard input if there are none.
    pub fn open(given: Vec<String>, cancel: &Cancel) -> Result<Self> {
        if !given.is_empty() {
            return Ok(Self::Given(given.into_iter()));
        } else if terminal::can_ask() {
            let config = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm).build();
            return Ok(Self::Typed(Box::new(DefaultEditor::with_config(config).map_err(unreadable)?)));
        }
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || io::stdin().lock().lines().try_for_each(|line| sender.send(line)));
        Ok(Self::Piped(lines, cancel.clone()))
    }

    pub fn is_typed(&self) -> bool {
        matches!(self, Self::Typed(_))
    }

    /// Returns the next message that is not blank, or `None` at the end.
    pub fn next(&mut self) -> Result<Option<String>> {
        loop {
            let message = match self {
                Self::Given(given) => given.next(),
                Self::Piped(lines, cancel) => match lines.recv_timeout(CANCEL_POLL) {
                    Ok(line) => Some(line.map_err(unreadable)?),
                    Err(RecvTimeoutError::Timeout) => cancel.check().map(|()| Some(String::new()))?,
                    Err(RecvTimeoutError::Disconnected) => None,
                },
                Self::Typed(editor) => match editor.readline("> ") {
                    Err(ReadlineError::Eof | ReadlineError::Interrupted) => None,
                    typed => Some(typed.map_err(unreadable)?),
                },
            };
            match message.as_deref().map(|text| text.trim_start_matches('\u{feff}').trim()) {
                Some("") => {}
                text => return Ok(text.map(String::from)),
            }
        }
    }
}

fn unreadable(cause: impl ToString) -> specprobe_app::Error {
    tr!(chat_input_unreadable, cause = cause.to_string()).into()
}
