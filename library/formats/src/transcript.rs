//! Reads chat logs in the formats of OpenAI's and Anthropic's APIs and of the agents built on them.

use std::path::Path;

use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::reply::tool_call;
use specprobe_types::text::{self, MIB};
use specprobe_types::{Message, Problem, without_reasoning};

use crate::file::{self, Encoding};

pub const LIMIT: u64 = 64 * MIB;
/// The most messages, and the most tool calls, in one logged request or reply. Each result is matched to its call.
const MESSAGE_LIMIT: usize = 10_000;
/// The key under which `chat` numbers the turns of its own transcripts.
pub const TURN_KEY: &str = "chat_turn";

/// A message with text or a tool call. Reasoning and images are removed from its text.
#[derive(Clone, Debug)]
pub struct Logged {
    /// The message's 1-based position in the log.
    pub position: usize,
    /// The turn number, in a transcript that `chat` wrote.
    pub chat_turn: Option<usize>,
    pub message: Message,
}

/// Reads a list of messages, an object that holds one, or JSON Lines of either.
pub fn read(path: &Path, encoding: Encoding) -> Result<Vec<Logged>, Problem> {
    let text = file::read(path, encoding, LIMIT)?;
    let problem = |message: UiText| Problem::new(path, message).help(tr!(transcript_help));
    let mut log = Log::default();
    for value in serde_json::Deserializer::from_str(&text).into_iter() {
        let value = value.map_err(|cause| problem(tr!(transcript_invalid_json, cause = cause.to_string())))?;
        log.add(&value).map_err(problem)?;
    }
    for logged in &mut log.messages {
        if let Message::Assistant { text, .. } = &mut logged.message {
            *text = without_reasoning(text).into();
        }
    }
    log.messages.retain(|Logged { message, .. }| !message.text().trim().is_empty() || !message.tool_calls().is_empty());
    if log.count == 0 { Err(problem(tr!(transcript_empty))) } else { Ok(log.messages) }
}

/// Reads a list of messages, including those that only call tools.
pub(crate) fn messages(list: &Value) -> Result<Vec<Message>, UiText> {
    let mut log = Log::default();
    log.add(list)?;
    let calls: usize = log.messages.iter().map(|logged| logged.message.tool_calls().len()).sum();
    if log.messages.len().max(calls) > MESSAGE_LIMIT {
        return Err(tr!(log_too_many_messages, limit = MESSAGE_LIMIT));
    }
    Ok(log.messages.into_iter().map(|logged| logged.message).collect())
}

/// Returns whether a value is a message, or a tool call or result in a list of messages.
pub(crate) fn is_message(value: &Value) -> bool {
    role_of(value).is_some_and(|(role, _)| Role::named(role).is_some()) || is_tool_item(value)
}

enum Role {
    System,
    User,
    Assistant,
    Tool,
}

impl Role {
    fn named(name: &str) -> Option<Self> {
        Some(match text::fold(name).trim() {
            "system" | "developer" => Self::System,
            "user" | "human" => Self::User,
            "assistant" | "ai" | "model" | "gpt" => Self::Assistant,
            "tool" | "function" | "observation" => Self::Tool,
            _ => return None,
        })
    }
}

/// Returns a message's role and the object that holds its fields. ShareGPT and LangChain use other keys for the role.
fn role_of(value: &Value) -> Option<(&str, &Value)> {
    let fields = ["kwargs", "data"]
        .iter()
        .find_map(|key| value.get(key).filter(|inner| inner.get("content").is_some()))
        .unwrap_or(value);
    let typed =
        || fields["type"].as_str().filter(|kind| fields.get("content").is_some() && Role::named(kind).is_some());
    let shared = || fields["from"].as_str().filter(|_| fields.get("value").is_some());
    Some((fields["role"].as_str().or_else(typed).or_else(shared)?, fields))
}

fn is_tool_item(value: &Value) -> bool {
    value["type"] == "function_call" || value["type"] == "function_call_output"
}

#[derive(Default)]
struct Log {
    messages: Vec<Logged>,
    count: usize,
    conversations: usize,
    chat_turn: Option<usize>,
}

