//! Jobs that run a repository's code.

mod bench;
pub(crate) mod events;
mod hand_over;
mod mutate;
mod sandbox;
mod session;
mod steps;
mod tries;
mod work;

pub use bench::TestPatterns;
pub use events::{Checkpoint, CheckpointDecision, WorkEvent};
pub use mutate::{MutatePatchOutcome, MutatePatchRequest, TriedMutant};
pub use steps::{StepsOutcome, StepsRequest};
pub use tries::{Try, TryEnding};
pub use work::{WorkOutcome, WorkRequest, Worker};
