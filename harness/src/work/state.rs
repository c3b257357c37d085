//! The state of one try at a task.

use serde::{Deserialize, Serialize};
use specprobe_types::{Message, ToolCall, text};

use super::ledger::Ledger;
use crate::repository::Edits;
use crate::testing::TestOutcome;

/// After this many failed attempts, a person decides whether the work goes on.
const CHECKPOINT_AFTER: usize = 2;

/// The progress of one try at the task. It is serialised so that the work can be resumed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WorkState {
    pub ledger: Ledger,
    pub edits: Edits,
    /// What went wrong in each failed attempt, in the interface's language.
    pub attempts: Vec<String>,
    /// The outcomes of the last test run, one per command.
    #[serde(rename = "findings")]
    pub outcomes: Vec<TestOutcome>,
    /// Whether a person has seen the checkpoint and chosen to continue.
    pub past_checkpoint: bool,
    pub(super) transcript: Vec<Message>,
    /// Tool calls from the last reply that have not run yet.
    pub(super) waiting: Vec<ToolCall>,
    /// The fingerprint of the edits in the last test run, and that run's result.
    pub(super) tested: Option<(String, String)>,
    pub(super) idle: usize,
}

impl WorkState {
    pub fn is_solved(&self) -> bool {
        self.tested.is_some() && self.outcomes.iter().all(TestOutcome::is_pass)
    }

    pub fn is_at_checkpoint(&self) -> bool {
        self.attempts.len() == CHECKPOINT_AFTER && !self.past_checkpoint && !self.is_solved()
    }

    /// Returns the cause of the last failure, `code` or `environment`, or `None` if the task is solved.
    pub fn failure_class(&self) -> Option<&'static str> {
        let is_code = self.outcomes.iter().any(|outcome| matches!(outcome, TestOutcome::Code(_)));
        (!self.is_solved()).then_some(if is_code { "code" } else { "environment" })
    }

    /// Returns the text of the policy's last non-empty reply.
    pub fn remark(&self) -> Option<&str> {
        self.transcript.iter().rev().find_map(|message| match message {
            Message::Assistant { text, .. } => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        })
    }

    pub(super) fn fingerprint(&self) -> String {
        text::digest(serde_json::json!(self.edits).to_string())
    }

    pub(super) fn earlier_result(&self) -> Option<&String> {
        self.tested.as_ref().filter(|(tested, _)| *tested == self.fingerprint()).map(|(_, result)| result)
    }
}
