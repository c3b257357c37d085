use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_formats::archive::Archive;
use specprobe_formats::file::{self, TABLE_LIMIT};
use specprobe_types::text::{MIB, slashed};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, counted, plain};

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
    let library = context.library_to_read()?;
    let named = args.runs.iter().map(|name| Ok(context.run(&library, name)?.id)).collect::<Result<HashSet<_>>>()?;
    let mut runs = library.runs()?;
    runs.retain(|run| named.is_empty() || named.contains(&run.id));
    if runs.is_empty() {
        return Err(Stop::nothing_to_do("there are no runs to export", "make one with `specprobe run`"));
    }
    let mut archive = Archive::new(runs.len());
    for run in &runs {
        archive.add(&library.pack(run.id, !args.no_text)?);
        if archive.bytes.len() as u64 > TABLE_LIMIT {
            let message = format!("these runs are larger than the {} MiB that `import` reads", TABLE_LIMIT / MIB);
            return Err(Stop::bad_input(message, "export fewer at a time, or add --no-text"));
        }
    }
    file::write_atomically(&args.output, &archive.bytes)?;
    let path = slashed(&args.output);
    if context.json {
        terminal::json(&json!({"path": path, "runs": runs, "bytes": archive.bytes.len()}));
    } else {
        terminal::say(format_args!("Exported {} to {}", counted(runs.len(), "run"), plain(&path)));
    }
    Ok(Status::Done)
}
