//! The agent's tools: their definitions for the model, and the parsing of its calls.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_models::Tool;
use specprobe_types::ToolCall;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tool", rename_all = "snake_case")]
pub enum Action {
    ListFiles {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        path: Option<String>,
    },
    ReadFile {
        path: String,
    },
    SearchFiles {
        pattern: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        path: Option<String>,
    },
    ReplaceText {
        path: String,
        old: String,
        new: String,
    },
    WriteFile {
        path: String,
        content: String,
    },
    RunTests {},
}

pub const NAMES: [&str; 6] = ["list_files", "read_file", "search_files", "replace_text", "write_file", "run_tests"];

pub fn definitions() -> Vec<Tool> {
    let path = json!({"type": "string", "description": "Relative to the repository's root"});
    let content = json!({"type": "string", "description": "The whole new text of the file"});
    let pattern = json!({"type": "string", "description": "A regular expression, matched against each line"});
    let old = json!({"type": "string", "description": "The exact passage, which must occur once in the file"});
    let new = json!({"type": "string", "description": "What takes its place"});
    let tools = [
        ("List the repository's files, or those in one folder.", json!({"path": path}), &[][..]),
        ("Read a text file.", json!({"path": path}), &["path"]),
        (
            "Find the lines that match, in every text file or below one path.",
            json!({"pattern": pattern, "path": path}),
            &["pattern"],
        ),
        ("Replace one passage of a file.", json!({"path": path, "old": old, "new": new}), &["path", "old", "new"]),
        ("Create a file, or replace all of its text.", json!({"path": path, "content": content}), &["path", "content"]),
        ("Run the tests on the files as they now stand.", json!({}), &[]),
    ];
    let tool = |(name, (description, properties, required)): (&str, (&str, Value, &[&str]))| Tool {
        name: name.into(),
        description: description.into(),
        parameters: json!({"type": "object", "properties": properties, "required": required}),
    };
    NAMES.into_iter().zip(tools).map(tool).collect()
}

impl Action {
    /// Parses a tool call, or returns the reason for refusing it.
    pub fn from_call(call: &ToolCall) -> Result<Self, UiText> {
        if !NAMES.contains(&call.name.as_str()) {
            return Err(tr!(refusal_unknown_tool, tools = NAMES.join(", ")));
        }
        let arguments = if call.arguments.trim().is_empty() { "null" } else { &call.arguments };
        let invalid =
            |error: serde_json::Error| tr!(refusal_invalid_arguments, cause = format!("{:.200}", error.to_string()));
        let arguments: Option<serde_json::Map<_, _>> = serde_json::from_str(arguments).map_err(invalid)?;
        let mut arguments = arguments.unwrap_or_default();
        arguments.insert("tool".into(), call.name.clone().into());
        serde_json::from_value(arguments.into()).map_err(invalid)
    }

    pub fn to_call(&self, id: String) -> ToolCall {
        let mut arguments = json!(self);
        let name = arguments.as_object_mut().and_then(|fields| fields.remove("tool")).unwrap_or_default();
        ToolCall { id, name: name.as_str().unwrap_or_default().into(), arguments: arguments.to_string() }
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::ListFiles { path } | Self::SearchFiles { path, .. } => path.as_deref(),
            Self::ReadFile { path } | Self::ReplaceText { path, .. } | Self::WriteFile { path, .. } => Some(path),
            Self::RunTests {} => None,
        }
    }
}
