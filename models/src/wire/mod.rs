//! The two wire formats.

mod chat_completions;
mod messages;

use serde_json::Value;
use specprobe_types::record::Call;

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
    /// Whether each earlier tool call must bear a thought signature, as at Gemini.
    pub wants_signatures: bool,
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

/// A word that is not known to mean a whole reply never counts as one.
fn finish(reason: Option<&str>) -> Finish {
    reason.map_or(Finish::Complete, |reason| Finish::named(reason).unwrap_or(Finish::Aborted))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Message;

    fn after_two_tool_calls(format: Format) -> Value {
        let call =
            |id: &str, arguments: &str| ToolCall { id: id.into(), name: "read".into(), arguments: arguments.into() };
        let result = |id: &str| Message::ToolResult { call_id: id.into(), text: "text".into() };
        let said =
            Message::Assistant { text: String::new(), tool_calls: vec![call("a", r#"{"n":1}"#), call("b", "{broken")] };
        let request = Request {
            messages: vec![Message::User("Go".into()), said, result("a"), result("b")],
            ..Request::default()
        };
        let structure = Structure::Prose;
        let outgoing = Outgoing {
            request: &request,
            model: "m",
            system: None,
            max_tokens: None,
            has_new_limit_name: false,
            structure,
            wants_signatures: false,
        };
        format.write(&outgoing)["messages"].take()
    }

    #[test]
    fn tool_results_take_each_formats_shape() {
        let chat = after_two_tool_calls(Format::ChatCompletions);
        assert_eq!(chat[1]["tool_calls"][0]["function"], json!({"name": "read", "arguments": r#"{"n":1}"#}));
        assert_eq!(chat[3], json!({"role": "tool", "tool_call_id": "b", "content": "text"}));

        let messages = after_two_tool_calls(Format::Messages);
        let used = |id, input| json!({"type": "tool_use", "id": id, "name": "read", "input": input});
        let result = |id| json!({"type": "tool_result", "tool_use_id": id, "content": "text"});
        assert_eq!(messages[1]["content"], json!([used("a", json!({"n": 1})), used("b", json!({}))]));
        assert_eq!(messages[2], json!({"role": "user", "content": [result("a"), result("b")]}));
    }

    #[test]
    fn reasoning_is_not_text_and_cached_input_counts() {
        let content = json!([{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Hi"}]);
        let usage = json!({"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300});
        let read =
            Format::Messages.read(&json!({"content": content, "stop_reason": "end_turn", "usage": usage})).unwrap();
        assert_eq!((read.text.as_str(), read.reported.input_tokens), ("Hi", Some(321)));
    }

    #[test]
    fn missing_content_is_an_empty_reply_only_when_the_server_says_that_it_is_done() {
        let finish = |message, reason| {
            let reply = json!({"choices": [{"message": message, "finish_reason": reason}]});
            Format::ChatCompletions.read(&reply).map(|read| read.finish)
        };
        assert_eq!(finish(json!({"content": null}), Some("stop")), Some(Finish::Complete));
        assert_eq!(finish(json!({"content": "Hi"}), None), Some(Finish::Complete));
        assert_eq!(finish(json!({"reasoning_content": "Hm"}), Some("length")), Some(Finish::CutOff));
        assert_eq!(finish(json!({"refusal": "No"}), Some("stop")), Some(Finish::Refused));
        assert_eq!(finish(json!({"content": null}), None), None);
    }
}
