use specprobe_app::library::RemoveRequest;
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::line;

use crate::context::Context;
use crate::terminal::{self, say};

/// Take specs or reference documents out of the library; files and runs stay
#[derive(clap::Args)]
#[command(after_help = "What is removed stays out until it is added by name again.

Examples:
  specprobe remove supplier-review
  specprobe remove specs/archive")]
pub struct Args {
    /// Ids in the library, files or folders
    #[arg(required = true, value_name = "SPEC")]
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
