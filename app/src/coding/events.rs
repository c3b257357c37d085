//! What a host is told and asked while an agent works. Any text in it may come from a model.

use specprobe_harness::testing::TestOutcome;
use specprobe_types::record::AgentStep;

#[derive(Clone, Debug)]
pub enum WorkEvent {
    /// A try begins or is taken up again. Tries are counted from 1, as are steps.
    Try { number: usize, of: usize },
    Step {
        number: usize,
        step: AgentStep,
        /// If the step ran the tests, their first failure, or else their first pass.
        tests: Option<TestOutcome>,
    },
    /// The work stops at its checkpoint, since there is nobody to ask.
    Paused(Checkpoint),
}

/// What a person needs in order to decide whether failing work goes on.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub patch: String,
    pub steps: usize,
    pub changed_files: usize,
    /// What went wrong in each attempt so far.
    pub failures: Vec<String>,
    pub allowed_attempts: usize,
    /// The last thing that the model said in words.
    pub remark: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckpointDecision {
    GoOn,
    /// Take the patch, though tests fail.
    Accept,
    GiveUp,
    /// Save the work, to be resumed.
    Later,
}
