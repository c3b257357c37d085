use anyhow::Result;
use specprobe_app::Status;
use specprobe_authoring::context::{View, Wanted, brief};

use crate::context::Context;
use crate::terminal::{self, counted, plain, say};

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

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let wanted = Wanted { task: args.task.as_deref(), view: args.view, budget: args.budget };
    let briefing = brief(&context.spec(&args.spec)?, &wanted)?;
    if context.json {
        terminal::json(&briefing)
    } else {
        say(plain(&briefing.prompt))
    }
    if briefing.over_budget {
        terminal::warn(format_args!(
            "over the budget: the goal, the constraints and the task alone take {} tokens",
            briefing.tokens
        ));
    } else if briefing.left_out > 0 {
        terminal::note(format_args!("{} left out to fit the budget", counted(briefing.left_out, "line")));
    }
    Ok(Status::Done)
}
