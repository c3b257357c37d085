//! What the wire formats share: the request to be written, and the assembly of streams.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use specprobe_types::record::Call;
use specprobe_types::reply::ReplyBody;
use specprobe_types::{Attachment, Message};

use super::format::Format;
use crate::{Price, Reply, Request};

/// The ways to ask a server for JSON, strictest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Structure {
    Schema,
    Object,
    /// Only the prompt asks for JSON.
    Prose,
}

pub(crate) struct Outgoing<'a> {
    pub request: &'a Request,
    pub model: &'a str,
    pub system: Option<&'a str>,
    pub max_tokens: Option<u32>,
    pub has_new_limit_name: bool,
    pub structure: Structure,
    /// Whether each earlier tool call needs a thought signature, as Gemini requires.
    pub wants_signatures: bool,
    pub takes_echoes: bool,
}

/// A message with its attachments and echo.
#[derive(Clone, Copy)]
pub(super) struct Said<'a> {
    pub message: &'a Message,
    pub attachments: &'a [Attachment],
    pub echo: Option<&'a Value>,
}

impl Outgoing<'_> {
    /// Joins the leading system prompts into one, since many chat templates allow only one. Appends the user's schema
    /// if the server will not enforce it.
    pub(super) fn instructions(&self) -> Option<String> {
        let Request { messages, schema, is_schema_the_users, .. } = self.request;
        let unenforced = schema.as_ref().filter(|_| *is_schema_the_users && self.structure != Structure::Schema);
        let described =
            unenforced.map(|reply| format!("Reply with JSON and nothing else. Its JSON Schema:\n{}", reply.schema));
        let leading = messages.iter().take_while(|message| is_system(message)).map(Message::text);
        let texts: Vec<_> = self.system.into_iter().chain(leading).chain(described.as_deref()).collect();
        (!texts.is_empty()).then(|| texts.join("\n\n"))
    }

    /// Returns the messages that follow [`Self::instructions`].
    pub(super) fn said(&self, format: Format) -> impl Iterator<Item = Said<'_>> {
        let request = self.request;
        let said = move |(position, message)| {
            let echo = request.echoes.get(&position).filter(|echo| self.takes_echoes && echo.format == format);
            Said { message, attachments: request.attachments_at(position), echo: echo.map(|echo| &echo.written) }
        };
        request.messages.iter().enumerate().skip_while(|(_, message)| is_system(message)).map(said)
    }

    /// Returns whether OpenAI's strict mode would accept the reply's schema.
    pub(super) fn is_strict(&self, schema: &Value) -> bool {
        !self.request.is_schema_the_users || (schema["type"] == "object" && is_closed(schema))
    }
}

pub(super) fn is_system(message: &Message) -> bool {
    matches!(message, Message::System(_))
}

/// Returns whether every object in a schema requires all of its fields and allows no others.
fn is_closed(schema: &Value) -> bool {
    let Value::Object(keywords) = schema else { return schema.as_array().into_iter().flatten().all(is_closed) };
    let is_required =
        |name: &String| schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name));
    let are_required = schema["properties"].as_object().is_some_and(|fields| fields.keys().all(is_required));
    (schema["type"] != "object" || (are_required && schema["additionalProperties"] == false))
        && keywords.values().all(is_closed)
}

pub(super) fn encoded(file: &Attachment) -> String {
    BASE64_STANDARD.encode(&file.bytes)
}

pub(super) fn data_address(file: &Attachment) -> String {
    format!("data:{};base64,{}", file.media_type, encoded(file))
}

/// Names a PDF by its position, since its real name may give the answer away.
pub(super) fn pdf_name(position: usize) -> String {
    format!("document-{}.pdf", position + 1)
}

/// Assembles a stream's events into the reply that would have come without streaming.
pub(crate) trait Assembler {
    /// Adds the next event, and returns whether it is the last.
    fn add(&mut self, event: Value) -> bool;

    /// Returns the reply, if the server said that it was finished.
    fn finish(self: Box<Self>) -> Option<Value>;
}

impl Reply {
    /// Builds a reply from a parsed body, and adds what the server reported to `call`.
    pub(crate) fn of_body(body: ReplyBody, call: &mut Call, price: Option<Price>) -> Self {
        let Call { provider, requested_model, started, seconds, retries, parameters, .. } = std::mem::take(call);
        let cost = price.and_then(|price| price.of_call(&body.reported));
        *call = Call { provider, requested_model, started, seconds, retries, parameters, cost, ..body.reported };
        Self { tool_calls: body.tool_calls, finish: body.finish, ..Self::of_text(body.text, call.clone()) }
    }
}

/// Adds a streamed piece of text to what has come so far.
pub(super) fn append(so_far: &mut Value, piece: &Value) {
    match (so_far, piece) {
        (Value::String(text), Value::String(piece)) => text.push_str(piece),
        (_, Value::Null) => {}
        (so_far, whole) => *so_far = whole.clone(),
    }
}