impl Log {
    fn add(&mut self, value: &Value) -> Result<(), UiText> {
        if let Some(items) = value.as_array() {
            return items.iter().try_for_each(|item| self.add(item));
        }
        if let Some((role, fields)) = role_of(value) {
            return self.add_message(role, fields);
        }
        if let Some(messages) = ["messages", "input"].iter().map(|key| &value[key]).find(|found| found.is_array()) {
            self.conversations += 1;
            if self.conversations > 1 {
                return Err(tr!(transcript_several_conversations));
            }
            for key in ["system", "instructions"] {
                self.push(Message::System(text_of(&value[key])));
            }
            return self.add(messages);
        }
        if is_tool_item(value) {
            self.count += 1;
            self.push(match value["type"] == "function_call" {
                true => Message::Assistant { text: String::new(), tool_calls: vec![tool_call(value)] },
                false => Message::ToolResult { call_id: text_of(&value["call_id"]), text: text_of(&value["output"]) },
            });
            return Ok(());
        }
        // An agent's log wraps each message in a record, among records of other kinds.
        let wrapped = [&value["message"], &value["payload"], &value["choices"][0], &value["output"]];
        wrapped.into_iter().find(|inner| inner.is_object() || inner.is_array()).map_or(Ok(()), |inner| self.add(inner))
    }

    fn add_message(&mut self, role: &str, message: &Value) -> Result<(), UiText> {
        self.count += 1;
        self.chat_turn = message[TURN_KEY].as_u64().map(|turn| turn as usize);
        let mut contents = ["content", "parts", "contents", "value", "refusal"].iter().map(|key| &message[key]);
        let content = contents.find(|content| !content.is_null()).unwrap_or(&Value::Null);
        let blocks = |kinds: [&'static str; 2]| {
            items(content).filter(move |block| kinds.iter().any(|kind| block["type"] == *kind))
        };
        let role = Role::named(role).ok_or_else(|| tr!(transcript_unknown_role, number = self.count, role))?;
        let mut has_results = false;
        for result in blocks(["tool_result", "tool_call_response"]) {
            let call_id = text_of(result.get("tool_use_id").unwrap_or(&result["id"]));
            self.push(Message::ToolResult {
                call_id,
                text: result_text(result.get("response").unwrap_or(&result["content"])),
            });
            has_results = true;
        }
        self.push(match role {
            Role::System => Message::System(text_of(content)),
            Role::User => Message::User(text_of(content)),
            Role::Assistant => {
                // Some logs list each call both here and in the content blocks, so use only one of them.
                let listed =
                    items(&message["tool_calls"]).chain(message.get("function_call").filter(|call| call.is_object()));
                let mut tool_calls: Vec<_> = listed.map(tool_call).collect();
                if tool_calls.is_empty() {
                    tool_calls.extend(blocks(["tool_use", "tool_call"]).map(tool_call));
                }
                Message::Assistant { text: text_of(content), tool_calls }
            }
            Role::Tool if has_results => return Ok(()),
            Role::Tool => {
                Message::ToolResult { call_id: text_of(&message["tool_call_id"]), text: result_text(content) }
            }
        });
        Ok(())
    }

    fn push(&mut self, message: Message) {
        let is_silent = message.text().trim().is_empty();
        match (message, self.messages.last_mut().map(|logged| &mut logged.message)) {
            // Some logs have separate records for a turn's text and its tool call.
            (Message::Assistant { tool_calls: more, .. }, Some(Message::Assistant { tool_calls, .. })) if is_silent => {
                tool_calls.extend(more)
            }
            (Message::System(_) | Message::User(_), _) if is_silent => {}
            (message, _) => self.messages.push(Logged { position: self.count, chat_turn: self.chat_turn, message }),
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten().filter(|item| !item.is_null())
}

/// Returns the text of a tool result. A list that is not made of typed blocks is the tool's own data, and stays JSON.
fn result_text(content: &Value) -> String {
    let is_data = content.is_array() && !items(content).all(|block| block["type"].is_string());
    if is_data { content.to_string() } else { text_of(content) }
}

pub(crate) fn text_of(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            let said = blocks.iter().filter(|block| block["type"] != "reasoning");
            let texts = said.filter_map(|block| {
                let content = block["content"].as_str().filter(|_| block["type"] == "text");
                block.as_str().or(block["text"].as_str()).or(block["refusal"].as_str()).or(content)
            });
            texts.collect::<Vec<_>>().join("\n\n")
        }
        other => other["text"].as_str().map_or_else(|| other.to_string(), Into::into),
    }
}
