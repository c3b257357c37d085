//! Parses the input of a model or an application in any API's format.

use serde_json::{Value, json};
use specprobe_messages::UiText;
use specprobe_types::reply::{items, string};
use specprobe_types::{Message, OfferedTool, Sample};

use super::json::{embedded, first};
use crate::transcript;

/// The types of the parts of a message that are not text.
const MEDIA: [&str; 10] =
    ["image", "image_url", "input_image", "audio", "input_audio", "file", "input_file", "document", "blob", "uri"];
/// The names that applications use for the user's message.
pub(super) const QUESTION_KEYS: [&str; 9] =
    ["question", "query", "input", "prompt", "message", "user_input", "text", "q", "问题"];

#[derive(Default)]
pub(super) struct Request {
    pub messages: Vec<Message>,
    pub tools: Vec<OfferedTool>,
    /// Whether the model also got something that is missing here: an image, a file, or turns that the server kept.
    pub is_partial: bool,
}

impl Request {
    /// Reads a list of messages or a request's body, which may be wrapped. Returns `None` for anything else.
    pub fn read(value: &Value) -> Result<Option<Self>, UiText> {
        if value.is_array() {
            return Self::of_parts(&Value::Null, value, &Value::Null);
        }
        let system = first(value, &["system", "instructions"]);
        let tools = value.get("tools").unwrap_or(&value["parameters"]["tools"]);
        // DashScope keeps the messages under `input`.
        let holder = value.get("input").filter(|input| input.is_object()).unwrap_or(value);
        let request = match first(holder, &["messages", "input", "prompt"]) {
            Value::String(text) if value["model"].is_string() => {
                Self::of_parts(system, &json!([{"role": "user", "content": text}]), tools)?
            }
            messages => Self::of_parts(system, messages, tools)?,
        };
        let is_continued = value["previous_response_id"].is_string() || !value["conversation"].is_null();
        match (request, first(value, &["body", "json", "params", "kwargs"])) {
            (Some(request), _) => Ok(Some(Self { is_partial: request.is_partial || is_continued, ..request })),
            (None, Value::Null) => Ok(None),
            (None, inner) => Self::read(&embedded(inner)),
        }
    }

    /// Builds a request from its parts. Returns `None` unless `messages` is a list of messages.
    pub fn of_parts(system: &Value, messages: &Value, tools: &Value) -> Result<Option<Self>, UiText> {
        let has_role = |item: &Value| item["role"].is_string() && item.get("content").is_some();
        if !items(messages).any(|item| transcript::is_message(item) || has_role(item)) {
            return Ok(None);
        }
        let mut read = transcript::messages(messages)?;
        let system = transcript::text_of(system);
        if !system.trim().is_empty() && !matches!(read.first(), Some(Message::System(_))) {
            read.insert(0, Message::System(system));
        }
        let mut parts = items(messages).flat_map(|message| items(first(message, &["content", "parts"])));
        let is_partial = parts.any(|part| MEDIA.iter().any(|kind| part["type"] == *kind));
        Ok(Some(Self { messages: read, tools: items(tools).filter_map(tool).collect(), is_partial }))
    }

    /// Builds a sample whose input ends with the user's last message. Anything after that is the model's work.
    pub fn into_sample(self) -> Sample {
        let mut sample = Sample { input: self.messages, ..Sample::default() };
        let is_given = |message: &Message| matches!(message, Message::User(_));
        let opening = sample.input.iter().take_while(|message| matches!(message, Message::System(_))).count();
        sample.turns = sample.input.split_off(sample.input.iter().rposition(is_given).map_or(opening, |last| last + 1));
        sample.extras.tools = self.tools;
        sample
    }
}

/// Reads a function tool. A provider's built-in tools, such as web search, have no parameters and are skipped.
fn tool(written: &Value) -> Option<OfferedTool> {
    let written = embedded(written);
    let function = written.get("function").unwrap_or(&written);
    let parameters = match first(function, &["parameters", "input_schema"]) {
        Value::Null if written["type"] == "function" => json!({"type": "object", "properties": {}}),
        parameters => parameters.as_object()?.clone().into(),
    };
    let description = string(&function["description"]).unwrap_or_default();
    Some(OfferedTool { name: string(&function["name"])?, description, parameters, result: string(&written["result"]) })
}

/// Finds the user's message among the arguments of an application's function.
pub(super) fn question(input: &Value) -> Option<String> {
    let parsed = embedded(input);
    match &*parsed {
        Value::Object(arguments) => {
            let named = |holder: &Value| string(first(holder, &QUESTION_KEYS));
            let mut texts =
                items(&parsed["args"]).chain(arguments.values().filter(|_| arguments.len() == 1)).filter_map(string);
            named(&parsed)
                .or_else(|| named(&parsed["kwargs"]))
                .or_else(|| texts.next().filter(|_| texts.next().is_none()))
        }
        other => string(other),
    }
}
