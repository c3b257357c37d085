//! Anthropic's Messages format.

use std::collections::BTreeMap;

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};
use specprobe_types::reply::string;
use specprobe_types::{Attachment, Message, ToolCall};

use super::echo::with_calls;
use super::format::Format;
use super::payload::{Assembler, Outgoing, Said, Structure, append, encoded, is_system};
use crate::Tool;

/// This format requires a token limit.
const DEFAULT_MAX_TOKENS: u32 = 8192;

pub fn write(outgoing: &Outgoing) -> Value {
    let request = outgoing.request;
    let mut body = json!({"model": outgoing.model, "max_tokens": outgoing.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS)});
    // This format has no system role, so those messages join the system prompt.
    let (later, messages): (Vec<_>, Vec<_>) = outgoing.said(Format::Messages).partition(|said| is_system(said.message));
    let first = outgoing.instructions();
    let system: Vec<_> = first.as_deref().into_iter().chain(later.iter().map(|said| said.message.text())).collect();
    if !system.is_empty() {
        body["system"] = system.join("\n\n").into();
    }
    // The results of one turn's tool calls must come in one message.
    let is_assistant = |said: &Said| matches!(said.message, Message::Assistant { .. });
    let turn = |messages: &[Said]| {
        let role = if is_assistant(&messages[0]) { "assistant" } else { "user" };
        match messages {
            [Said { message: Message::User(text), attachments: [], .. }] => json!({"role": role, "content": text}),
            _ => json!({"role": role, "content": messages.iter().copied().flat_map(blocks).collect::<Value>()}),
        }
    };
    let turns = messages.chunk_by(|a, b| is_assistant(a) == is_assistant(b)).map(turn);
    body["messages"] = turns.filter(|turn| turn["content"] != json!([])).collect();
    if !request.tools.is_empty() {
        let tool =
            |tool: &Tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters});
        body["tools"] = request.tools.iter().map(tool).collect();
    }
    if let (Some(reply), Structure::Schema) = (&request.schema, outgoing.structure) {
        body["output_config"] = json!({"format": {"type": "json_schema", "schema": in_strict_form(&reply.schema)}});
    }
    body
}

/// Adapts a schema to this format's strict mode, which rejects bounds on array length and requires
/// `additionalProperties`.
fn in_strict_form(schema: &Value) -> Schema {
    let mut schema = Schema::try_from(schema.clone()).unwrap_or_default();
    let mut narrow = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("minItems");
        schema.remove("maxItems");
        if schema.get("properties").is_some() && schema.get("additionalProperties").is_none() {
            schema.insert("additionalProperties".into(), false.into());
        }
    });
    narrow.transform(&mut schema);
    schema
}

fn blocks(Said { message, attachments, echo }: Said) -> Vec<Value> {
    let said = |text: &str| (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}));
    let tool_use = |call: &ToolCall| {
        let input = serde_json::from_str(&call.arguments).ok().filter(Value::is_object).unwrap_or_else(|| json!({}));
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    };
    match message {
        Message::System(_) => Vec::new(),
        Message::User(text) => attachments.iter().map(attached).chain(said(text)).collect(),
        Message::Assistant { text, tool_calls } => match echo {
            Some(blocks) => {
                let mut blocks = with_calls(blocks, "tool_use", tool_calls.iter().map(tool_use));
                blocks.retain(|block| block["text"].as_str().is_none_or(|text| !text.trim().is_empty()));
                blocks
            }
            None => said(text).into_iter().chain(tool_calls.iter().map(tool_use)).collect(),
        },
        Message::ToolResult { call_id, text } => {
            vec![json!({"type": "tool_result", "tool_use_id": call_id, "content": text})]
        }
    }
}

fn attached(file: &Attachment) -> Value {
    let source = json!({"type": "base64", "media_type": file.media_type, "data": encoded(file)});
    json!({"type": if file.is_picture() { "image" } else { "document" }, "source": source})
}

/// Assembles a message from a stream of events.
#[derive(Default)]
pub struct Stream {
    message: Map<String, Value>,
    blocks: BTreeMap<u64, Map<String, Value>>,
    usage: Map<String, Value>,
    stop_reason: Option<String>,
}

impl Assembler for Stream {
    fn add(&mut self, event: Value) -> bool {
        let (index, delta) = (event["index"].as_u64().unwrap_or(0), &event["delta"]);
        let object = |value: &Value| value.as_object().cloned().unwrap_or_default();
        match event["type"].as_str().unwrap_or_default() {
            "message_start" => {
                (self.message, self.usage) = (object(&event["message"]), object(&event["message"]["usage"]));
            }
            "content_block_start" => self.blocks.entry(index).or_default().extend(object(&event["content_block"])),
            "content_block_delta" => {
                for field in ["text", "partial_json", "thinking", "signature"]
                    .into_iter()
                    .filter(|field| delta[field].is_string())
                {
                    let block = self.blocks.entry(index).or_default();
                    block.entry("type").or_insert("text".into());
                    append(block.entry(field).or_insert(Value::Null), &delta[field]);
                }
            }
            "message_delta" => {
                self.stop_reason = string(&delta["stop_reason"]).or(self.stop_reason.take());
                // These counts are running totals. A gateway may fill in zeros for those that it does not know.
                self.usage
                    .extend(object(&event["usage"]).into_iter().filter(|(_, count)| !count.is_null() && *count != 0));
            }
            _ => {}
        }
        event["type"] == "message_stop"
    }

    fn finish(self: Box<Self>) -> Option<Value> {
        let mut reply = Value::from(self.message);
        reply["stop_reason"] = self.stop_reason?.into();
        (reply["content"], reply["usage"]) = (self.blocks.into_values().collect(), self.usage.into());
        Some(reply)
    }
}
