use specprobe_app::specs::context::{ContextRequest, View};
use specprobe_app::{Result, Status};
use specprobe_report::text::plain;

use crate::context::Context;
use crate::terminal::{self, say};

/// Print the short prompt that keeps a model on course for its next turn
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe context review.yaml --task t2
  specprobe context review.yaml --view reviewer --budget 400")]
pub struct Args {
    /// A spec file, or an id in the library
    spec: String,
    /// The task at hand [default: the first in progress, else the first pending]
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// One agent's part: gatherer (inputs), writer (outputs) or reviewer (acceptance)
    #[arg(long)]
    view: Option<View>,
    /// The most tokens to print; the goal, the constraints and the task are never dropped
    #[arg(long, value_name = "TOKENS")]
    budget: Option<u64>,
}

pub fn run(Args { spec, task, view, budget }: Args, context: &Context) -> Result<Status> {
    let outcome = context.context(ContextRequest { spec, task, view, budget })?;
    if context.json {
        terminal::json(&outcome)
    } else {
        say(plain(&outcome.briefing.prompt))
    }
    outcome.notices.iter().for_each(terminal::notice);
    Ok(Status::Done)
}
