//! Converts a rendered prompt to the messages that a model is sent.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use specprobe_types::{Attachment, Message, ToolCall};

use super::js;
use crate::{native, yaml};

#[derive(Default)]
pub(super) struct Chat {
    pub messages: Vec<Message>,
    /// Images attached to the user's last message.
    pub pictures: Vec<Attachment>,
}

impl Chat {
    pub fn of_text(text: String) -> Self {
        Self { messages: vec![Message::User(text)], pictures: Vec::new() }
    }

    /// Parses a rendered prompt, in which the names of `files` stand for those images. The error names the feature that
    /// specprobe's requests do not support.
    pub fn read(rendered: &str, files: &[Attachment]) -> Result<Self, String> {
        let written = match js::trim(rendered) {
            text if text.starts_with("- role:") => Some(yaml::from_str(Path::new(""), rendered).map_err(|_| "YAML")?),
            text if text.starts_with('[') => js::parse(text),
            _ => None,
        };
        let is_chat = |list: &&Vec<Value>| !list.is_empty() && list.iter().all(|item| item["role"].is_string());
        let chat = match written.as_ref().and_then(Value::as_array).filter(is_chat) {
            Some(list) => Self::of_messages(list, files)?,
            None => Self::of_text(rendered.into()),
        };
        let as_text = files.iter().find(|file| chat.messages.iter().any(|said| said.text().contains(&file.name)));
        as_text.map_or(Ok(chat), |file| Err(file.name.clone()))
    }

    fn of_messages(list: &[Value], files: &[Attachment]) -> Result<Self, String> {
        let (mut chat, last) = (Self::default(), list.iter().rposition(|said| said["role"] == "user"));
        for (position, written) in list.iter().enumerate() {
            let mut texts = Vec::new();
            match &written["content"] {
                _ if written.get("parts").is_some() => return Err("parts".into()),
                Value::Object(_) => return Err("content".into()),
                Value::Array(parts) => {
                    for part in parts {
                        let picture = || picture(part, files).filter(|_| Some(position) == last);
                        match part["text"].as_str() {
                            Some(text) => texts.push(text.into()),
                            None => chat.pictures.push(picture().ok_or_else(|| js::text(&part["type"]))?),
                        }
                    }
                }
                content => texts.push(js::text(content)),
            }
            chat.messages.push(message(written, texts.join("\n"))?);
        }
        Ok(chat)
    }
}

/// Reads an image part in OpenAI's or Anthropic's format, if it embeds its data or names one of `files`.
fn picture(part: &Value, files: &[Attachment]) -> Option<Attachment> {
    let data =
        [&part["image_url"]["url"], &part["image_url"], &part["source"]["data"]].into_iter().find_map(Value::as_str)?;
    if let Some(file) = files.iter().find(|file| data.ends_with(&file.name)) {
        return Some(file.clone());
    }
    let bytes = BASE64_STANDARD.decode(data.split_once(";base64,").map_or(data, |(_, encoded)| encoded)).ok()?;
    native::attachment_of("picture", Path::new(""), bytes)
}

fn message(written: &Value, text: String) -> Result<Message, String> {
    let call = |call: &Value| {
        let [id, name, arguments] =
            [&call["id"], &call["function"]["name"], &call["function"]["arguments"]].map(js::text);
        ToolCall { id, name, arguments }
    };
    match written["role"].as_str().unwrap_or_default() {
        "system" | "developer" => Ok(Message::System(text)),
        "user" => Ok(Message::User(text)),
        "assistant" => Ok(Message::Assistant {
            text,
            tool_calls: written["tool_calls"].as_array().into_iter().flatten().map(call).collect(),
        }),
        "tool" => Ok(Message::ToolResult { call_id: js::text(&written["tool_call_id"]), text }),
        role => Err(format!("role: {role}")),
    }
}
