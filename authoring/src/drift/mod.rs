//! Drift detection: finds the first turn at which a model departed from its spec, for each kind of departure.

mod briefings;
mod examination;
mod questions;
mod result;
mod rules;
mod turns;

pub use examination::Conversation;
pub use result::{Drift, DriftKind, DriftResult};
