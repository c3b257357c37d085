//! Parses replies from OpenAI's Responses API.

use serde_json::Value;

use super::body::ReplyBody;
use super::finish::Finish;
use super::parts::{items, positive, tool_call};
use crate::record::Call;

pub(super) fn read(reply: &Value, sent: &Value) -> Option<ReplyBody> {
    let output = reply.get("output").filter(|output| output.is_array())?;
    let of_type = |kind: &'static str| items(output).filter(move |item| item["type"] == kind);
    // Commentary is what the model says before its final answer.
    let has_answer = of_type("message").any(|message| message["phase"] != "commentary");
    let messages = || of_type("message").filter(|message| !has_answer || message["phase"] != "commentary");
    let joined = |kind: &str, field: &str| -> String {
        let parts = messages().flat_map(|message| items(&message["content"])).filter(|part| part["type"] == kind);
        parts.filter_map(|part| part[field].as_str()).collect()
    };
    let (text, refusal) = (joined("output_text", "text"), joined("refusal", "refusal"));
    let tool_calls: Vec<_> = of_type("function_call").map(tool_call).collect();

    let usage = &reply["usage"];
    let output_tokens = usage["output_tokens"].as_u64();
    let is_at_limit = output_tokens.zip(sent["max_output_tokens"].as_u64()).is_some_and(|(used, limit)| used >= limit);
    let finish_reason = match reply["status"].as_str()? {
        // llama.cpp reports a reply as completed even when it hit the token limit.
        "completed" if is_at_limit => "max_output_tokens",
        "completed" if tool_calls.is_empty() => "stop",
        "completed" => "tool_calls",
        "incomplete" => reply["incomplete_details"]["reason"].as_str().unwrap_or("incomplete"),
        _ => return None,
    };
    Some(ReplyBody {
        finish: if refusal.is_empty() { Finish::of(Some(finish_reason)) } else { Finish::Refused },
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
