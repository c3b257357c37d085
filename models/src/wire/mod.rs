//! The two wire formats.

mod chat_completions;
mod messages;

use serde_json::Value;
use specprobe_library::record::Call;

use crate::{Finish, Price, Reply, Request, ToolCall};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// OpenAI's, which most servers follow.
    ChatCompletions,
    /// Anthropic's.
    Messages,
}

/// How a server is asked for JSON, from the strictest way down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Structure {
    Schema,
    Object,
    /// By the prompt alone.
    Prose,
}

pub(crate) struct Outgoing<'a> {
    pub request: &'a Request,
    pub model: &'a str,
    pub system: Option<&'a str>,
    pub max_tokens: Option<u32>,
    pub has_new_limit_name: bool,
    pub structure: Structure,
}

pub(crate) struct Incoming {
    text: String,
    tool_calls: Vec<ToolCall>,
    finish: Finish,
    /// What the server says of the call.
    reported: Call,
}

impl Format {
    pub fn path(self) -> &'static str {
        match self {
            Self::ChatCompletions => "/chat/completions",
            Self::Messages => "/messages",
        }
    }

    pub fn write(self, outgoing: &Outgoing) -> Value {
        match self {
            Self::ChatCompletions => chat_completions::write(outgoing),
            Self::Messages => messages::write(outgoing),
        }
    }

    /// Nothing, unless `reply` is in this format.
    pub fn read(self, reply: &Value) -> Option<Incoming> {
        let mut incoming = match self {
            Self::ChatCompletions => chat_completions::read(reply)?,
            Self::Messages => messages::read(reply)?,
        };
        incoming.reported.served_model = string(&reply["model"]);
        incoming.reported.response_id = string(&reply["id"]);
        incoming.reported.system_fingerprint = string(&reply["system_fingerprint"]);
        Some(incoming)
    }
}

impl Incoming {
    /// Adds what the server reported to what is known of the call.
    pub fn into_reply(self, call: &mut Call, price: Option<Price>) -> Reply {
        let Call { provider, requested_model, started, seconds, retries, parameters, .. } = std::mem::take(call);
        let usage = self.reported.input_tokens.zip(self.reported.output_tokens);
        let cost = price.zip(usage).map(|(price, (input, output))| price.of(input, output));
        *call = Call { provider, requested_model, started, seconds, retries, parameters, cost, ..self.reported };
        Reply { text: self.text, tool_calls: self.tool_calls, finish: self.finish, call: call.clone() }
    }
}

fn string(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(Into::into)
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The text of a list of typed blocks, without its reasoning.
fn text_of_blocks(blocks: &Value) -> String {
    items(blocks).filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str()).collect()
}

/// Servers borrow each other's words. One that is not known to mean a whole reply never counts as one.
fn finish(reason: Option<&str>) -> Finish {
    match reason.map(str::to_lowercase).as_deref() {
        None | Some("stop" | "end_turn" | "stop_sequence" | "eos" | "eos_token") => Finish::Complete,
        Some("tool_calls" | "tool_use" | "function_call") => Finish::Complete,
        Some("length" | "max_tokens" | "model_length" | "model_context_window_exceeded") => Finish::CutOff,
        Some("content_filter" | "refusal" | "safety" | "recitation" | "prohibited_content") => Finish::Refused,
        Some(_) => Finish::Aborted,
    }
}
