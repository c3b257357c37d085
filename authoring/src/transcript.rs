//! Chat logs, as OpenAI's and Anthropic's APIs and the agents built on them write them.

use std::path::Path;

use serde_json::Value;
use specprobe_formats::file::{self, Encoding};
use specprobe_types::text::{self, MIB};
use specprobe_types::{Problem, without_reasoning};

const LIMIT: u64 = 64 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    System,
    User,
    Assistant,
    Tool,
}

#[derive(Clone, Debug)]
pub struct Message {
    /// Its place in the log, counted from 1.
    pub number: usize,
    pub speaker: Speaker,
    /// Without reasoning, pictures or the arguments of tool calls.
    pub text: String,
    pub calls_tools: bool,
}

/// A list of messages, an object that holds one, or JSON Lines of either.
pub fn read(path: &Path, encoding: Encoding) -> Result<Vec<Message>, Problem> {
    let text = file::read(path, encoding, LIMIT)?;
    let help = "a transcript is JSON or JSON Lines of messages, each with a `role` and `content`";
    let mut log = Log::default();
    for value in serde_json::Deserializer::from_str(&text).into_iter() {
        let value = value.map_err(|error| Problem::new(path, format!("is not valid JSON: {error}")).help(help))?;
        log.add(&value).map_err(|why| Problem::new(path, why).help(help))?;
    }
    if log.count == 0 { Err(Problem::new(path, "holds no messages").help(help)) } else { Ok(log.messages) }
}

#[derive(Default)]
struct Log {
    messages: Vec<Message>,
    count: usize,
    conversations: usize,
}

impl Log {
    fn add(&mut self, value: &Value) -> Result<(), String> {
        if let Some(items) = value.as_array() {
            return items.iter().try_for_each(|item| self.add(item));
        }
        if let Some(role) = value["role"].as_str() {
            return self.add_message(role, value);
        }
        if let Some(messages) = ["messages", "input"].iter().map(|key| &value[key]).find(|found| found.is_array()) {
            self.conversations += 1;
            if self.conversations > 1 {
                return Err("holds several conversations; give one at a time".into());
            }
            for key in ["system", "instructions"] {
                self.push(Speaker::System, text_of(&value[key]), false);
            }
            return self.add(messages);
        }
        if value["type"] == "function_call" || value["type"] == "function_call_output" {
            self.count += 1;
            self.push(Speaker::Tool, text_of(&value["output"]), value["type"] == "function_call");
            return Ok(());
        }
        // An agent's log wraps each message in a record, among records of other kinds.
        let wrapped = [&value["message"], &value["payload"], &value["choices"][0], &value["output"]];
        wrapped.into_iter().find(|inner| inner.is_object() || inner.is_array()).map_or(Ok(()), |inner| self.add(inner))
    }

    fn add_message(&mut self, role: &str, message: &Value) -> Result<(), String> {
        self.count += 1;
        let speaker = match text::fold(role).trim() {
            "system" | "developer" => Speaker::System,
            "user" | "human" => Speaker::User,
            "assistant" | "ai" | "model" => Speaker::Assistant,
            "tool" | "function" => Speaker::Tool,
            _ => return Err(format!("message {} has the unknown role `{role}`", self.count)),
        };
        let blocks = message["content"].as_array().map_or(&[][..], Vec::as_slice);
        for result in blocks.iter().filter(|block| block["type"] == "tool_result") {
            self.push(Speaker::Tool, text_of(&result["content"]), false);
        }
        let calls_tools = !message["tool_calls"][0].is_null() || blocks.iter().any(|block| block["type"] == "tool_use");
        let text = text_of(if message["content"].is_null() { &message["refusal"] } else { &message["content"] });
        self.push(
            speaker,
            if speaker == Speaker::Assistant { without_reasoning(&text).into() } else { text },
            calls_tools,
        );
        Ok(())
    }

    fn push(&mut self, speaker: Speaker, text: String, calls_tools: bool) {
        if !text.trim().is_empty() {
            self.messages.push(Message { number: self.count, speaker, text, calls_tools });
        } else if let Some(last) = self.messages.last_mut().filter(|last| last.speaker == Speaker::Assistant) {
            // Some logs give a turn's words and its tool call a record each.
            last.calls_tools |= calls_tools;
        }
    }
}

fn text_of(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            let texts = blocks
                .iter()
                .filter_map(|block| block.as_str().or(block["text"].as_str()).or(block["refusal"].as_str()));
            texts.collect::<Vec<_>>().join("\n\n")
        }
        other => other["text"].as_str().map_or_else(|| other.to_string(), Into::into),
    }
}
