//! The lines of a file of runs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use specprobe_types::record::{Activity, Label, Provenance, Rubric, Run};

pub(super) const FORMAT: u32 = 2;
pub(super) const KIND: &str = "runs";

/// What a file says of a run before its trials.
#[derive(Clone, Debug)]
pub struct RunHeader {
    pub run: Run,
    /// The names under which it is pinned, and since when.
    pub baselines: BTreeMap<String, Timestamp>,
    /// All that people have said of its results, withdrawals too.
    pub labels: Vec<Label>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct FileHeader {
    pub specprobe: String,
    pub format: u32,
    #[serde(default)]
    pub runs: usize,
}

/// `S` and `A` are the types that hold a sample and the answers.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(clippy::large_enum_variant, reason = "a line is read or written at once, and never kept")]
pub(super) enum Line<'a, S, A> {
    Run(RunLine),
    /// Rubrics are numbered from 0 through the file.
    Rubric(Cow<'a, Rubric>),
    Trial(TrialLine<'a, S, A>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunLine {
    #[serde(flatten)]
    pub run: Run,
    #[serde(default)]
    pub provenance: Provenance,
    pub baselines: Vec<String>,
    /// When each of them was pinned. Format 1 did not record it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pinned: BTreeMap<String, Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
    pub trials: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TrialLine<'a, S, A> {
    pub spec: Cow<'a, str>,
    pub case: Cow<'a, str>,
    pub repeat: u32,
    pub rubric: usize,
    pub answers: A,
    pub activity: Cow<'a, Activity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<S>,
}
