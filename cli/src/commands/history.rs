use specprobe_app::runs::history::{HistoryOutcome, HistoryRequest};
use specprobe_app::{Result, Status};
use specprobe_report::{Report, Topic};

use crate::args::reports::ReportArgs;
use crate::args::runs::RunFilterArgs;
use crate::context::Context;
use crate::views::room::Room;
use crate::{terminal, views};

const EXAMPLES: &str = "\
Examples:
  specprobe history nightly --html history.html
  specprobe history 'nightly*' --last 30 --criterion 'at most 90 words'

Unfinished runs, unmerged shards and the second samples of --confirm are left out.";

/// Show trends, each criterion's first bad run, flaky probes and model changes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    runs: RunFilterArgs,
    /// Only the criteria of this spec
    #[arg(long, value_name = "ID")]
    spec: Option<String>,
    /// Only the criterion with this id, or those that contain these words
    #[arg(long, value_name = "TEXT")]
    criterion: Option<String>,
    /// List every run, criterion and flaky probe
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { runs, spec, criterion, all, reports } = args;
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
