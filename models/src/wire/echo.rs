//! The reasoning that some servers require to be sent back with earlier assistant messages while tools are in use.

use serde_json::{Map, Value};
use specprobe_types::reply::items;

use super::format::Format;

/// The message fields in which Chat Completions servers put reasoning.
pub(super) const REASONING_FIELDS: [&str; 3] = ["reasoning_content", "reasoning", "reasoning_details"];

/// An assistant message exactly as the server wrote it. It lasts for one conversation, and is never stored or shown.
#[derive(Clone, Debug)]
pub struct Echo {
    pub(super) format: Format,
    /// The Chat Completions message, the Responses output items, or the Messages content blocks.
    pub(super) written: Value,
}

impl Echo {
    /// Extracts the echo from a reply. Returns `None` if there is nothing to send back beyond the text and tool calls.
    pub(crate) fn of(format: Format, reply: &Value) -> Option<Self> {
        let is_filled =
            |value: &Value| !value.is_null() && value != "" && value.as_array().is_none_or(|list| !list.is_empty());
        let (written, is_needed) = match format {
            Format::ChatCompletions => {
                let message = &reply["choices"][0]["message"];
                let is_signed = items(&message["tool_calls"]).any(|call| is_filled(&call["extra_content"]));
                (message, is_signed || REASONING_FIELDS.iter().any(|field| is_filled(&message[field])))
            }
            Format::Responses => {
                let output = &reply["output"];
                let mut reasoning = items(output).filter(|item| item["type"] == "reasoning");
                let has_more = items(output).any(|item| item["type"] == "reasoning" || is_filled(&item["phase"]));
                // We ask the server to store nothing, so it could not look up an item that has only an id.
                let is_whole =
                    reasoning.all(|item| is_filled(&item["encrypted_content"]) || is_filled(&item["content"]));
                (output, has_more && is_whole)
            }
            Format::Messages => {
                let is_thinking = |block: &Value| block["type"] == "thinking" || block["type"] == "redacted_thinking";
                (&reply["content"], items(&reply["content"]).any(is_thinking))
            }
        };
        is_needed.then(|| Self { format, written: written.clone() })
    }
}

/// Returns a message's parts in their original order, merging the next of `calls` into each part whose type is `kind`.
pub(super) fn with_calls(parts: &Value, kind: &str, mut calls: impl Iterator<Item = Value>) -> Vec<Value> {
    let laid_over = |part: &Value| {
        let mut fields: Map<_, _> = part.as_object().cloned().unwrap_or_default();
        if part["type"] == kind {
            fields.shift_remove("partial_json");
            fields.extend(calls.next()?.as_object().cloned()?);
        }
        Some(fields.into())
    };
    items(parts).filter_map(laid_over).collect()
}
