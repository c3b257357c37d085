use anyhow::Result;
use console::style;
use serde_json::{Value, json};
use specprobe_app::Status;
use specprobe_authoring::task::{self, Change, ChangeError, Moved};
use specprobe_types::{Spec, TaskStatus};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, line, say};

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

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let change = Change::new(args.state, args.reason.as_deref(), &args.lesson).map_err(|error| match error {
        ChangeError::NoReason => Stop::bad_input(error, "say what is in the way with --reason"),
        ChangeError::NotBlocked => Stop::bad_input(error, "record what did not work with --lesson"),
    })?;
    let spec = context.spec(&args.spec)?;
    let moved = task::update(&context.loader, &spec, &args.id, &change)?;
    if context.json {
        terminal::json(&to_json(&spec, &moved));
        return Ok(Status::Done);
    }
    let Moved { from, task, tasks } = &moved;
    let (id, to) = (style(line(&task.id, 40)).bold(), style(task.status.name()).bold());
    say(format_args!("{id} {}: {} → {to}", line(&task.name, 80), from.name()));
    let next = task::next(tasks.iter()).filter(|next| next.id != task.id);
    let next = next.map_or(String::new(), |next| format!("; next: {} {}", line(&next.id, 40), line(&next.name, 80)));
    say(style(format!("{} of {} done{next}", task::done(tasks), tasks.len())).dim());
    Ok(Status::Done)
}

pub fn to_json(spec: &Spec, Moved { from, task, tasks }: &Moved) -> Value {
    json!({
        "spec": spec.id,
        "id": task.id,
        "name": task.name,
        "from": from,
        "status": task.status,
        "reason": task.reason,
        "lessons": task.lessons,
        "done": task::done(tasks),
        "tasks": tasks.len(),
        "next": task::next(tasks.iter()).map(|next| &next.id),
    })
}
