use specprobe_app::runs::history::{HistoryOutcome, HistoryRequest};
use specprobe_app::{Result, Status};
use specprobe_report::{Report, Topic};

use crate::args::reports::ReportArgs;
use crate::args::runs::RunFilterArgs;
use crate::context::Context;
use crate::help::help;
use crate::views::room::Room;
use crate::{terminal, views};

#[derive(clap::Args)]
#[command(about = help!(help_history), after_help = help!(help_history_examples))]
pub struct Args {
    #[command(flatten)]
    runs: RunFilterArgs,
    #[arg(long, value_name = "ID", help = help!(help_history_spec))]
    spec: Option<String>,
    #[arg(long, value_name = "TEXT", help = help!(help_history_criterion))]
    criterion: Option<String>,
    #[arg(long, help = help!(help_history_all))]
    all: bool,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { runs, spec, criterion, all, reports } = args;
    context.guard(&reports.files().destinations(), [])?;
    let HistoryOutcome { history, newest } =
        context.run_history(HistoryRequest { runs: runs.into(), spec, criterion })?;
    if context.json {
        terminal::json(&history);
    } else {
        views::history::print(&history, Room::new(all));
    }
    reports.files().write(Report::new(&context.library_to_read()?, Topic::History(&history), &[(&newest).into()]))?;
    Ok(Status::Done)
}
