//! The edits of a revision.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_formats::native::keys::{self, Key};
use specprobe_types::{Item, Origin, Spec, text};

/// A proposed set of edits to a spec. It is saved until the user accepts it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Revision {
    /// The user's description of the change.
    pub change: String,
    /// A fingerprint of the spec's items at the time of the proposal.
    pub base: String,
    pub edits: Vec<Edit>,
}

/// One edit. It adds an item if `old` is `None`, and removes one if `new` is `None`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Edit {
    pub field: Field,
    /// The index of the old item in its list.
    pub index: Option<usize>,
    pub old: Option<String>,
    pub new: Option<String>,
    /// Whether a task that was already started, finished or blocked goes back to pending.
    pub reopens: bool,
    /// The ids of the tasks that a new task depends on.
    pub depends_on: Vec<String>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Goal,
    Inputs,
    Outputs,
    Constraints,
    Acceptance,
    Risks,
    Tasks,
}

impl Field {
    pub const ALL: [Self; 7] =
        [Self::Goal, Self::Inputs, Self::Outputs, Self::Constraints, Self::Acceptance, Self::Risks, Self::Tasks];

    pub fn key(self) -> Key {
        [keys::GOAL, keys::INPUTS, keys::OUTPUTS, keys::CONSTRAINTS, keys::ACCEPTANCE, keys::RISKS, keys::TASKS]
            [self as usize]
    }

    /// Returns the text of each item in this field. The goal counts as a list of one.
    pub(super) fn texts(self, spec: &Spec) -> Vec<String> {
        let texts = |items: &[Item]| items.iter().map(Item::to_string).collect();
        match self {
            Self::Goal => vec![spec.goal.clone()],
            Self::Inputs => texts(&spec.inputs),
            Self::Outputs => texts(&spec.outputs),
            Self::Constraints => texts(&spec.constraints),
            Self::Acceptance => spec.acceptance.iter().map(|criterion| criterion.text.clone()).collect(),
            Self::Risks => texts(&spec.risks),
            Self::Tasks => spec.tasks.iter().map(|task| task.name.clone()).collect(),
        }
    }
}

/// Returns a fingerprint of every text that a revision may edit. A task's status does not affect it.
pub(super) fn base_of(spec: &Spec) -> String {
    text::fingerprint(serde_json::json!(Field::ALL.map(|field| field.texts(spec))).to_string())
}
