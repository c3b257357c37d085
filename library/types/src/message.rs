//! One message of a conversation, in no server's format.

use serde::{Deserialize, Serialize};

/// Its serde form is stored in samples and in saved coding work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    System(String),
    User(String),
    Assistant {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<ToolCall>,
    },
    ToolResult {
        call_id: String,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// JSON as the model wrote it, so perhaps not valid.
    pub arguments: String,
}

impl Message {
    /// Makes an assistant's message that calls no tool.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant { text: text.into(), tool_calls: Vec::new() }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::System(text) | Self::User(text) | Self::Assistant { text, .. } | Self::ToolResult { text, .. } => {
                text
            }
        }
    }
}

/// Removes the reasoning that leads a reply. The opening tag may be missing, when a chat template supplied it.
pub fn without_reasoning(text: &str) -> &str {
    const TAGS: [(&str, &str); 3] =
        [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<reasoning>", "</reasoning>")];
    let mut rest = text;
    while let Some((_, close)) = TAGS.iter().find(|(open, _)| rest.trim_start().starts_with(open)) {
        rest = rest.split_once(close).map_or("", |(_, answer)| answer.trim_start());
    }
    let (open, close) = TAGS[0];
    match rest.split_once(close) {
        Some((reasoning, answer)) if rest.len() == text.len() && !reasoning.contains(open) => answer.trim_start(),
        _ => rest,
    }
}
