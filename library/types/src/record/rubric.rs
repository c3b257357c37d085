//! The criteria and probes of a case, as stored in a run.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use specprobe_messages::tr;

use crate::shared::Shared;
use crate::text::{self, Language};
use crate::variable::Vars;

/// The criteria, probes and tags of one case. Cases with identical rubrics share one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rubric {
    pub criteria: Vec<Shared<RubricCriterion>>,
    /// The spec's language, in which evidence is written.
    #[serde(default)]
    pub language: Language,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RubricCriterion {
    pub id: String,
    /// The text as written in the spec, with variables not filled in.
    pub text: String,
    pub must: bool,
    pub probes: Vec<RubricProbe>,
    /// The values of the variables used in `text`. Format 1 did not record them.
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
    /// Whether the user chose the probes, instead of specprobe deriving them from `text`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub custom: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RubricProbe {
    /// A hash of the probe's meaning, independent of how it is worded when shown or asked.
    pub id: String,
    pub kind: ProbeKind,
    /// A plain-language description for people to read.
    pub question: String,
    /// The probe's category, such as `length`, for grouping in reports.
    pub family: String,
    /// The probe's definition. It is `None` in format 1, which did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<ProbeBody>,
}

/// Who answers a probe: code, a judge model, a repository's command, or the user's own grader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProbeKind {
    Check,
    Question,
    Command,
    Grader,
}

impl ProbeKind {
    /// Returns whether code answers this kind of probe from the sample alone. `--checks-only` keeps these probes.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Check | Self::Grader)
    }
}

/// A probe's JSON definition, in the probes file format. It is stored so that the probe can be run again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProbeBody(pub Box<RawValue>);

impl Rubric {
    /// Returns whether two rubrics have the same criteria and probes, ignoring the probes' descriptions.
    pub fn asks_the_same(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Shared<RubricCriterion>, &Shared<RubricCriterion>)| {
            (&a.id, &a.text, a.must) == (&b.id, &b.text, b.must) && a.has_same_probes(b)
        };
        self.criteria.len() == other.criteria.len() && self.criteria.iter().zip(&other.criteria).all(is_same)
    }
}

impl RubricCriterion {
    /// Returns the implicit criterion that comparisons add to every spec: the reply is not blank, cut off, filtered or
    /// refused.
    pub fn answering() -> &'static Self {
        static ANSWERING: LazyLock<RubricCriterion> = LazyLock::new(|| RubricCriterion {
            id: "specprobe:answers".into(),
            text: tr!(criterion_answers).in_english(),
            ..RubricCriterion::default()
        });
        &ANSWERING
    }

    pub fn has_same_probes(&self, other: &Self) -> bool {
        self.probes.len() == other.probes.len() && self.probes.iter().zip(&other.probes).all(|(a, b)| a.is_same(b))
    }
}

impl RubricProbe {
    /// Returns whether two probes have the same meaning or exactly the same body. Comparing bodies matches a question
    /// that specprobe generated with its copy in a probes file.
    pub fn is_same(&self, other: &Self) -> bool {
        self.id == other.id || (self.kind == other.kind && self.body_hash() == other.body_hash())
    }

    /// Returns the hash of the body. Format 1 has no body, but its id is that hash.
    fn body_hash(&self) -> Cow<'_, str> {
        self.body.as_ref().map_or(self.id.as_str().into(), |body| text::fingerprint(body.0.get()).into())
    }
}

impl PartialEq for ProbeBody {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Eq for ProbeBody {}

impl Hash for ProbeBody {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.get().hash(state);
    }
}
