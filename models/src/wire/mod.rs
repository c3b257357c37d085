//! The three wire formats.

mod chat_completions;
mod echo;
mod format;
mod messages;
mod payload;
mod responses;

pub(crate) use chat_completions::plain_message as chat_message;
pub use echo::Echo;
pub use format::Format;
pub(crate) use payload::{Assembler, Outgoing, Structure};
use serde_json::Value;
use specprobe_types::reply::ReplyBody;

impl Format {
    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::ChatCompletions => "/chat/completions",
            Self::Responses => "/responses",
            Self::Messages => "/messages",
        }
    }

    pub(crate) fn write(self, outgoing: &Outgoing) -> Value {
        match self {
            Self::ChatCompletions => chat_completions::write(outgoing),
            Self::Responses => responses::write(outgoing),
            Self::Messages => messages::write(outgoing),
        }
    }

    /// Translates one of the user's extra fields to this format's name and shape.
    pub(crate) fn extra_field(self, name: &str, value: Value) -> (&str, Value) {
        if self == Self::Responses { responses::translate_field(name, value) } else { (name, value) }
    }

    pub(crate) fn assembler(self) -> Box<dyn Assembler> {
        match self {
            Self::ChatCompletions => Box::<chat_completions::Stream>::default(),
            Self::Responses => Box::<responses::Stream>::default(),
            Self::Messages => Box::<messages::Stream>::default(),
        }
    }

    /// Parses the reply to the request body `sent`. Returns `None` if the reply is not in this format.
    pub(crate) fn read(self, reply: &Value, sent: &Value) -> Option<ReplyBody> {
        match self {
            Self::ChatCompletions => ReplyBody::of_chat_completions(reply),
            Self::Responses => ReplyBody::of_responses(reply, sent),
            Self::Messages => ReplyBody::of_messages(reply),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use specprobe_types::{Message, ToolCall};

    use super::*;
    use crate::{Finish, Request};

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
            takes_echoes: true,
        };
        format.write(&outgoing)[if format == Format::Responses { "input" } else { "messages" }].take()
    }

    #[test]
    fn tool_results_take_each_formats_shape() {
        let chat = after_two_tool_calls(Format::ChatCompletions);
        assert_eq!(chat[1]["tool_calls"][0]["function"], json!({"name": "read", "arguments": r#"{"n":1}"#}));
        assert_eq!(chat[3], json!({"role": "tool", "tool_call_id": "b", "content": "text"}));

        let items = after_two_tool_calls(Format::Responses);
        assert_eq!(
            items[1],
            json!({"type": "function_call", "call_id": "a", "name": "read", "arguments": r#"{"n":1}"#})
        );
        assert_eq!(items[4], json!({"type": "function_call_output", "call_id": "b", "output": "text"}));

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
        let read = Format::Messages
            .read(&json!({"content": content, "stop_reason": "end_turn", "usage": usage}), &Value::Null)
            .unwrap();
        assert_eq!((read.text.as_str(), read.reported.input_tokens), ("Hi", Some(321)));
    }

    #[test]
    fn missing_content_is_an_empty_reply_only_when_the_server_says_that_it_is_done() {
        let finish = |message, reason| {
            let reply = json!({"choices": [{"message": message, "finish_reason": reason}]});
            Format::ChatCompletions.read(&reply, &Value::Null).map(|read| read.finish)
        };
        assert_eq!(finish(json!({"content": null}), Some("stop")), Some(Finish::Complete));
        assert_eq!(finish(json!({"content": "Hi"}), None), Some(Finish::Complete));
        assert_eq!(finish(json!({"reasoning_content": "Hm"}), Some("length")), Some(Finish::CutOff));
        assert_eq!(finish(json!({"refusal": "No"}), Some("stop")), Some(Finish::Refused));
        assert_eq!(finish(json!({"content": null}), None), None);
    }
}
