use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_formats::archive::Opened;
use specprobe_report::wording::run_name;

use crate::context::Context;
use crate::terminal::{self, counted, line};

const EXAMPLES: &str = "\
Examples:
  specprobe import history.jsonl
  specprobe import --pin baseline.jsonl

Either every run is imported or none is, and a run that the library has is not added again.
To bring in specs, use `specprobe add`.";

/// Read runs from files that `export` wrote
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that `export` wrote
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Let the files' baselines replace those that the library has under the same names
    #[arg(long)]
    pin: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let read = |file: &PathBuf| Opened::read(file, context.loader.encoding);
    let files = args.files.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let library = context.library()?;
    let (delivery, mut runs, mut added) = (library.delivery(args.pin)?, Vec::new(), 0);
    for file in &files {
        file.for_each_run(|mut packed| {
            added += usize::from(delivery.unpack(&mut packed)?);
            runs.push((packed.run, packed.baselines));
            anyhow::Ok(())
        })?;
    }
    delivery.commit()?;
    if context.json {
        let listed: Vec<_> = runs.iter().map(|(run, _)| run).collect();
        terminal::json(&json!({"imported": added, "known": runs.len() - added, "runs": listed}));
    } else {
        let known = if added < runs.len() {
            format!("; the library had {} already", runs.len() - added)
        } else {
            String::new()
        };
        terminal::say(format_args!("Imported {}{known}", counted(added, "run")));
    }
    let baselines = library.baselines()?;
    for (run, name) in runs.iter().flat_map(|(run, names)| names.iter().map(move |name| (run, name))) {
        let (shown, run_name) = (line(name, 60), line(&run_name(run), 60));
        if !baselines.contains(&(name.clone(), run.id)) {
            terminal::note(format!("`{shown}` stays where it was; --pin would move it to {run_name}"));
        } else if !context.json {
            terminal::say(format_args!("`{shown}` is {run_name}"));
        }
    }
    Ok(Status::Done)
}
