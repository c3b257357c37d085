//! A question about an output, with the answer that a criterion requires.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specprobe_types::record::{ProbeBody, ProbeKind, RubricProbe};
use specprobe_types::text::{self, Language};
use specprobe_types::{Template, Vars};

use crate::{Assertion, Check, Command, Method, OwnGrader, Question};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Probe {
    Check(Check),
    Question(Box<Question>),
    Command(Command),
    // Only a spec can name a grader or an assertion, so they are left out of the probes file's schema.
    #[schemars(skip)]
    Grader(OwnGrader),
    #[schemars(skip)]
    Assertion(Box<Assertion>),
}

impl Probe {
    /// Creates the probe for an assertion. One that only asks a judge about the output becomes an ordinary question.
    pub fn of_assertion(assertion: Assertion, language: Language) -> Self {
        match assertion.method() == Method::Judge && !assertion.runs_scripts() && !assertion.uses_context() {
            true => Self::Question(assertion.question(&assertion.value, language).into()),
            false => Self::Assertion(assertion.into()),
        }
    }

    pub fn kind(&self) -> ProbeKind {
        match self {
            Self::Check(_) => ProbeKind::Check,
            Self::Question(_) => ProbeKind::Question,
            Self::Command(_) => ProbeKind::Command,
            Self::Grader(_) => ProbeKind::Grader,
            Self::Assertion(assertion) => assertion.probe_kind(),
        }
    }

    /// Describes the probe and its required answer in plain words.
    pub fn describe(&self, language: Language) -> String {
        match self {
            Self::Check(check) => check.describe(language),
            Self::Question(question) => question.describe(language),
            Self::Command(command) => command.describe(language),
            Self::Grader(grader) => grader.describe(language),
            Self::Assertion(assertion) => assertion.describe(language),
        }
    }

    /// Substitutes a case's variables. Commands and graders take none, so that exactly what was approved is run.
    pub fn bind(&self, vars: &Vars) -> Self {
        match self {
            Self::Check(check) => Self::Check(check.bind(vars)),
            Self::Question(question) => Self::Question(question.bind(vars).into()),
            Self::Command(_) | Self::Grader(_) | Self::Assertion(_) => self.clone(),
        }
    }

    pub fn to_record(&self, language: Language) -> RubricProbe {
        let family = match self {
            Self::Check(check) => check.family(),
            Self::Question(_) => "judged",
            Self::Command(_) => "command",
            Self::Grader(_) => "grader",
            Self::Assertion(assertion) => assertion.family(),
        };
        let body = serde_json::value::to_raw_value(self).expect("a probe has only text for keys");
        let identity = if let Self::Question(question) = self { question.identity() } else { None };
        let id = text::fingerprint(identity.as_deref().unwrap_or(body.get()));
        RubricProbe {
            id,
            kind: self.kind(),
            // A copy has no spare capacity, and a large suite has a record per case.
            question: self.describe(language).as_str().into(),
            family: family.into(),
            body: Some(ProbeBody(body)),
        }
    }

    /// Parses a stored probe. Returns `None` if it has no body, or a body that this version does not understand.
    pub fn from_record(record: &RubricProbe) -> Option<Self> {
        serde_json::from_str(record.body.as_ref()?.0.get()).ok()
    }

    /// Returns the names of the variables that have not been filled in.
    pub fn unbound_variables(&self) -> Vec<String> {
        fn names(value: &Value) -> Vec<String> {
            match value {
                Value::String(text) => Template(text).placeholders().map(|found| found.name.into()).collect(),
                Value::Array(items) => items.iter().flat_map(names).collect(),
                Value::Object(fields) => fields.values().flat_map(names).collect(),
                _ => Vec::new(),
            }
        }
        if let Self::Grader(_) | Self::Assertion(_) = self { Vec::new() } else { names(&serde_json::json!(self)) }
    }
}

impl Check {
    pub fn among(probes: &[Probe]) -> impl Iterator<Item = &Self> {
        probes.iter().filter_map(|probe| if let Probe::Check(check) = probe { Some(check) } else { None })
    }
}

impl Command {
    pub fn among<'a>(probes: impl IntoIterator<Item = &'a Probe>) -> impl Iterator<Item = &'a Self> {
        probes.into_iter().filter_map(|probe| if let Probe::Command(command) = probe { Some(command) } else { None })
    }
}

impl Assertion {
    pub fn among<'a>(probes: impl IntoIterator<Item = &'a Probe>) -> impl Iterator<Item = &'a Self> {
        probes.into_iter().filter_map(|probe| if let Probe::Assertion(it) = probe { Some(&**it) } else { None })
    }
}

impl OwnGrader {
    pub fn among<'a>(probes: impl IntoIterator<Item = &'a Probe>) -> impl Iterator<Item = &'a Self> {
        probes.into_iter().filter_map(|probe| if let Probe::Grader(grader) = probe { Some(grader) } else { None })
    }
}
