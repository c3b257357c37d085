use anyhow::Result;
use specprobe_app::Status;
use specprobe_report::{Report, Topic};
use specprobe_statistics::compare::{Results, Rules};
use specprobe_statistics::history::History;
use specprobe_types::record::Run;
use specprobe_types::text::fold;

use super::runs::Choice;
use crate::args::reports::ReportArgs;
use crate::context::Context;
use crate::exit::Stop;
use crate::terminal;
use crate::views;
use crate::views::room::Room;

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
    choice: Choice,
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
    let library = context.library_to_read()?;
    let runs = args.choice.among(library.runs()?.into_iter().filter(Run::is_whole).collect());
    let Some(newest) = runs.last().cloned() else {
        return Err(Stop::nothing_to_do("there are no such finished runs", "see `specprobe runs`"));
    };
    let wanted = |spec: &str, id: &str, text: &str| {
        args.spec.as_ref().is_none_or(|wanted| wanted == spec)
            && args.criterion.as_ref().is_none_or(|wanted| wanted == id || fold(text).contains(&fold(wanted)))
    };
    let history = History::of(&library, runs, Rules::ALPHA, wanted)?;
    if history.criteria.is_empty() {
        return Err(Stop::nothing_to_do("these runs have no such criterion", "`specprobe history --all` lists them"));
    }
    if context.json {
        terminal::json(&history);
    } else {
        views::history::print(&history, Room::new(args.all));
    }
    let trials = library.trials(newest.id)?;
    args.reports.write(Report::new(
        &library,
        Topic::History(&history),
        &[Results { run: &newest, trials: &trials }],
    ))?;
    Ok(Status::Done)
}
