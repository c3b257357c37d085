//! What a model says and does in a chat, on the terminal and as JSON.

use console::style;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_app::chat::{ChatStep, TurnOutcome};
use specprobe_app::specs::task::TaskOutcome;
use specprobe_messages::tr;
use specprobe_report::RunJson;
use specprobe_types::TaskStatus;

use super::run::print_trial;
use crate::terminal::{line, plain, say, say_wrapped};

#[derive(Serialize)]
pub struct TurnJson<'a> {
    turn: usize,
    reply: String,
    complete: bool,
    tasks: Vec<&'a TaskOutcome>,
    /// The last deliverable, if the model submitted several.
    deliverable: Option<DeliverableJson<'a>>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Serialize)]
struct DeliverableJson<'a> {
    text: &'a str,
    passed: bool,
    check: RunJson<'a>,
}

impl<'a> TurnJson<'a> {
    pub fn new(TurnOutcome { number, steps, calls, is_incomplete }: &'a TurnOutcome) -> Self {
        let (mut said, mut tasks, mut deliverable) = (Vec::new(), Vec::new(), None);
        for step in steps {
            match step {
                ChatStep::Said(text) => said.push(text.as_str()),
                ChatStep::ChangedTask { task, .. } => tasks.push(&**task),
                ChatStep::Delivered { text, results, status } => {
                    let check = RunJson::new(&results.run, &results.trials);
                    deliverable = Some(DeliverableJson { text, passed: *status == Status::Done, check });
                }
            }
        }
        Self {
            turn: *number,
            reply: said.join("\n\n"),
            complete: !is_incomplete,
            tasks,
            deliverable,
            input_tokens: calls.iter().map(|call| call.input_tokens).sum(),
            output_tokens: calls.iter().map(|call| call.output_tokens).sum(),
        }
    }
}

pub fn print(step: &ChatStep) {
    match step {
        ChatStep::Said(text) => say(format_args!("{}\n", plain(text))),
        ChatStep::ChangedTask { task, lesson } => print_task(task, lesson.as_ref()),
        ChatStep::Delivered { text, results, .. } => {
            say(format_args!("{}\n{}\n", style(tr!(chat_heading_deliverable)).bold(), plain(text.trim_end())));
            say(style(tr!(chat_heading_check)).bold());
            print_trial(&results.trials[0]);
            say("");
        }
    }
}

fn print_task(TaskOutcome { id, name, status, reason, result, .. }: &TaskOutcome, lesson: Option<&String>) {
    let (id, name) = (line(id, 40), line(name, 80));
    let (text, note) = match status {
        _ if lesson.is_some() => (tr!(chat_task_learned, id, name), lesson),
        TaskStatus::Blocked => (tr!(chat_task_blocked, id, name), reason.as_ref()),
        TaskStatus::Done => (tr!(chat_task_done, id, name), result.as_ref()),
        TaskStatus::InProgress => (tr!(chat_task_started, id, name), result.as_ref()),
        TaskStatus::Pending => (tr!(chat_task_put_back, id, name), None),
    };
    let text = style(format!("• {text}{}", note.map_or(String::new(), |note| format!("\n  {}", line(note, 400)))));
    say_wrapped(if *status == TaskStatus::Blocked { text.yellow() } else { text.cyan() });
}
