//! The parts of a comparison that report on a nightly series or an early stop.

use jiff::Timestamp;
use serde::Serialize;

use super::change::Change;
use super::size::SmallSuite;

/// The state of a series after tonight's run.
#[derive(Clone, Debug, Serialize)]
pub struct Watch {
    /// The 1-based number of this night.
    pub night: u32,
    /// When the base was pinned.
    pub pinned: Timestamp,
    /// The number of the next night that has a pooled test.
    pub next_pooled: u32,
    /// The drops that have not recovered, criteria first.
    pub alarms: Vec<Finding>,
    /// Tonight's drops that are likely but not yet certain, criteria first. It is empty if tonight is a regression.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suspected: Vec<Change>,
    /// Present if the suite is so small that a night on which every output fails may raise no alarm.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub small_suite: Option<SmallSuite>,
    /// Whether tonight showed that a drop has recovered.
    pub mended: bool,
}

/// A drop, measured over the nights since it first appeared.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub change: Change,
    pub nights: usize,
    pub since: Timestamp,
    /// The criterion that fell most within this drop.
    #[serde(skip)]
    pub worst: Option<Change>,
}

/// How far a run got before a regression was certain.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stopped {
    pub outputs: usize,
    pub planned: usize,
}
