//! A coding agent: a policy that works on a copy of a repository until its tests pass.

mod agent;
mod assignment;
mod gate;
mod ledger;
mod observe;
mod policy;
mod self_test;
mod state;
mod tools;

pub use self::agent::{ATTEMPTS, Agent, WorkStop};
pub use self::assignment::Assignment;
pub use self::ledger::{AgentBudget, Ledger};
pub use self::policy::{ModelPolicy, Policy, Turn};
pub use self::self_test::SelfTest;
pub use self::state::WorkState;
