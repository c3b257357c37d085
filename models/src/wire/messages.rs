//! Anthropic's Messages.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};
use specprobe_types::record::Call;
use specprobe_types::{Message, ToolCall};

use super::payload::{Incoming, Outgoing, Structure, finish, items, string, text_of_blocks};
use crate::Tool;

/// This format requires a limit.
const DEFAULT_MAX_TOKENS: u32 = 8192;

pub fn write(outgoing: &Outgoing) -> Value {
    let request = outgoing.request;
    let mut body = json!({"model": outgoing.model, "max_tokens": outgoing.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS)});
    // This format has no system role, so those messages join the system prompt.
    let is_system = |message: &&Message| matches!(message, Message::System(_));
    let (instructions, messages): (Vec<_>, Vec<_>) = request.messages.iter().partition(is_system);
    let system: Vec<_> = outgoing.system.into_iter().chain(instructions.into_iter().map(Message::text)).collect();
    if !system.is_empty() {
        body["system"] = system.join("\n\n").into();
    }
    // The results of one turn's tool calls must come in one message.
    let is_assistant = |message: &Message| matches!(message, Message::Assistant { .. });
    let turn = |messages: &[&Message]| {
        let role = if is_assistant(messages[0]) { "assistant" } else { "user" };
        match messages {
            [Message::User(text)] => json!({"role": role, "content": text}),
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
        body["output_config"] =
            json!({"format": {"type": "json_schema", "schema": without_list_bounds(&reply.schema)}});
    }
    body
}

/// This format's strict mode rejects them.
fn without_list_bounds(schema: &Value) -> Schema {
    let mut schema = Schema::try_from(schema.clone()).unwrap_or_default();
    let mut unbound = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("minItems");
        schema.remove("maxItems");
    });
    unbound.transform(&mut schema);
    schema
}

fn blocks(message: &Message) -> Vec<Value> {
    let said = |text: &str| (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}));
    let tool_use = |call: &ToolCall| {
        let input = serde_json::from_str(&call.arguments).ok().filter(Value::is_object).unwrap_or_else(|| json!({}));
        json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
    };
    match message {
        Message::System(_) => Vec::new(),
        Message::User(text) => said(text).into_iter().collect(),
        Message::Assistant { text, tool_calls } => {
            said(text).into_iter().chain(tool_calls.iter().map(tool_use)).collect()
        }
        Message::ToolResult { call_id, text } => {
            vec![json!({"type": "tool_result", "tool_use_id": call_id, "content": text})]
        }
    }
}

pub fn read(reply: &Value) -> Option<Incoming> {
    let content = reply.get("content").filter(|content| content.is_array())?;
    let tool_call = |block: &Value| ToolCall {
        id: string(&block["id"]).unwrap_or_default(),
        name: string(&block["name"]).unwrap_or_default(),
        arguments: block["input"].to_string(),
    };
    let count = |name: &str| reply["usage"][name].as_u64();
    let cached = ["cache_creation_input_tokens", "cache_read_input_tokens"].into_iter().filter_map(count);
    let input_tokens = count("input_tokens").map(|fresh| cached.fold(fresh, u64::saturating_add));
    let finish_reason = string(&reply["stop_reason"]);
    Some(Incoming {
        text: text_of_blocks(content),
        tool_calls: items(content).filter(|block| block["type"] == "tool_use").map(tool_call).collect(),
        finish: finish(finish_reason.as_deref()),
        reported: Call { finish_reason, input_tokens, output_tokens: count("output_tokens"), ..Call::default() },
    })
}
