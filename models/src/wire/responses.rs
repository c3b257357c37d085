//! OpenAI's Responses.

use serde_json::{Value, json};
use specprobe_types::record::Call;
use specprobe_types::{Message, ToolCall};

use super::payload::{Assembler, Incoming, Outgoing, Structure, finish, items, positive, string};
use crate::{Finish, Tool};

pub fn write(outgoing: &Outgoing) -> Value {
    let request = outgoing.request;
    // The system prompt is an item and not `instructions`, since JSON mode looks for the word JSON only in the input.
    let system = outgoing.system.map(|system| json!({"role": "system", "content": system}));
    let input: Value = system.into_iter().chain(request.messages.iter().flat_map(input_items)).collect();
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
            body["text"]["format"] =
                json!({"type": "json_schema", "name": reply.name, "strict": true, "schema": reply.schema});
        }
        (Some(_), Structure::Object) => body["text"]["format"] = json!({"type": "json_object"}),
        _ => {}
    }
    body
}

fn input_items(message: &Message) -> Vec<Value> {
    match message {
        Message::System(text) => vec![json!({"role": "system", "content": text})],
        Message::User(text) => vec![json!({"role": "user", "content": text})],
        Message::Assistant { text, tool_calls } => {
            let said =
                json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]});
            let call = |ToolCall { id, name, arguments }: &ToolCall| json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
            (!text.is_empty()).then_some(said).into_iter().chain(tool_calls.iter().map(call)).collect()
        }
        Message::ToolResult { call_id, text } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": text})]
        }
    }
}

/// Renames a field of Chat Completions, so that a model's settings hold when its server asks for this format.
pub fn translate_field(name: &str, value: Value) -> (&str, Value) {
    match name {
        "reasoning_effort" => ("reasoning", json!({"effort": value})),
        "verbosity" => ("text", json!({"verbosity": value})),
        "max_completion_tokens" => ("max_output_tokens", value),
        _ => (name, value),
    }
}

pub fn read(reply: &Value, sent: &Value) -> Option<Incoming> {
    let output = reply.get("output").filter(|output| output.is_array())?;
    let of_type = |kind: &'static str| items(output).filter(move |item| item["type"] == kind);
    // Commentary is what the model says on its way to the answer.
    let has_answer = of_type("message").any(|message| message["phase"] != "commentary");
    let messages = || of_type("message").filter(|message| !has_answer || message["phase"] != "commentary");
    let joined = |kind: &str, field: &str| -> String {
        let parts = messages().flat_map(|message| items(&message["content"])).filter(|part| part["type"] == kind);
        parts.filter_map(|part| part[field].as_str()).collect()
    };
    let (text, refusal) = (joined("output_text", "text"), joined("refusal", "refusal"));
    let tool_call = |item: &Value| ToolCall {
        id: string(&item["call_id"]).unwrap_or_default(),
        name: string(&item["name"]).unwrap_or_default(),
        arguments: string(&item["arguments"]).unwrap_or_default(),
    };
    let tool_calls: Vec<_> = of_type("function_call").map(tool_call).collect();

    let usage = &reply["usage"];
    let output_tokens = usage["output_tokens"].as_u64();
    let is_at_limit = output_tokens.zip(sent["max_output_tokens"].as_u64()).is_some_and(|(used, limit)| used >= limit);
    let finish_reason = match reply["status"].as_str()? {
        // llama.cpp calls a reply completed even when it ran into the limit.
        "completed" if is_at_limit => "max_output_tokens",
        "completed" if tool_calls.is_empty() => "stop",
        "completed" => "tool_calls",
        "incomplete" => reply["incomplete_details"]["reason"].as_str().unwrap_or("incomplete"),
        _ => return None,
    };
    Some(Incoming {
        finish: if refusal.is_empty() { finish(Some(finish_reason)) } else { Finish::Refused },
        text: if text.is_empty() { refusal } else { text },
        tool_calls,
        reported: Call {
            finish_reason: Some(finish_reason.into()),
            input_tokens: usage["input_tokens"].as_u64(),
            output_tokens,
            cached_tokens: positive(&usage["input_tokens_details"]["cached_tokens"]),
            cache_write_tokens: positive(&usage["input_tokens_details"]["cache_write_tokens"]),
            thinking_tokens: positive(&usage["output_tokens_details"]["reasoning_tokens"]),
            ..Call::default()
        },
    })
}

/// A stream of events, whose last holds the whole response.
#[derive(Default)]
pub struct Stream {
    /// For a server that leaves them out of the last event.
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
