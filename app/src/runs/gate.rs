//! What a run is held to. These are pure functions from results to a status.

use specprobe_messages::UiText;
use specprobe_statistics::compare::{Comparison, Conclusion};

use crate::error::Status;

/// A gate other than a comparison that a run did not get through.
#[derive(Clone, Debug)]
pub struct Shortfall {
    pub status: Status,
    pub title: UiText,
    /// What should have held, as the name of a test.
    pub demand: UiText,
    pub sentence: UiText,
}

pub fn comparison_status(comparison: &Comparison) -> Status {
    match comparison.verdict {
        _ if comparison.shared_cases == 0 => Status::NothingToDo,
        Conclusion::Regressed => Status::GateFailed,
        _ if !comparison.complete => Status::Incomplete,
        _ if comparison.changes.overall.is_none() => Status::NothingToDo,
        Conclusion::Inconclusive if comparison.rules.require_equivalent => Status::GateFailed,
        _ => Status::Done,
    }
}
