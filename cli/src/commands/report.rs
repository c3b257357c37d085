use anyhow::Result;
use specprobe_app::Status;
use specprobe_report::wording::run_name;

use crate::args::reports::ReportArgs;
use crate::context::Context;
use crate::running::job::Ended;
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  specprobe report nightly
  specprobe report 12 --html run.html --junit run.xml";

/// Show a stored run again, and write its reports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A baseline, a label (the newest run with it) or a run id
    run: String,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    let run = context.run(&library, &args.run)?;
    let ended = Ended { trials: library.trials(run.id)?, run, halt: None };
    ended.print(context);
    args.reports.write_run(&library, &ended.run, &ended.trials)?;
    if ended.run.finished.is_none() {
        terminal::warn(format!("{} did not finish", run_name(&ended.run)));
        return Ok(Status::Incomplete);
    }
    Ok(Status::Done)
}
