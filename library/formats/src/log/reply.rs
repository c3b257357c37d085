//! Parses the reply of a model or an application in any API's format, without mistaking the model's own JSON for one.

use serde_json::Value;
use specprobe_messages::UiText;
use specprobe_types::reply::{Finish, ReplyBody, error_within, is_error, items, string, words_of};
use specprobe_types::{Message, Usage};

use super::json::{count, embedded, first};
use crate::transcript;

#[derive(Default)]
pub(super) struct Reply {
    /// The model's messages, with any tool results. It is empty for a failed call.
    pub messages: Vec<Message>,
    pub finish: Finish,
    pub error: Option<String>,
    pub usage: Usage,
    /// Whether the reply's format records tool calls.
    pub records_tools: bool,
}

impl Reply {
    pub fn of_text(text: String) -> Self {
        Self { messages: vec![Message::assistant(text)], ..Self::default() }
    }

    /// Reads an API's reply, or the entry of a batch that holds one.
    pub fn of_api(value: &Value) -> Option<Self> {
        let status = count(first(value, &["status_code", "statusCode", "status"]));
        let failure = status.filter(|status| *status >= 400);
        let kind = |key: &str| value[key].as_str().unwrap_or_default();
        let choice = &value["choices"][0];
        if value.get("body").is_some() && value.get("status_code").is_some() {
            return Self::of_http(&embedded(&value["body"]), failure);
        } else if value.get("request_id").is_some()
            && value.get("usage").is_some()
            && choice.is_null()
            && let Some(reply) = Self::of_dashscope(value, failure)
        {
            return Some(reply);
        }
        let body = match (kind("object"), kind("type")) {
            (_, "succeeded") => return Self::of_api(&value["message"]),
            (_, "errored") if value["error"].is_object() => return Self::of_failure(&value["error"]),
            ("text_completion", _) => {
                let finish = Finish::of(choice["finish_reason"].as_str());
                return Some(Self {
                    finish,
                    usage: usage(&value["usage"]),
                    ..Self::of_text(choice["text"].as_str()?.into())
                });
            }
            ("response", _) => ReplyBody::of_responses(value, &Value::Null),
            (_, "message") if value.get("stop_reason").is_some() => ReplyBody::of_messages(value),
            ("chat.completion", _) => ReplyBody::of_chat_completions(value),
            _ if choice["message"].get("content").is_some() || choice["message"]["role"] == "assistant" => {
                ReplyBody::of_chat_completions(value)
            }
            _ => return None,
        };
        let unfinished = || string(&value["status"]).map(Self::failed);
        match body {
            Some(body) => Some(Self { error: Self::of_failure(value).and_then(|reply| reply.error), ..body.into() }),
            None => Self::of_failure(value).or_else(unfinished),
        }
    }

    /// Reads the error that a server sent instead of a reply.
    pub fn of_failure(value: &Value) -> Option<Self> {
        match value["type"].as_str() {
            Some(state @ ("canceled" | "expired")) => Some(Self::failed(state.into())),
            _ => (is_error(value) && value["error"] != "").then(|| Self::failed(words_of(error_within(value)))),
        }
    }

    /// Reads the model's message, with or without a finish reason, or a list of its messages and tool calls.
    pub fn of_messages(value: &Value) -> Result<Option<Self>, UiText> {
        let last = value.as_array().and_then(|items| items.last()).unwrap_or(value);
        let message = last.get("message").filter(|message| message.is_object()).unwrap_or(last);
        if !transcript::is_message(message) {
            return Ok(None);
        }
        // If several items each have a finish reason, they are alternative choices, and the first is the reply.
        let choice =
            value.get(0).filter(|first| first.get("finish_reason").is_some() && last.get("finish_reason").is_some());
        let choice = choice.filter(|_| items(value).all(|item| item["finish_reason"] == "stop"));
        let mut messages = transcript::messages(choice.unwrap_or(value))?;
        let task = messages.iter().rposition(|message| matches!(message, Message::User(_) | Message::System(_)));
        messages.drain(..task.map_or(0, |task| task + 1));
        let reason =
            [last, &message["response_metadata"]].map(|holder| first(holder, &["finish_reason", "done_reason"]));
        let finish = match message["status"].as_str() {
            _ if string(&message["refusal"]).is_some() => Finish::Refused,
            _ if items(&message["content"]).any(|part| part["type"] == "refusal") => Finish::Refused,
            Some("incomplete") => Finish::CutOff,
            _ => Finish::of(reason.iter().find_map(|reason| reason.as_str())),
        };
        Ok((!messages.is_empty()).then(|| Self { messages, finish, records_tools: true, ..Self::default() }))
    }

    /// Reads a reply in any of the forms above.
    pub fn of_any(value: &Value) -> Result<Option<Self>, UiText> {
        Self::of_api(value).map_or_else(|| Self::of_messages(value), |reply| Ok(Some(reply)))
    }

    pub fn text(&self) -> &str {
        self.messages.last().filter(|last| matches!(last, Message::Assistant { .. })).map_or("", Message::text)
    }

    fn failed(error: String) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    fn of_http(body: &Value, failure: Option<u64>) -> Option<Self> {
        let Some(status) = failure else { return Self::of_api(body).or_else(|| Self::of_failure(body)) };
        Some(Self::failed(format!("HTTP {status}: {}", words_of(error_within(body)))))
    }

    fn of_dashscope(value: &Value, failure: Option<u64>) -> Option<Self> {
        if failure.is_some() {
            return Self::of_http(value, failure);
        }
        let output = &value["output"];
        let reply = match output["text"].as_str().filter(|_| output.get("finish_reason").is_some()) {
            Some(text) => Self { finish: Finish::of(output["finish_reason"].as_str()), ..Self::of_text(text.into()) },
            None => Self::of_messages(&output["choices"][0]).ok()??,
        };
        Some(Self { usage: usage(&value["usage"]), ..reply })
    }
}

impl From<ReplyBody> for Reply {
    fn from(ReplyBody { text, tool_calls, finish, reported }: ReplyBody) -> Self {
        let usage =
            Usage { input_tokens: reported.input_tokens, output_tokens: reported.output_tokens, ..Usage::default() };
        Self {
            messages: vec![Message::Assistant { text, tool_calls }],
            finish,
            error: None,
            usage,
            records_tools: true,
        }
    }
}

/// Reads token counts under any of their common names.
pub(super) fn usage(counts: &Value) -> Usage {
    Usage {
        input_tokens: count(first(counts, &["input_tokens", "prompt_tokens", "input"])),
        output_tokens: count(first(counts, &["output_tokens", "completion_tokens", "output"])),
        ..Usage::default()
    }
}
