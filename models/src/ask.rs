//! Asking a model for a typed reply.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::Call;
use specprobe_types::{Message, without_reasoning};

use crate::{CallError, Finish, Model, ReplySchema, Request};

const DEFAULT_MAX_TOKENS: u32 = 4096;
/// The factor by which the token limit grows after a reply is cut off.
const MAX_TOKENS_GROWTH: u32 = 4;
/// The most opening braces to try as the start of an object. This bounds the work on a reply that is full of braces.
const MAX_OBJECT_STARTS: usize = 32;
/// JSON Schema keywords that servers reject in strict mode.
const UNSUPPORTED: [&str; 6] = ["$schema", "title", "format", "default", "minimum", "maximum"];

/// Whether a reply that cannot be used is asked for again.
#[derive(Clone, Copy, PartialEq)]
pub enum Retry {
    Allowed,
    Never,
}

pub struct Asked<T> {
    pub value: Result<T, AskError>,
    /// Every call that was made, including those that failed.
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum AskError {
    Call(CallError),
    CutOff,
    Refused,
    Aborted,
    /// The last reply was malformed or failed the check. Holds the reason.
    Invalid(UiText),
}

impl From<CallError> for AskError {
    fn from(error: CallError) -> Self {
        Self::Call(error)
    }
}

impl AskError {
    pub fn message(&self) -> UiText {
        match self {
            Self::Call(error) => error.message(),
            Self::CutOff => tr!(json_reply_cut_off),
            Self::Refused => tr!(json_reply_refused),
            Self::Aborted => tr!(json_reply_aborted),
            Self::Invalid(cause) => tr!(json_reply_unusable, cause),
        }
    }
}

pub fn ask_json<T: DeserializeOwned + JsonSchema>(model: &dyn Model, request: Request) -> Asked<T> {
    ask_checked(model, request, Ok)
}

/// Asks for a JSON object of type `T` and passes it through `check`, in at most three calls. A reply that is cut off is
/// retried once with a higher token limit. One that is malformed or fails `check` is sent back once with the reason.
pub fn ask_checked<T: DeserializeOwned + JsonSchema, U>(
    model: &dyn Model,
    mut request: Request,
    check: impl FnMut(T) -> Result<U, UiText>,
) -> Asked<U> {
    // Not every server enforces a schema, so the prompt gives it too.
    let schema = &request.schema.get_or_insert_with(ReplySchema::of::<T>).schema;
    let instruction = format!("Reply with one JSON object and nothing else. Its JSON Schema:\n{schema}");
    request.system =
        Some(request.system.map_or(instruction.clone(), |system| format!("{}\n\n{instruction}", system.trim_end())));
    ask(model, request, Retry::Allowed, check)
}

/// Works like [`ask_json`], but does not add the schema to the prompt, which must describe the reply itself.
pub fn ask_as_described<T: DeserializeOwned>(model: &dyn Model, request: Request, retry: Retry) -> Asked<T> {
    ask(model, request, retry, Ok)
}

fn ask<T: DeserializeOwned, U>(
    model: &dyn Model,
    mut request: Request,
    retry: Retry,
    check: impl FnMut(T) -> Result<U, UiText>,
) -> Asked<U> {
    request.max_tokens = model.max_tokens().or(request.max_tokens).or(Some(DEFAULT_MAX_TOKENS));
    let mut calls = Vec::new();
    let value = converse(model, request, retry, check, &mut calls);
    Asked { value, calls }
}

fn converse<T: DeserializeOwned, U>(
    model: &dyn Model,
    mut request: Request,
    retry: Retry,
    mut check: impl FnMut(T) -> Result<U, UiText>,
    calls: &mut Vec<Call>,
) -> Result<U, AskError> {
    let [mut may_grow, mut may_correct] = [retry == Retry::Allowed; 2];
    loop {
        let reply = model.chat(&request).inspect_err(|error| calls.push(*error.call.clone()))?;
        calls.push(reply.call);
        match reply.finish {
            Finish::Refused => return Err(AskError::Refused),
            Finish::Aborted => return Err(AskError::Aborted),
            Finish::CutOff if !may_grow => return Err(AskError::CutOff),
            Finish::CutOff => {
                may_grow = false;
                request.max_tokens = request.max_tokens.map(|limit| limit.saturating_mul(MAX_TOKENS_GROWTH));
            }
            Finish::Complete => match parse(&reply.text).and_then(&mut check) {
                Ok(value) => return Ok(value),
                Err(reason) if !may_correct => return Err(AskError::Invalid(reason)),
                Err(reason) => {
                    may_correct = false;
                    let said =
                        Message::Assistant { text: without_reasoning(&reply.text).into(), tool_calls: Vec::new() };
                    let reason = reason.in_english();
                    let correction =
                        format!("That reply could not be used: {reason}\nSend the whole JSON object again, corrected.");
                    request.messages.extend([said, Message::User(correction)]);
                }
            },
        }
    }
}

/// Parses the single JSON object in a reply, ignoring any reasoning, code fence or prose around it.
fn parse<T: DeserializeOwned>(reply: &str) -> Result<T, UiText> {
    // Try the whole reply first, since a string inside it may contain a reasoning tag.
    let object = serde_json::from_str(reply).or_else(|_| only_object(without_reasoning(reply)))?;
    serde_json::from_value(object).map_err(|error| {
        let reason = error.to_string();
        UiText::verbatim(&reason[..reason.floor_char_boundary(300)])
    })
}

fn only_object(mut text: &str) -> Result<Value, UiText> {
    let mut found = None;
    for _ in 0..MAX_OBJECT_STARTS {
        let Some(start) = text.find('{') else { return found.ok_or_else(|| tr!(json_reply_without_object)) };
        let rest = &text[start..];
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        text = match values.next() {
            Some(Ok(value)) if found.as_ref().is_some_and(|first| *first != value) => {
                return Err(tr!(json_reply_with_several_objects));
            }
            Some(Ok(value)) => {
                found = Some(value);
                &rest[values.byte_offset()..]
            }
            // Broken JSON may be the real answer, so no other object in the reply can be trusted.
            Some(Err(error)) if rest[1..].trim_start().starts_with('"') => {
                return Err(tr!(json_reply_broken, cause = error.to_string()));
            }
            _ => &rest[1..],
        };
    }
    Err(tr!(json_reply_without_single_object))
}

impl ReplySchema {
    /// Builds the schema of `T` in the form that strict modes accept: every field is required, and no others are
    /// allowed.
    pub fn of<T: JsonSchema>() -> Self {
        let mut settings = SchemaSettings::default().with_transform(RecursiveTransform(make_strict));
        settings.inline_subschemas = true;
        Self { name: "reply".into(), schema: settings.into_generator().into_root_schema_for::<T>().into() }
    }
}

fn make_strict(schema: &mut Schema) {
    let Some(fields) = schema.as_object_mut() else { return };
    fields.retain(|keyword, _| !UNSUPPORTED.contains(&keyword.as_str()));
    if let Some(choices) = fields.remove("oneOf") {
        fields.insert("anyOf".into(), choices);
    }
    if let Some(Value::Object(properties)) = fields.get("properties") {
        let names = properties.keys().cloned().collect();
        fields.extend([("required".into(), names), ("additionalProperties".into(), false.into())]);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_the_object_whatever_surrounds_it() {
        for reply in [
            r#"{"a": 1}"#,
            "```json\n{\"a\": 1}\n```",
            r#"For {x}, here it is: {"a": 1}. Again: {"a":1}"#,
            r#"<think>{"a": 2}</think>{"a": 1}"#,
            r#"Perhaps {"a": 2}</think> {"a": 1}"#,
        ] {
            assert_eq!(parse::<Value>(reply), Ok(json!({"a": 1})), "{reply}");
        }
        assert_eq!(parse::<Value>(r#"{"a": "x</think>"}"#), Ok(json!({"a": "x</think>"})));
    }

    #[test]
    fn a_draft_is_never_taken_for_the_answer() {
        for reply in [r#"{"a": 2} no, {"a": 1}"#, r#"{"a": 2} no, {"a": "#, r#"<think>{"a": 2}"#, r#"{"b": {"a": 2}"#] {
            assert!(parse::<Value>(reply).is_err(), "{reply}");
        }
    }

    #[test]
    fn any_text_parses_or_is_refused() {
        let pieces = ["{", "}", "\"", "a", ":", "1", "<think>", "</think>", "```", "中", " ", "[", "\\"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..5000 {
            let reply: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            if let Ok(object) = parse::<serde_json::Map<String, Value>>(&reply) {
                assert!(reply.contains('}'), "{object:?} from {reply}");
            }
        }
    }
}
