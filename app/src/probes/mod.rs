//! Jobs on probes: showing how criteria are understood, saving probes, and handling a model's proposals.

mod attempt;
mod listing;
mod pending;
mod proposals;
mod saving;

pub use attempt::{TryOutcome, TryRequest};
pub use listing::{ProbedCriterion, ProbedSpec, ProbesOutcome, ProbesRequest};
pub use proposals::{ProposalOptions, Resolution};
pub use saving::ProbesFileRequest;
pub use specprobe_grammar::{Explanation, Sense};
