use specprobe_app::specs::context::{ContextRequest, View};
use specprobe_app::{Result, Status};
use specprobe_report::text::plain;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};

#[derive(clap::Args)]
#[command(about = help!(help_context), after_help = help!(help_context_examples))]
pub struct Args {
    #[arg(help = help!(help_context_spec))]
    spec: String,
    #[arg(long, value_name = "ID", help = help!(help_context_task))]
    task: Option<String>,
    #[arg(long, help = help!(help_context_view))]
    view: Option<View>,
    #[arg(long, value_name = "TOKENS", help = help!(help_context_budget))]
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
