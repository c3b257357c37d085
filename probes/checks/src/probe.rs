//! A question about an output, with the answer that a criterion requires.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::Vars;
use specprobe_types::record::{Kind, RubricProbe};
use specprobe_types::text::{self, Language};

use crate::{Check, Command, Question};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Probe {
    Check(Check),
    Question(Question),
    Command(Command),
}

impl Probe {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Check(_) => Kind::Check,
            Self::Question(_) => Kind::Question,
            Self::Command(_) => Kind::Command,
        }
    }

    /// The question and the required answer, in plain words.
    pub fn describe(&self, language: Language) -> String {
        match self {
            Self::Check(check) => check.describe(language),
            Self::Question(question) => question.describe(language),
            Self::Command(command) => command.describe(language),
        }
    }

    /// Fills in a case's variables. Commands take none: what was approved is what runs.
    pub fn bind(&self, vars: &Vars) -> Self {
        match self {
            Self::Check(check) => Self::Check(check.bind(vars)),
            Self::Question(question) => Self::Question(question.bind(vars)),
            Self::Command(_) => self.clone(),
        }
    }

    pub fn to_record(&self, language: Language) -> RubricProbe {
        let family = match self {
            Self::Check(check) => check.family(),
            Self::Question(_) => "judged",
            Self::Command(_) => "command",
        };
        let id = text::fingerprint(serde_json::to_string(self).unwrap_or_default());
        RubricProbe { id, kind: self.kind(), question: self.describe(language), family: family.into() }
    }
}
