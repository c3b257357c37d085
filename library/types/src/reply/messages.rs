//! Parses replies from Anthropic's Messages API.

use serde_json::Value;

use super::body::ReplyBody;
use super::finish::Finish;
use super::parts::{items, positive, string, text_of_blocks, tool_call};
use crate::message::ToolCall;
use crate::record::Call;

pub(super) fn read(reply: &Value) -> Option<ReplyBody> {
    let content = reply.get("content").filter(|content| content.is_array())?;
    let streamed_call = |block: &Value| match string(&block["partial_json"]) {
        Some(arguments) => ToolCall { arguments, ..tool_call(block) },
        None => tool_call(block),
    };
    let usage = &reply["usage"];
    let (cached_tokens, cache_write_tokens) =
        (positive(&usage["cache_read_input_tokens"]), positive(&usage["cache_creation_input_tokens"]));
    // The reported input count excludes tokens read from or written to the cache.
    let with_cache = |fresh| cached_tokens.into_iter().chain(cache_write_tokens).fold(fresh, u64::saturating_add);
    let finish_reason = string(&reply["stop_reason"]);
    Some(ReplyBody {
        text: text_of_blocks(content),
        tool_calls: items(content).filter(|block| block["type"] == "tool_use").map(streamed_call).collect(),
        finish: Finish::of(finish_reason.as_deref()),
        reported: Call {
            finish_reason: finish_reason.map(Into::into),
            input_tokens: usage["input_tokens"].as_u64().map(with_cache),
            output_tokens: usage["output_tokens"].as_u64(),
            cached_tokens,
            cache_write_tokens,
            thinking_tokens: positive(&usage["output_tokens_details"]["thinking_tokens"]),
            ..Call::default()
        },
    })
}
