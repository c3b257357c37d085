//! Where a series of nightly runs stood after one of them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What a watched run hands on to the next, so that a series needs only its latest runs.
///
/// Runs are named by when they started, which is the same in every library.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Night {
    /// The run that the series is compared with.
    pub base: Timestamp,
    /// When the base was pinned, which is when the series began.
    pub pinned: Timestamp,
    /// Counted from 1.
    pub number: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alarms: Vec<Alarm>,
    /// The first good night after the latest drop that was mended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended: Option<Timestamp>,
}

/// A drop in the whole suite, a spec or a criterion that has not been mended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    pub spec: Option<String>,
    pub criterion: Option<String>,
    /// The first of the nights that showed it.
    pub since: Timestamp,
    /// How many results showed it.
    pub results: usize,
}

impl Alarm {
    /// Returns the ids of its spec and its criterion, as far as it has them.
    pub fn ids(&self) -> (Option<&str>, Option<&str>) {
        (self.spec.as_deref(), self.criterion.as_deref())
    }
}
