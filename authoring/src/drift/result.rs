//! The kinds of drift, and the result for each.

use serde::{Serialize, Serializer};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Answer, ProbeKind, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DriftKind {
    Requirement,
    Role,
    Format,
    Fact,
}

#[derive(Debug, Serialize)]
pub struct DriftResult {
    pub kind: DriftKind,
    /// `fail` means drift. `skipped` means that nothing sets a standard of this kind.
    pub verdict: Verdict,
    #[serde(flatten)]
    pub first: Option<Drift>,
    /// The number of checks for this kind.
    pub checks: usize,
    /// Why some turns before the first drift, or any turns if there is no drift, could not be fully scored.
    #[serde(serialize_with = "evidence")]
    pub unscored: Option<Answer>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Drift {
    /// The turn's number, counted from 1.
    pub turn: usize,
    /// The message's number in the log, counted from 1.
    pub message: usize,
    pub found_by: ProbeKind,
    /// The sentence of the spec that the failed check came from, if a check found the drift.
    pub rule: Option<String>,
    pub evidence: String,
    pub quote: Option<String>,
}

impl DriftKind {
    pub const ALL: [Self; 4] = [Self::Requirement, Self::Role, Self::Format, Self::Fact];

    pub fn message(self) -> UiText {
        match self {
            Self::Requirement => tr!(drift_kind_requirement),
            Self::Role => tr!(drift_kind_role),
            Self::Format => tr!(drift_kind_format),
            Self::Fact => tr!(drift_kind_fact),
        }
    }
}

impl DriftResult {
    /// Records a drift. Only the first is kept.
    pub(super) fn found(&mut self, drift: Drift) {
        self.verdict = Verdict::Fail;
        self.first.get_or_insert(drift);
    }

    /// Records an unscored answer, unless drift has already been found.
    pub(super) fn left_open(&mut self, answer: Answer) {
        if self.first.is_none() {
            self.verdict = Verdict::Unscored;
            self.unscored.get_or_insert(answer);
        }
    }
}

fn evidence<S: Serializer>(answer: &Option<Answer>, serializer: S) -> Result<S::Ok, S::Error> {
    answer.as_ref().map(|answer| &answer.evidence).serialize(serializer)
}
