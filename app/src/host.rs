//! The interface that a front end gives a job, for receiving events and asking the user.

use std::io;
use std::process::Command;

use specprobe_authoring::draft::InterviewQuestion;
use specprobe_messages::UiText;
use specprobe_running::examples::Mistake;
use specprobe_running::plan::Probed;
use specprobe_running::probes_file::Entry;
use specprobe_types::Problem;
use specprobe_types::text::Language;

use crate::coding::events::{Checkpoint, CheckpointDecision, WorkEvent};

/// A front end, such as the terminal or the MCP server. A job may call it from any of its threads.
pub trait Host: Send + Sync {
    fn event(&self, event: Event);

    /// Asks the user whether the project's files may do what `request` says.
    fn approve(&self, _request: &UiText) -> Consent {
        Consent::NobodyToAsk
    }

    /// Asks the user whether failing work should continue. Returns `None` if there is nobody to ask.
    fn checkpoint(&self, _checkpoint: &Checkpoint) -> Option<CheckpointDecision> {
        None
    }

    /// Connects the standard streams of the user's own command. By default it gets no input and its output is
    /// discarded.
    fn attach(&self, _command: &mut Command) {}

    /// Returns whether there is a person who can be asked.
    fn can_ask(&self) -> bool {
        false
    }

    /// Asks the user a question about a new spec. Questions are numbered from 1. Returns `None` if no answer will come.
    fn answer(&self, _number: usize, _question: &InterviewQuestion, _language: Language) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Asks the user whether a model's proposal should replace a criterion's probes.
    fn review(
        &self,
        _current: &Probed,
        _proposal: &Entry,
        _mistakes: &[Mistake],
        _language: Language,
    ) -> io::Result<Decision> {
        Ok(Decision::Stop)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    Given,
    Refused,
    NobodyToAsk,
}

/// What the user decides about a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Accept,
    Reject,
    Later,
    /// Leaves this proposal and all the rest for later.
    Stop,
}

#[derive(Clone, Debug)]
pub enum Event {
    Notice(Notice),
    /// Part of the input is bad. The job continues with the rest.
    Problem(Problem),
    /// A slow stage has begun or advanced. There is one such stage at a time.
    Progress(Progress),
    ProgressEnded,
    Work(WorkEvent),
    Interview(InterviewEvent),
    /// The text of a file that could not be written. A model call paid for it, so the user should still get it.
    Unsaved(String),
}

/// A part of the interview about a new spec that needs no reply.
#[derive(Clone, Debug)]
pub enum InterviewEvent {
    /// The model has restated the request in its own words.
    Restated { restatement: String, language: Language },
    /// A question was answered from a file.
    Answered { number: usize, question: InterviewQuestion },
}

/// A message for the user that is not part of the job's result.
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
    /// Extra detail, such as how many calls have failed so far.
    pub remark: Option<UiText>,
}

/// The unit in which a stage's progress is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Items,
    Bytes,
    /// The amount of work is not known.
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
