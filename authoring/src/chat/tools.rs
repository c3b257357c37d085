//! The tools with which a model updates its spec and submits its work.

use serde::Deserialize;
use serde_json::{Value, json};
use specprobe_models::Tool;
use specprobe_types::{Message, TaskStatus, ToolCall};

use crate::task::TaskChange;

/// What a tool call asks for.
pub enum Action {
    ChangeTask { id: String, change: TaskChange },
    Deliver(String),
    Recall(usize),
}

#[derive(Deserialize)]
#[serde(tag = "name", content = "arguments", rename_all = "snake_case")]
enum Call {
    MoveTask { id: String, state: String, result: Option<String> },
    ReportBlock { id: String, reason: String },
    RecordLesson { id: String, lesson: String },
    SubmitDeliverable { text: String },
    ReadTurn { turn: usize },
}

impl Action {
    /// Parses a tool call. The error goes to the model, so it is always in English.
    pub fn of(call: &ToolCall) -> Result<Self, String> {
        let arguments: Value = serde_json::from_str(&call.arguments).map_err(|cause| cause.to_string())?;
        let call = serde_json::from_value(json!({"name": call.name, "arguments": arguments}));
        let (id, change) = match call.map_err(|cause| cause.to_string())? {
            Call::SubmitDeliverable { text } if text.trim().is_empty() => return Err("`text` is empty".into()),
            Call::SubmitDeliverable { text } => return Ok(Self::Deliver(text)),
            Call::ReadTurn { turn } => return Ok(Self::Recall(turn)),
            Call::RecordLesson { id, lesson } => (id, Ok(TaskChange::learning(&[lesson]))),
            Call::ReportBlock { id, reason } => (id, TaskChange::new(TaskStatus::Blocked, Some(&reason), &[])),
            Call::MoveTask { id, state, result } => {
                let state = state.parse().ok().filter(|state| *state != TaskStatus::Blocked);
                let state = state.ok_or("`state` is pending, in_progress or done; report a block with report_block")?;
                (id, TaskChange::new(state, None, &[]).map(|change| change.with_result(result.as_deref())))
            }
        };
        Ok(Self::ChangeTask { id, change: change.map_err(|error| error.message().in_english())? })
    }
}

/// Returns the last deliverable that a message submits.
pub fn deliverable_in(message: &Message) -> Option<String> {
    message.tool_calls().iter().rev().find_map(|call| match Action::of(call) {
        Ok(Action::Deliver(text)) => Some(text),
        _ => None,
    })
}

pub(super) fn offered(has_tasks: bool) -> Vec<Tool> {
    let tool = |name: &str, description: &str, required: &[&str], properties: Value| Tool {
        name: name.into(),
        description: description.into(),
        parameters: json!({"type": "object", "properties": properties, "required": required}),
    };
    let text = |description: &str| json!({"type": "string", "description": description});
    let id = text("The task's id");
    let for_tasks = [
        tool(
            "move_task",
            "Start a task, note what it has produced so far, finish it, or put it back.",
            &["id", "state"],
            json!({
                "id": id,
                "state": {"type": "string", "enum": ["pending", "in_progress", "done"]},
                "result": text("What it produced, in one line, with the figures and dates that later tasks need"),
            }),
        ),
        tool(
            "report_block",
            "Mark a task as blocked, when something that it needs is missing or fails.",
            &["id", "reason"],
            json!({"id": id, "reason": text("What is missing, and what would lift the block")}),
        ),
        tool(
            "record_lesson",
            "Record what was tried and did not work, so that it is not tried again.",
            &["id", "lesson"],
            json!({"id": id, "lesson": text("One line")}),
        ),
    ];
    let always = [
        tool(
            "submit_deliverable",
            "Hand in the spec's final output. It is checked against the acceptance criteria and shown to the user.",
            &["text"],
            json!({"text": text("The whole deliverable, with no remarks around it")}),
        ),
        tool(
            "read_turn",
            "Read an earlier turn in full, when the summary lacks the exact words or data.",
            &["turn"],
            json!({"turn": {"type": "integer", "description": "Counted from 1"}}),
        ),
    ];
    for_tasks.into_iter().filter(|_| has_tasks).chain(always).collect()
}
