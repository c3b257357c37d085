//! Parses and validates a model's reply to a request for probes.

use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_checks::{Check, Expected, Question};
use specprobe_messages::{UiText, tr};
use specprobe_types::{Variable, Vars};

use crate::examples::Example;

#[derive(Deserialize, JsonSchema)]
pub struct Draft {
    #[serde(default)]
    values: Vec<DraftValue>,
    #[serde(default)]
    pub pass: Vec<DraftExample>,
    /// One for each check in use, in their order.
    #[serde(default)]
    pub audits: Vec<Audit>,
    pub checks: Vec<DraftCheck>,
    pub loophole: Option<DraftExample>,
    pub questions: Vec<DraftQuestion>,
}

#[derive(Deserialize, JsonSchema)]
struct DraftValue {
    name: String,
    value: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct DraftExample {
    text: String,
    times: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Audit {
    pub fail: Vec<DraftExample>,
}

#[derive(Deserialize, JsonSchema)]
pub struct DraftCheck {
    // JSON in a string, since strict reply schemas cannot express a recursive language.
    check: String,
    pub fail: Vec<DraftExample>,
}

#[derive(Deserialize, JsonSchema)]
pub struct DraftQuestion {
    ask: String,
    expect: DraftExpected,
    min: Option<f64>,
    max: Option<f64>,
    when: Option<String>,
    pub fail: DraftExample,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DraftExpected {
    Yes,
    No,
    Quote,
    Nothing,
    Number,
}

impl Draft {
    pub fn vars(&self) -> Vars {
        self.values.iter().map(|DraftValue { name, value }| (name.clone(), Variable::from_cell(value))).collect()
    }
}

impl From<&DraftExample> for Example {
    fn from(DraftExample { text, times }: &DraftExample) -> Self {
        match *times {
            Some(times @ 2..) => Self::Repeated { text: text.clone(), times },
            _ => Self::Text(text.clone()),
        }
    }
}

impl DraftCheck {
    /// Parses the check. `number` is its 1-based position, for error messages.
    pub fn read(&self, number: usize) -> Result<Check, UiText> {
        if self.fail.is_empty() {
            return Err(tr!(proposed_check_untested, number));
        }
        serde_json::from_str(&self.check)
            .map_err(|error| tr!(proposed_check_invalid, number, cause = error.to_string()))
    }
}

impl DraftQuestion {
    /// Validates the question. `condition` is the criterion's own condition, if it has one.
    pub fn read(&self, condition: Option<&String>) -> Result<Question, UiText> {
        let expect = match (self.expect, self.min, self.max) {
            _ if self.ask.trim().is_empty() => return Err(tr!(proposed_question_empty)),
            (DraftExpected::Yes, ..) => Expected::Yes,
            (DraftExpected::No, ..) => Expected::No,
            (DraftExpected::Quote, ..) => Expected::Quote,
            (DraftExpected::Nothing, ..) => Expected::Nothing,
            (DraftExpected::Number, None, None) => return Err(tr!(proposed_number_unbounded)),
            (DraftExpected::Number, Some(min), Some(max)) if min > max => return Err(tr!(proposed_bounds_reversed)),
            (DraftExpected::Number, min, max) => Expected::Number { min, max },
        };
        let when = self.when.as_ref().filter(|when| !when.trim().is_empty()).or(condition);
        Ok(Question::written(self.ask.trim(), expect).only_when(when.cloned()))
    }
}
