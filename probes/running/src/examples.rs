//! Example outputs that should pass or fail a criterion. They are used to test its checks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_checks::{Check, Document, Probe};
use specprobe_types::record::Verdict;
use specprobe_types::{Sample, Spec, Vars};

/// The maximum size in bytes of an example after repetition.
const LONGEST_OUTPUT: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Examples {
    /// The values that the criterion's variables have in these examples.
    #[serde(skip_serializing_if = "Vars::is_empty")]
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub vars: Vars,
    /// Outputs that meet the whole criterion.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pass: Vec<Example>,
    /// Outputs that do not meet the criterion.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fail: Vec<Example>,
}

/// An output. A long one is written as a short text and how often it is repeated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "an output's text, or `text` and `times`")]
pub enum Example {
    Text(String),
    Repeated { text: String, times: usize },
}

/// An example that a criterion's checks get wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    pub example: Example,
    /// A description of the check that failed a good output, or `None` if the mistake is that a bad output passed.
    pub failed_by: Option<String>,
}

impl Example {
    /// Returns the example's text without repetition.
    pub fn text(&self) -> &str {
        let (Self::Text(text) | Self::Repeated { text, .. }) = self;
        text
    }

    fn output(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Repeated { text, times } => text.repeat((*times).min(LONGEST_OUTPUT / text.len().max(1))),
        }
    }
}

impl Examples {
    pub fn is_empty(&self) -> bool {
        self.pass.is_empty() && self.fail.is_empty()
    }

    /// Returns a check's verdict on an example, which is treated as a reply to the spec's goal.
    pub fn verdict(&self, spec: &Spec, check: &Check, example: &Example) -> Verdict {
        let sample = Sample::of_answer(example.output()).with_prompt(&spec.goal);
        check.bind(&self.vars).answer(&Document::new(&sample), spec.language()).verdict
    }

    /// Lists the good outputs that a check fails, and the bad ones that pass with no judge to catch them.
    pub fn mistakes(&self, spec: &Spec, probes: &[Probe]) -> Vec<Mistake> {
        let checks: Vec<_> = Check::among(probes).collect();
        let failed = self.pass.iter().filter_map(|example| {
            let check = checks.iter().find(|check| self.verdict(spec, check, example) == Verdict::Fail)?;
            Some(Mistake { example: example.clone(), failed_by: Some(check.describe(spec.language())) })
        });
        let passes = |example: &&Example| {
            checks.len() == probes.len()
                && checks.iter().all(|check| self.verdict(spec, check, example) == Verdict::Pass)
        };
        let passed =
            self.fail.iter().filter(passes).map(|example| Mistake { example: example.clone(), failed_by: None });
        failed.chain(passed).collect()
    }
}
