use console::style;
use specprobe_app::specs::task::{TaskChange, TaskChangeError, TaskOutcome, TaskRequest};
use specprobe_app::{Error, Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::line;
use specprobe_types::TaskStatus;

use crate::context::Context;
use crate::terminal::{self, say};

/// Move a task to another state, in the spec's own file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe task review.yaml t1 done
  specprobe task review.yaml t2 blocked --reason \"May is missing\" \\
    --lesson \"The ERP export stops at April\"")]
pub struct Args {
    /// A spec file, or an id in the library
    spec: String,
    /// The task's id; tasks that give none are t1, t2 and so on
    id: String,
    /// pending, in_progress, done or blocked
    state: TaskStatus,
    /// Why the task is blocked
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: Option<String>,
    /// What was tried and did not work; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    lesson: Vec<String>,
}

pub fn run(Args { spec, id, state, reason, lesson }: Args, context: &Context) -> Result<Status> {
    let change = TaskChange::new(state, reason.as_deref(), &lesson).map_err(|error| match error {
        TaskChangeError::NoReason => Error::bad_input(error.message(), tr!(task_needs_reason_help)),
        TaskChangeError::NotBlocked => Error::bad_input(error.message(), tr!(task_reason_unwanted_help)),
    })?;
    let outcome = context.task(TaskRequest { spec, id, change })?;
    if context.json {
        terminal::json(&outcome)
    } else {
        print(outcome)
    }
    Ok(Status::Done)
}

fn print(TaskOutcome { id, name, from, status, done, tasks, next, next_name, .. }: TaskOutcome) {
    let to = style(status.name()).bold();
    say(format_args!("{} {}: {} → {to}", style(line(&id, 40)).bold(), line(&name, 80), from.name()));
    let progress = match next.filter(|next| *next != id).zip(next_name) {
        Some((id, name)) => tr!(task_progress_with_next, done, tasks, id = line(&id, 40), name = line(&name, 80)),
        None => tr!(task_progress, done, tasks),
    };
    say(style(progress).dim());
}
