//! The state of a series of nightly runs.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The series state that each watched run passes to the next, so that only the latest runs need to be read.
///
/// Runs are identified by their start time, which is the same in every library.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Night {
    /// The baseline run that the series is compared with.
    pub base: Timestamp,
    /// When the baseline was pinned, which is when the series began.
    pub pinned: Timestamp,
    /// This run's 1-based position in the series.
    pub number: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alarms: Vec<Alarm>,
    /// The first good night after the most recent drop that has recovered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mended: Option<Timestamp>,
}

/// An unrecovered drop in the whole suite, a spec, a criterion or a tag.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    pub spec: Option<String>,
    pub criterion: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// The first night that showed the drop.
    pub since: Timestamp,
    /// The number of results that showed the drop.
    pub results: usize,
}

/// The subject of a change, as `(spec id, criterion id, tag)`. Parts that do not apply are `None`.
pub type SubjectIds<'a> = (Option<&'a str>, Option<&'a str>, Option<&'a str>);

impl Alarm {
    pub fn ids(&self) -> SubjectIds<'_> {
        (self.spec.as_deref(), self.criterion.as_deref(), self.tag.as_deref())
    }
}
