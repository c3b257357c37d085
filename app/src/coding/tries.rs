//! The record of one try at a coding task. It is serialised both in saved work and in the job's result.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Try {
    pub repeat: u32,
    pub ending: TryEnding,
    pub reason: String,
    /// The cause of the last test failure: `code` or `environment`.
    pub failure: Option<String>,
    pub steps: usize,
    pub refusals: usize,
    pub observation_tokens: u64,
    pub failed_attempts: usize,
    pub files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TryEnding {
    Solved,
    /// A person accepted the patch, with tests still failing.
    Accepted,
    Failed,
    OutOfBudget,
    /// The environment was at fault, or the model gave no usable reply.
    Unscored,
    /// The checkpoint or an outage stopped it, and it can be resumed.
    Paused,
}

impl Try {
    pub fn has_patch(&self) -> bool {
        matches!(self.ending, TryEnding::Solved | TryEnding::Accepted)
    }
}
