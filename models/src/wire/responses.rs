//! OpenAI's Responses format.

use serde_json::{Value, json};
use specprobe_types::{Attachment, Message, ToolCall};

use super::echo::with_calls;
use super::format::Format;
use super::payload::{Assembler, Outgoing, Said, Structure, data_address, pdf_name};
use crate::Tool;

pub fn write(outgoing: &Outgoing) -> Value {
    let request = outgoing.request;
    // The system prompt is an item and not `instructions`, since JSON mode looks for the word JSON only in the input.
    let system = outgoing.instructions().map(|system| json!({"role": "system", "content": system}));
    let input: Value = system.into_iter().chain(outgoing.said(Format::Responses).flat_map(input_items)).collect();
    let mut body = json!({"model": outgoing.model});
    body["input"] = input;
    if let Some(limit) = outgoing.max_tokens {
        body["max_output_tokens"] = limit.into();
    }
    if !request.tools.is_empty() {
        let tool = |Tool { name, description, parameters }: &Tool| json!({"type": "function", "name": name, "description": description, "parameters": parameters, "strict": false});
        body["tools"] = request.tools.iter().map(tool).collect();
    }
    match (&request.schema, outgoing.structure) {
        (Some(reply), Structure::Schema) => {
            body["text"]["format"] = json!({"type": "json_schema", "name": reply.name, "strict": outgoing.is_strict(&reply.schema), "schema": reply.schema});
        }
        (Some(_), Structure::Object) => body["text"]["format"] = json!({"type": "json_object"}),
        _ => {}
    }
    body
}

fn input_items(Said { message, attachments, echo }: Said) -> Vec<Value> {
    match message {
        Message::System(text) => vec![json!({"role": "system", "content": text})],
        Message::User(text) if attachments.is_empty() => vec![json!({"role": "user", "content": text})],
        Message::User(text) => {
            let parts = attachments.iter().enumerate().map(part).chain([json!({"type": "input_text", "text": text})]);
            vec![json!({"role": "user", "content": parts.collect::<Value>()})]
        }
        Message::Assistant { text, tool_calls } => {
            let said =
                json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]});
            let call = |ToolCall { id, name, arguments }: &ToolCall| json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
            match echo {
                Some(items) => with_calls(items, "function_call", tool_calls.iter().map(call)),
                None => (!text.is_empty()).then_some(said).into_iter().chain(tool_calls.iter().map(call)).collect(),
            }
        }
        Message::ToolResult { call_id, text } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": text})]
        }
    }
}

fn part((position, file): (usize, &Attachment)) -> Value {
    match file.is_picture() {
        true => json!({"type": "input_image", "image_url": data_address(file), "detail": "auto"}),
        false => json!({"type": "input_file", "filename": pdf_name(position), "file_data": data_address(file)}),
    }
}

/// Translates a Chat Completions field, so that a model's settings still apply when its server requires this format.
pub fn translate_field(name: &str, value: Value) -> (&str, Value) {
    match name {
        "reasoning_effort" => ("reasoning", json!({"effort": value})),
        "verbosity" => ("text", json!({"verbosity": value})),
        "max_completion_tokens" => ("max_output_tokens", value),
        _ => (name, value),
    }
}

/// Assembles a response from a stream, whose last event holds all of it.
#[derive(Default)]
pub struct Stream {
    /// The output items so far, for servers that leave them out of the last event.
    items: Vec<Value>,
    response: Option<Value>,
}

impl Assembler for Stream {
    fn add(&mut self, mut event: Value) -> bool {
        match event["type"].as_str().unwrap_or_default() {
            "response.output_item.done" => self.items.push(event["item"].take()),
            "response.completed" | "response.incomplete" | "response.failed" => {
                self.response = Some(event["response"].take());
            }
            _ => {}
        }
        self.response.is_some()
    }

    fn finish(self: Box<Self>) -> Option<Value> {
        let mut response = self.response.filter(Value::is_object)?;
        if response["output"].get(0).is_none() && !self.items.is_empty() {
            response["output"] = self.items.into();
        }
        Some(response)
    }
}
