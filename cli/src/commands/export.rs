use std::path::PathBuf;

use specprobe_app::runs::transfer::ExportRequest;
use specprobe_app::{Result, Status};
use specprobe_messages::tr;

use crate::context::Context;
use crate::terminal::{self, plain};

const EXAMPLES: &str = "\
Examples:
  specprobe export baseline --output baseline.jsonl
  specprobe export --no-text --output history.jsonl    # every run, without prompts and outputs";

/// Write runs to one portable file, for `import` or `merge` on another machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Baselines, labels (the newest run with each) or run ids [default: every run]
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Leave out prompts and outputs; verdicts and their evidence stay, so the runs can still be compared
    #[arg(long)]
    no_text: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { runs, output, no_text } = args;
    let outcome = context.export(ExportRequest { runs, output, with_samples: !no_text })?;
    if context.json {
        terminal::json(&outcome);
    } else {
        terminal::say(tr!(exported_runs, count = outcome.runs.len(), path = plain(&outcome.path)));
    }
    Ok(Status::Done)
}
