//! The events and questions that a host receives while an agent works. Any text in them may come from a model.

use specprobe_harness::testing::TestOutcome;
use specprobe_types::record::AgentStep;

#[derive(Clone, Debug)]
pub enum WorkEvent {
    /// A try begins or resumes. Tries and steps are numbered from 1.
    Try { number: usize, of: usize },
    Step {
        number: usize,
        step: AgentStep,
        /// If the step ran the tests, the first outcome that did not pass, or else the first outcome.
        tests: Option<TestOutcome>,
    },
    /// The work has paused at its checkpoint, since there is nobody to ask.
    Paused(Checkpoint),
}

/// What a person needs to know to decide whether failing work should continue.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub patch: String,
    pub steps: usize,
    pub changed_files: usize,
    /// What went wrong in each attempt so far.
    pub failures: Vec<String>,
    pub allowed_attempts: usize,
    /// The text of the model's last non-empty reply.
    pub remark: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckpointDecision {
    GoOn,
    /// Take the patch, even though tests fail.
    Accept,
    GiveUp,
    /// Save the work, so that it can be resumed.
    Later,
}
