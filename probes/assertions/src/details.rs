//! What a provider's response held beside its text. A sample keeps it, so that scripts see it again when it is rescored.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specprobe_formats::promptfoo::{Values, js};
use specprobe_types::Sample;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Details {
    /// The output was a value, of which the sample's answer is the JSON.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_data: bool,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub metadata: Value,
    /// The fields of a script's or an application's response that specprobe has no use for itself.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub others: Values,
    /// The tools that the provider offered.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub tools: Value,
    /// The test's variables, where code made them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vars: Option<Values>,
}

impl Details {
    pub fn of(sample: &Sample) -> Self {
        sample.details.as_ref().and_then(|details| Self::deserialize(details).ok()).unwrap_or_default()
    }

    pub fn stored(&self) -> Option<Value> {
        (*self != Self::default()).then(|| json!(self))
    }

    pub fn output(&self, sample: &Sample) -> Value {
        self.is_data.then(|| js::parse(sample.answer())).flatten().unwrap_or_else(|| sample.answer().into())
    }
}

/// Returns an output as the assertions that read text see it.
pub(crate) fn as_text(output: Value) -> String {
    if let Value::String(text) = output { text } else { output.to_string() }
}
