//! One tested change in a pass rate.

use serde::Serialize;
use specprobe_types::record::SubjectIds;

use crate::Estimate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Drop,
    Gain,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub estimate: Estimate,
    pub p: f64,
    /// The p-value, adjusted for all the tests in the comparison.
    pub adjusted_p: f64,
    /// The direction of the change, if it is statistically significant.
    pub significant: Option<Direction>,
    /// The adjusted p-value if the comparison had all of alpha to itself.
    #[serde(skip)]
    pub(super) unshared_p: f64,
    #[serde(skip)]
    pub(super) leaning: Direction,
    /// For a tag that fell, the criterion that fell most on its cases.
    #[serde(skip)]
    pub(super) worst: Option<Box<Change>>,
}

impl Change {
    pub fn is_drop(&self) -> bool {
        self.significant == Some(Direction::Drop)
    }

    /// Returns whether this would be a significant drop without the adjustment for multiple tests.
    pub(super) fn is_below(&self, alpha: f64) -> bool {
        self.leaning == Direction::Drop && self.p <= alpha
    }

    /// Returns whether this would be a significant drop if the comparison had all of alpha to itself.
    pub(super) fn is_unshared_drop(&self, alpha: f64) -> bool {
        self.leaning == Direction::Drop && self.unshared_p <= alpha
    }
}

/// What a change is about: the whole suite, a spec, a criterion or a tag. The answering criterion is the only one that
/// is also tested across specs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Subject {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
}

impl Subject {
    pub fn ids(&self) -> SubjectIds<'_> {
        (self.spec.as_deref(), self.criterion.as_deref(), self.tag.as_deref())
    }

    pub fn is_whole(&self) -> bool {
        self.ids() == (None, None, None)
    }
}

pub(super) type OwnedIds = [Option<String>; 3];

pub(super) fn owned((spec, criterion, tag): SubjectIds) -> OwnedIds {
    [spec, criterion, tag].map(|id| id.map(Into::into))
}
