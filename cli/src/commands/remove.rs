use specprobe_app::library::RemoveRequest;
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::line;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};

#[derive(clap::Args)]
#[command(about = help!(help_remove), after_help = help!(help_remove_examples))]
pub struct Args {
    #[arg(required = true, value_name = "SPEC", help = help!(help_remove_specs))]
    specs: Vec<String>,
}

pub fn run(Args { specs }: Args, context: &Context) -> Result<Status> {
    let outcome = context.remove(RemoveRequest { specs })?;
    if context.json {
        terminal::json(&outcome);
    } else if let [id] = outcome.removed.as_slice() {
        say(tr!(removed_one_spec, id = line(id, 400)));
    } else if outcome.status == Status::Done || !outcome.removed.is_empty() {
        say(tr!(removed_specs, count = outcome.removed.len()));
    }
    Ok(outcome.status)
}
