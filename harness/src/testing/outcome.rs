//! The outcome of a test run, and what is at fault if the tests did not pass.

use serde::{Deserialize, Serialize};
use specprobe_messages::{Language, UiText, tr};
use specprobe_types::record::{Answer, Unscored, Verdict};

/// The outcome of one test command. It is serialised in saved work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestOutcome {
    Pass(Evidence),
    /// The code is at fault.
    Code(Evidence),
    /// The tests failed because a package, a service or the network was missing.
    Environment(Evidence),
    /// The tests could not be started, or there are none.
    NotRun(Evidence),
}

/// The observation behind an outcome. It is saved as the English text of its message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Evidence {
    pub fact: UiText,
    blames_environment: bool,
}

impl TestOutcome {
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Pass(_))
    }

    pub fn evidence(&self) -> UiText {
        let (Self::Pass(evidence) | Self::Code(evidence) | Self::Environment(evidence) | Self::NotRun(evidence)) = self;
        evidence.message()
    }

    pub fn to_answer(&self, language: Language) -> Answer {
        let evidence = self.evidence().in_language(language);
        match self {
            Self::Pass(_) => Answer::new(Verdict::Pass, evidence),
            Self::Code(_) => Answer::new(Verdict::Fail, evidence),
            Self::Environment(_) | Self::NotRun(_) => Answer::unscored_with(Unscored::TestsNotRun, evidence),
        }
    }
}

impl Evidence {
    pub(super) fn of_environment(fact: UiText) -> Self {
        Self { fact, blames_environment: true }
    }

    fn message(&self) -> UiText {
        if self.blames_environment { tr!(environment_at_fault, cause = &self.fact) } else { self.fact.clone() }
    }
}

impl From<UiText> for Evidence {
    fn from(fact: UiText) -> Self {
        Self { fact, blames_environment: false }
    }
}

impl From<String> for Evidence {
    fn from(saved: String) -> Self {
        UiText::verbatim(saved).into()
    }
}

impl From<Evidence> for String {
    fn from(evidence: Evidence) -> Self {
        evidence.message().in_english()
    }
}
