//! What a front end does for a job: it receives events, and asks its user for consent.

use specprobe_messages::UiText;
use specprobe_types::Problem;

/// A front end, such as the terminal or the MCP server. A job may call it from any of its threads.
pub trait Host: Send + Sync {
    fn event(&self, event: Event);

    /// Asks the user whether the project's files may do what `request` says.
    fn approve(&self, _request: &UiText) -> Consent {
        Consent::NobodyToAsk
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    Given,
    Refused,
    NobodyToAsk,
}

#[derive(Clone, Debug)]
pub enum Event {
    Notice(Notice),
    /// A part of the input is bad. The job goes on with the rest.
    Problem(Problem),
    /// A slow stage has begun or advanced. There is one such stage at a time.
    Progress(Progress),
    ProgressEnded,
}

/// Something for the user to know that is not the job's result.
#[derive(Clone, Debug)]
pub struct Notice {
    pub level: Level,
    pub message: UiText,
    pub help: Option<UiText>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Progress {
    pub stage: UiText,
    pub unit: Unit,
    pub done: u64,
    pub total: u64,
    /// Such as how many calls have failed so far.
    pub remark: Option<UiText>,
}

/// What a stage's progress is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Items,
    Bytes,
    /// It is not known how much there is to do.
    Unknown,
}

impl Notice {
    pub fn note(message: UiText) -> Self {
        Self { level: Level::Note, message, help: None }
    }

    pub fn warning(message: UiText) -> Self {
        Self { level: Level::Warning, message, help: None }
    }

    pub fn error(message: UiText, help: Option<UiText>) -> Self {
        Self { level: Level::Error, message, help }
    }
}
