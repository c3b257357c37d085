//! OpenAI's Chat Completions.

use serde_json::{Value, json};
use specprobe_types::record::Call;
use specprobe_types::{Message, ToolCall};

use super::payload::{Incoming, Outgoing, Structure, finish, items, string, text_of_blocks};
use crate::{Finish, Tool};

/// What Gemini takes in place of the signature of reasoning that was not kept.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn write(outgoing: &Outgoing) -> Value {
    let request = outgoing.request;
    let system = outgoing.system.map(|system| json!({"role": "system", "content": system}));
    let said = request.messages.iter().map(|said| message(said, outgoing.wants_signatures));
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
            let schema = json!({"name": reply.name, "strict": true, "schema": reply.schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        (Some(_), Structure::Object) => body["response_format"] = json!({"type": "json_object"}),
        _ => {}
    }
    body
}

fn message(message: &Message, wants_signatures: bool) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Assistant { text, tool_calls } if tool_calls.is_empty() => {
            json!({"role": "assistant", "content": text})
        }
        Message::Assistant { text, tool_calls } => {
            let call = |ToolCall { id, name, arguments }: &ToolCall| {
                let mut call =
                    json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
                if wants_signatures {
                    call["extra_content"] = json!({"google": {"thought_signature": NO_SIGNATURE}});
                }
                call
            };
            json!({"role": "assistant", "content": text, "tool_calls": tool_calls.iter().map(call).collect::<Value>()})
        }
        Message::ToolResult { call_id, text } => json!({"role": "tool", "tool_call_id": call_id, "content": text}),
    }
}

pub fn read(reply: &Value) -> Option<Incoming> {
    let choice = reply["choices"].get(0)?;
    let (message, finish_reason) = (&choice["message"], string(&choice["finish_reason"]));
    let refusal = string(&message["refusal"]);
    let finish = if refusal.is_some() { Finish::Refused } else { finish(finish_reason.as_deref()) };
    let tool_calls: Vec<_> = items(&message["tool_calls"]).enumerate().map(tool_call).collect();
    let text = match &message["content"] {
        Value::String(text) => text.clone(),
        blocks @ Value::Array(_) => text_of_blocks(blocks),
        // With no content and no word that it is done, nothing shows that the model meant to be silent.
        _ if finish == Finish::Complete && tool_calls.is_empty() && (finish_reason.is_none() || message.is_null()) => {
            return None;
        }
        _ => refusal.unwrap_or_default(),
    };
    let (input_tokens, output_tokens) =
        (reply["usage"]["prompt_tokens"].as_u64(), reply["usage"]["completion_tokens"].as_u64());
    Some(Incoming {
        text,
        tool_calls,
        finish,
        reported: Call { finish_reason, input_tokens, output_tokens, ..Call::default() },
    })
}

fn tool_call((position, call): (usize, &Value)) -> ToolCall {
    let arguments = &call["function"]["arguments"];
    ToolCall {
        id: string(&call["id"]).unwrap_or_else(|| format!("call_{position}")),
        name: string(&call["function"]["name"]).unwrap_or_default(),
        arguments: arguments.as_str().map_or_else(|| arguments.to_string(), Into::into),
    }
}
