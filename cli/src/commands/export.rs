use std::path::PathBuf;

use specprobe_app::runs::transfer::ExportRequest;
use specprobe_app::{Result, Status};
use specprobe_messages::tr;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, plain};

#[derive(clap::Args)]
#[command(about = help!(help_export), after_help = help!(help_export_examples))]
pub struct Args {
    #[arg(value_name = "RUN", help = help!(help_export_runs))]
    runs: Vec<String>,
    #[arg(long, short, value_name = "FILE", help = help!(help_export_output))]
    output: PathBuf,
    #[arg(long, help = help!(help_export_no_text))]
    no_text: bool,
    #[arg(long, help = help!(help_export_force))]
    force: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { runs, output, no_text, force } = args;
    let outcome = context.export(ExportRequest { runs, output, with_samples: !no_text, force })?;
    if context.json {
        terminal::json(&outcome);
    } else {
        terminal::say(tr!(exported_runs, count = outcome.runs.len(), path = plain(&outcome.path)));
    }
    Ok(Status::Done)
}
