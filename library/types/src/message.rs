//! A provider-neutral conversation message.

use serde::{Deserialize, Serialize};

/// One message of a conversation. Its serialized form is stored in samples and in saved coding work.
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
    /// The JSON as the model wrote it, which may be invalid.
    pub arguments: String,
}

impl ToolCall {
    /// Generates an id for a call that has none. Mistral requires exactly nine letters or digits.
    pub fn numbered_id(number: usize) -> String {
        format!("call{number:05}")
    }
}

impl Message {
    /// Creates an assistant message with no tool calls.
    pub fn assistant(text: impl Into<String>) -> Self {
        Self::Assistant { text: text.into(), tool_calls: Vec::new() }
    }

    pub fn tool_calls(&self) -> &[ToolCall] {
        if let Self::Assistant { tool_calls, .. } = self { tool_calls } else { &[] }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::System(text) | Self::User(text) | Self::Assistant { text, .. } | Self::ToolResult { text, .. } => {
                text
            }
        }
    }
}
