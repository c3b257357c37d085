//! Helpers for the JSON fragments that all the APIs share.

use serde_json::Value;

use crate::message::ToolCall;

pub fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(Into::into)
}

/// Returns a count if it is greater than zero.
pub fn positive(value: &Value) -> Option<u64> {
    value.as_u64().filter(|&count| count > 0)
}

pub fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Joins the text blocks of a content list, skipping reasoning.
pub fn text_of_blocks(blocks: &Value) -> String {
    items(blocks).filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
}

/// Parses a tool call in any API's format, or as `{name, arguments}`. Missing fields are left empty.
pub fn tool_call(call: &Value) -> ToolCall {
    let function = call.get("function").filter(|function| function.is_object()).unwrap_or(call);
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    };
    let arguments = ["arguments", "input", "args", "parameters"].iter().find_map(|key| function.get(key));
    ToolCall {
        id: text(call.get("call_id").unwrap_or(&call["id"])),
        name: text(&function["name"]),
        arguments: arguments.map(text).unwrap_or_default(),
    }
}
