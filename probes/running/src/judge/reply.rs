//! The shape of what a judge sends back.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use specprobe_models::ReplySchema;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Filled {
    pub answers: Vec<Statement>,
}

// The quote and the reason come first, so that a model finds its evidence before it commits to an answer.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Statement {
    pub id: String,
    pub quote: Option<String>,
    // The name of the quoted part. The default is the output.
    pub part: Option<String>,
    #[schemars(with = "String")]
    pub reason: Option<String>,
    #[serde(deserialize_with = "word_or_number")]
    pub answer: String,
}

/// Returns the schema of a reply. It has `part` only if there are parts to choose from.
pub(super) fn schema(has_parts: bool) -> ReplySchema {
    let mut reply = ReplySchema::of::<Filled>();
    let statement = &mut reply.schema["properties"]["answers"]["items"];
    if !has_parts && let Some(properties) = statement["properties"].as_object_mut() {
        properties.shift_remove("part");
        statement["required"] = properties.keys().cloned().collect();
    }
    reply
}

fn word_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(word) => Ok(word),
        Value::Number(number) => Ok(number.to_string()),
        Value::Bool(truth) => Ok(if truth { "yes" } else { "no" }.into()),
        _ => Err(serde::de::Error::custom("an `answer` must be a word or a number")),
    }
}
