use specprobe_app::{Result, Status};

use crate::args::reports::ReportArgs;
use crate::context::Context;
use crate::help::help;
use crate::terminal;
use crate::views::outcome;

#[derive(clap::Args)]
#[command(about = help!(help_report), after_help = help!(help_report_examples))]
pub struct Args {
    #[arg(help = help!(help_report_run))]
    run: String,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    context.guard(&args.reports.files().destinations(), [])?;
    let outcome = context.stored_run(&args.run)?;
    outcome::print_results(&outcome.results, false, context.json);
    args.reports.write_run(&context.library_to_read()?, &outcome.results.run, &outcome.results.trials)?;
    outcome.notices.iter().for_each(terminal::notice);
    Ok(outcome.status)
}
