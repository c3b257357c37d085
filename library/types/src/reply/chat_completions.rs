//! Parses replies from OpenAI's Chat Completions API.

use serde_json::Value;

use super::body::ReplyBody;
use super::finish::Finish;
use super::parts::{items, positive, string, text_of_blocks, tool_call};
use crate::message::ToolCall;
use crate::record::Call;

pub(super) fn read(reply: &Value) -> Option<ReplyBody> {
    let choice = reply["choices"].get(0)?;
    let (message, finish_reason) = (&choice["message"], string(&choice["finish_reason"]));
    let refusal = string(&message["refusal"]);
    let finish = if refusal.is_some() { Finish::Refused } else { Finish::of(finish_reason.as_deref()) };
    let tool_calls: Vec<_> = items(&message["tool_calls"]).enumerate().map(numbered_call).collect();
    let text = match &message["content"] {
        Value::String(text) => text.clone(),
        blocks @ Value::Array(_) => text_of_blocks(blocks),
        // With no content and no finish reason, nothing shows that the empty reply was intended.
        _ if finish == Finish::Complete && tool_calls.is_empty() && (finish_reason.is_none() || message.is_null()) => {
            return None;
        }
        _ => refusal.unwrap_or_default(),
    };
    Some(ReplyBody {
        text,
        tool_calls,
        finish,
        reported: Call { finish_reason: finish_reason.map(Into::into), ..usage(&reply["usage"]) },
    })
}

fn usage(usage: &Value) -> Call {
    let (input_tokens, shown) = (usage["prompt_tokens"].as_u64(), usage["completion_tokens"].as_u64());
    // Gemini counts thinking tokens only in the total.
    let all_output =
        usage["total_tokens"].as_u64().zip(input_tokens).and_then(|(total, input)| total.checked_sub(input));
    let hidden = all_output.and_then(|all| all.checked_sub(shown.unwrap_or(0))).filter(|&tokens| tokens > 0);
    let input_details = &usage["prompt_tokens_details"];
    Call {
        input_tokens,
        output_tokens: shown.max(all_output),
        cached_tokens: positive(&input_details["cached_tokens"]).or(positive(&usage["prompt_cache_hit_tokens"])),
        cache_write_tokens: positive(&input_details["cache_write_tokens"]),
        thinking_tokens: positive(&usage["completion_tokens_details"]["reasoning_tokens"]).or(hidden),
        ..Call::default()
    }
}

fn numbered_call((position, call): (usize, &Value)) -> ToolCall {
    let call = tool_call(call);
    if call.id.is_empty() { ToolCall { id: format!("call_{position}"), ..call } } else { call }
}
