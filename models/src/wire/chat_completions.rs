//! OpenAI's Chat Completions format.

use serde_json::{Map, Value, json};
use specprobe_types::reply::{items, positive, string, text_of_blocks};
use specprobe_types::{Attachment, Message, ToolCall};

use super::echo::REASONING_FIELDS;
use super::format::Format;
use super::payload::{Assembler, Outgoing, Said, Structure, append, data_address, pdf_name};
use crate::Tool;

/// The placeholder that Gemini accepts when a tool call's thought signature is not available.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn write(outgoing: &Outgoing) -> Value {
    let request = outgoing.request;
    let system = outgoing.instructions().map(|system| json!({"role": "system", "content": system}));
    let said = outgoing.said(Format::ChatCompletions).map(|said| message(said, outgoing.wants_signatures));
    let messages: Value = system.into_iter().chain(said).collect();
    let mut body = json!({"model": outgoing.model});
    body["messages"] = messages;
    if let Some(limit) = outgoing.max_tokens {
        body[if outgoing.has_new_limit_name { "max_completion_tokens" } else { "max_tokens" }] = limit.into();
    }
    if !request.tools.is_empty() {
        body["tools"] = request.tools.iter().map(|tool: &Tool| json!({"type": "function", "function": tool})).collect();
    }
    match (&request.schema, outgoing.structure) {
        (Some(reply), Structure::Schema) => {
            let schema =
                json!({"name": reply.name, "strict": outgoing.is_strict(&reply.schema), "schema": reply.schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        (Some(_), Structure::Object) => body["response_format"] = json!({"type": "json_object"}),
        _ => {}
    }
    body
}

/// Converts a message for an application. Applications always receive this format.
pub fn plain_message(said: &Message, attachments: &[Attachment]) -> Value {
    message(Said { message: said, attachments, echo: None }, false)
}

fn message(Said { message, attachments, echo }: Said, wants_signatures: bool) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) if attachments.is_empty() => json!({"role": "user", "content": text}),
        Message::User(text) => {
            let parts = attachments.iter().enumerate().map(part).chain([json!({"type": "text", "text": text})]);
            json!({"role": "user", "content": parts.collect::<Value>()})
        }
        Message::Assistant { text, tool_calls } => {
            let echo = echo.unwrap_or(&Value::Null);
            let call = |(position, ToolCall { id, name, arguments }): (usize, &ToolCall)| {
                let mut call =
                    json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
                match &echo["tool_calls"][position]["extra_content"] {
                    Value::Null if wants_signatures => {
                        call["extra_content"] = json!({"google": {"thought_signature": NO_SIGNATURE}})
                    }
                    Value::Null => {}
                    signed => call["extra_content"] = signed.clone(),
                }
                call
            };
            let mut said = json!({"role": "assistant", "content": text});
            if !tool_calls.is_empty() {
                said["tool_calls"] = tool_calls.iter().enumerate().map(call).collect();
            }
            for field in REASONING_FIELDS.into_iter().filter(|field| !echo[field].is_null()) {
                said[field] = echo[field].clone();
            }
            said
        }
        Message::ToolResult { call_id, text } => json!({"role": "tool", "tool_call_id": call_id, "content": text}),
    }
}

fn part((position, file): (usize, &Attachment)) -> Value {
    match file.is_picture() {
        true => json!({"type": "image_url", "image_url": {"url": data_address(file)}}),
        false => json!({"type": "file", "file": {"filename": pdf_name(position), "file_data": data_address(file)}}),
    }
}

/// Assembles the first choice from a stream of chunks.
#[derive(Default)]
pub struct Stream {
    /// The latest value of each field that describes the whole reply.
    fields: Map<String, Value>,
    content: Value,
    refusal: Value,
    /// The reasoning so far, under the field names that the server used.
    reasoning: Map<String, Value>,
    /// The tool calls so far, each with the index that the server gave it.
    tool_calls: Vec<(Option<u64>, Value)>,
    finish_reason: Option<String>,
}

impl Assembler for Stream {
    fn add(&mut self, chunk: Value) -> bool {
        if let Some(choice) = items(&chunk["choices"]).find(|choice| positive(&choice["index"]).is_none()) {
            let delta = choice.get("delta").unwrap_or(&choice["message"]);
            match &delta["content"] {
                blocks @ Value::Array(_) => append(&mut self.content, &text_of_blocks(blocks).into()),
                piece => append(&mut self.content, piece),
            }
            append(&mut self.refusal, &delta["refusal"]);
            self.add_reasoning(delta);
            items(&delta["tool_calls"]).for_each(|piece| self.add_to_tool_call(piece));
            self.finish_reason = string(&choice["finish_reason"]).or(self.finish_reason.take());
        }
        if let Value::Object(fields) = chunk {
            self.fields.extend(fields.into_iter().filter(|(_, value)| !value.is_null() && *value != ""));
        }
        false
    }

    fn finish(mut self: Box<Self>) -> Option<Value> {
        let tool_calls: Value = self.tool_calls.into_iter().map(|(_, call)| call).collect();
        let mut message = Value::from(self.reasoning);
        (message["content"], message["refusal"], message["tool_calls"]) = (self.content, self.refusal, tool_calls);
        self.fields.insert("choices".into(), json!([{"message": message, "finish_reason": self.finish_reason?}]));
        Some(self.fields.into())
    }
}

impl Stream {
    fn add_reasoning(&mut self, delta: &Value) {
        for field in REASONING_FIELDS.into_iter().filter(|field| !delta[field].is_null()) {
            match (self.reasoning.entry(field).or_insert(Value::Null), &delta[field]) {
                (Value::Array(details), Value::Array(pieces)) => {
                    pieces.iter().for_each(|piece| add_detail(details, piece))
                }
                (so_far, piece) => append(so_far, piece),
            }
        }
    }

    fn add_to_tool_call(&mut self, piece: &Value) {
        let (index, id, name) = (piece["index"].as_u64(), string(&piece["id"]), string(&piece["function"]["name"]));
        // Gemini gives every call the same index, or none, so a name with a different id also starts a new call.
        let is_continued = |call: &Value| name.is_none() || id.as_ref().map_or(index.is_some(), |id| call["id"] == *id);
        let earlier = self.tool_calls.iter().rposition(|(other, _)| *other == index);
        let position = earlier.filter(|&position| is_continued(&self.tool_calls[position].1)).unwrap_or_else(|| {
            self.tool_calls.push((index, json!({"id": id, "function": {"arguments": ""}})));
            self.tool_calls.len() - 1
        });
        if !piece["extra_content"].is_null() {
            self.tool_calls[position].1["extra_content"] = piece["extra_content"].clone();
        }
        let function = &mut self.tool_calls[position].1["function"];
        if let Some(name) = name {
            function["name"] = name.into();
        }
        append(&mut function["arguments"], &piece["function"]["arguments"]);
    }
}

/// Adds a piece of OpenRouter's reasoning, which streams the text of each detail and then its signature.
fn add_detail(details: &mut Vec<Value>, piece: &Value) {
    let goes_on =
        |last: &&mut Value| piece.get("data").is_none() && ["type", "index"].iter().all(|key| last[key] == piece[key]);
    let (Some(Value::Object(last)), Value::Object(fields)) = (details.last_mut().filter(goes_on), piece) else {
        return details.push(piece.clone());
    };
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
        match last.entry(name).or_insert(Value::Null) {
            so_far if ["text", "summary", "signature"].contains(&name.as_str()) => append(so_far, value),
            other => *other = value.clone(),
        }
    }
}
