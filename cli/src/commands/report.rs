use specprobe_app::{Result, Status};

use crate::args::reports::ReportArgs;
use crate::context::Context;
use crate::terminal;
use crate::views::outcome;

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
    let outcome = context.stored_run(&args.run)?;
    outcome::print_results(&outcome.results, false, context.json);
    args.reports.write_run(&context.library_to_read()?, &outcome.results.run, &outcome.results.trials)?;
    outcome.notices.iter().for_each(terminal::notice);
    Ok(outcome.status)
}
