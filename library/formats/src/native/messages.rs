//! Reads a list of messages in a spec. Unlike a log, it is sent to a model, so nothing in it may be silently skipped.

use std::collections::VecDeque;

use serde_json::{Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::reply::{items, string, tool_call};
use specprobe_types::{Message, ToolCall, text};

use super::keys;
use crate::table::cell_text;

/// The fields that may be null in an API's own record of a message.
const OPTIONAL: [&str; 8] =
    ["content", "name", "tool_calls", "tool_call_id", "refusal", "function_call", "audio", "annotations"];

/// Reads `[{role, content}]`, with tool calls as OpenAI or Anthropic write them. `{user: Hi}` is short for a message.
pub(crate) fn read(list: &Value) -> Result<Vec<Message>, UiText> {
    let mut messages = Vec::new();
    for (written, number) in list.as_array().ok_or_else(|| tr!(messages_malformed))?.iter().zip(1_usize..) {
        add(written, &mut messages).map_err(|cause| tr!(messages_fault, number, cause))?;
    }
    pair_calls(&mut messages).map(|()| messages)
}

/// Returns a message's role and content, or `None` if the value is not a message.
pub(super) fn role_and_content(written: &Value) -> Option<(String, &Value)> {
    if let Some(role) = written["role"].as_str() {
        return Some((text::fold(role.trim()), &written["content"]));
    }
    let (role, content) = written.as_object().filter(|fields| fields.len() == 1)?.iter().next()?;
    ["system", "user", "assistant", "系统", "用户", "助手"].contains(&role.as_str()).then(|| (role.clone(), content))
}

fn add(written: &Value, messages: &mut Vec<Message>) -> Result<(), UiText> {
    let (role, content) = role_and_content(written).ok_or_else(|| tr!(message_without_role))?;
    let is_unknown = |key: &str| key != "role" && !OPTIONAL.contains(&key);
    let others = || written.as_object().into_iter().flatten().filter(|(key, _)| is_unknown(key));
    // Inside braces, YAML reads the text after a comma as a key with no value.
    if let Some((rest, _)) = others().find(|(_, value)| value.is_null()) {
        return Err(tr!(message_cut_at_comma, rest));
    } else if let Some((key, _)) = others().find(|(key, _)| keys::looks_like_criteria(key)) {
        return Err(tr!(message_with_criteria, key));
    }
    let blocks = |kind: &'static str| items(content).filter(move |block| block["type"] == kind);
    let text = text_of(content)?;
    let mut has_results = false;
    for result in blocks("tool_result") {
        let call_id = string(&result["tool_use_id"]).unwrap_or_default();
        messages.push(Message::ToolResult { call_id, text: text_of(&result["content"])? });
        has_results = true;
    }
    let message = match role.as_str() {
        "user" | "human" | "用户" if has_results && text.is_empty() => return Ok(()),
        "system" | "developer" | "系统" => Message::System(text),
        "user" | "human" | "用户" => Message::User(text),
        "assistant" | "ai" | "model" | "助手" => {
            let calls = items(&written["tool_calls"]).chain(blocks("tool_use"));
            Message::Assistant { text, tool_calls: calls.map(tool_call).collect() }
        }
        "tool" | "function" | "工具" => {
            Message::ToolResult { call_id: cell_text(written["tool_call_id"].clone()), text }
        }
        _ => return Err(tr!(message_unknown_role, role)),
    };
    let is_result = matches!(message, Message::ToolResult { .. });
    if message.text().is_empty() && message.tool_calls().is_empty() && !is_result {
        return Err(tr!(message_empty));
    } else if message.tool_calls().iter().any(|call| call.name.is_empty()) {
        return Err(tr!(message_call_without_name));
    }
    messages.push(message);
    Ok(())
}

fn text_of(content: &Value) -> Result<String, UiText> {
    let part = |part: &Value| match part["type"].as_str() {
        Some("tool_use" | "tool_result" | "thinking" | "redacted_thinking") => None,
        kind => Some(
            part["text"]
                .as_str()
                .map(String::from)
                .ok_or_else(|| tr!(message_part_not_text, kind = kind.unwrap_or_default())),
        ),
    };
    Ok(match content {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        Value::Array(parts) if !parts.is_empty() && parts.iter().all(|part| part["type"].is_string()) => {
            parts.iter().filter_map(part).collect::<Result<Vec<_>, _>>()?.join("\n\n")
        }
        data => data.to_string(),
    })
}

/// Gives every tool call and its result the same id, since servers reject either one without the other.
fn pair_calls(messages: &mut [Message]) -> Result<(), UiText> {
    let (mut waiting, mut count) = (VecDeque::<ToolCall>::new(), 0);
    for message in messages {
        match message {
            Message::ToolResult { call_id, .. } => {
                let position = waiting.iter().position(|call| call_id.is_empty() || call.id == *call_id);
                *call_id =
                    position.and_then(|at| waiting.remove(at)).ok_or_else(|| tr!(messages_result_without_call))?.id;
            }
            _ if !waiting.is_empty() => break,
            Message::Assistant { tool_calls, .. } => {
                for call in tool_calls {
                    count += 1;
                    if call.id.is_empty() {
                        call.id = ToolCall::numbered_id(count);
                    }
                    waiting.push_back(call.clone());
                }
            }
            Message::System(_) | Message::User(_) => {}
        }
    }
    waiting.front().map_or(Ok(()), |call| Err(tr!(messages_call_without_result, name = &call.name)))
}

pub(crate) fn write(message: &Message) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Assistant { text, tool_calls } if tool_calls.is_empty() => {
            json!({"role": "assistant", "content": text})
        }
        Message::Assistant { text, tool_calls } => {
            json!({"role": "assistant", "content": text, "tool_calls": tool_calls})
        }
        Message::ToolResult { call_id, text } => json!({"role": "tool", "tool_call_id": call_id, "content": text}),
    }
}
