//! Labels that people give to results.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::rubric::RubricCriterion;
use crate::text;

/// Identifies one result of a run: one criterion on one output.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ResultId {
    pub spec: String,
    pub case: String,
    /// The 0-based repeat number.
    pub repeat: u32,
    pub criterion: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LabelVerdict {
    Pass,
    Fail,
    /// The person looked and could not tell, so the graders' verdict stands.
    Unsure,
    /// Withdraws the previous label.
    Withdrawn,
}

/// A person's verdict on one result. Labels are append-only and the latest one for a result wins, so two libraries
/// agree once they have exchanged labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    #[serde(flatten)]
    pub result: ResultId,
    /// The [`RubricCriterion::wording`] that the person saw. The label applies only to that wording.
    pub wording: String,
    pub verdict: LabelVerdict,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    pub by: String,
    pub at: Timestamp,
    /// The seed of the random sample that selected the result, or `None` if the person chose it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
}

impl ResultId {
    /// Returns the [`Trial::name`](super::Trial::name) of the result's trial.
    pub fn trial(&self) -> (&str, &str, u32) {
        (&self.spec, &self.case, self.repeat)
    }
}

impl LabelVerdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unsure => "unsure",
            Self::Withdrawn => "withdrawn",
        }
    }
}

impl Label {
    /// Returns each result's latest label, which may be a withdrawal. `labels` must be sorted by time.
    pub fn latest(labels: &[Self]) -> BTreeMap<&ResultId, &Self> {
        labels.iter().map(|label| (&label.result, label)).collect()
    }
}

impl RubricCriterion {
    /// Returns a fingerprint of what a person sees of the criterion: its text and its variable values.
    pub fn wording(&self) -> String {
        text::fingerprint(serde_json::to_string(&(&self.text, &self.vars)).unwrap_or_default())
    }
}
