//! The one place where steps and observation tokens are counted.

use serde::{Deserialize, Serialize};
use specprobe_types::record::{Activity, AgentStep, Call};

#[derive(Clone, Copy, Debug)]
pub struct AgentBudget {
    pub steps: usize,
    /// The limit on the estimated tokens of all tool results together.
    pub tokens: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub steps: Vec<AgentStep>,
    pub calls: Vec<Call>,
}

impl Ledger {
    pub fn observation_tokens(&self) -> u64 {
        self.steps.iter().map(|step| step.observation_tokens).sum()
    }

    pub fn refusals(&self) -> usize {
        self.steps.iter().filter(|step| step.refusal.is_some()).count()
    }

    pub(super) fn has_step_left(&self, budget: AgentBudget) -> bool {
        self.steps.len() < budget.steps
    }

    pub(super) fn has_room_for(&self, tokens: u64, budget: AgentBudget) -> bool {
        self.observation_tokens() + tokens <= budget.tokens
    }

    pub fn to_activity(&self) -> Activity {
        Activity { calls: self.calls.clone(), steps: self.steps.clone(), ..Activity::default() }
    }
}
