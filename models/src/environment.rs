//! The environment variables that models are set up with, and the error for a failed set-up.

use std::collections::BTreeMap;

use specprobe_messages::UiText;

/// Environment variables, supplied by the caller. This crate never reads the process's environment for settings.
pub type Environment = BTreeMap<String, String>;

/// Returns a variable's trimmed value, or `None` if it is unset or blank.
pub(crate) fn variable<'a>(environment: &'a Environment, name: &str) -> Option<&'a str> {
    environment.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
}

/// A model cannot be used as it is defined.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct SetupError {
    message: UiText,
    help: UiText,
}

impl SetupError {
    pub fn new(message: UiText, help: UiText) -> Self {
        Self { message, help }
    }

    pub fn message(&self) -> UiText {
        self.message.clone()
    }

    pub fn help(&self) -> UiText {
        self.help.clone()
    }
}
