use specprobe_app::runs::compare::{CompareOutcome, CompareRequest};
use specprobe_app::{Result, Status};
use specprobe_report::{Report, Topic};
use specprobe_statistics::compare::Results;

use crate::args::gates::{CompletenessArgs, RuleArgs};
use crate::args::reports::ReportArgs;
use crate::context::Context;
use crate::terminal;
use crate::views::comparison::print_comparisons;
use crate::views::room::Room;

const EXAMPLES: &str = "\
Examples:
  specprobe compare current candidate --html report.html
  specprobe compare current small medium large    # a grid, and a verdict on each of the three

Exits 1 on a regression, 3 if the new run lacks what the base scored, and 4 if they share no case.";

/// Tell whether a run is worse than another: where, how surely, and at what cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The run to compare with: a baseline, a label (the newest run with it) or a run id
    base: String,
    /// The runs to judge; with --json, each gets a line
    #[arg(required = true)]
    new: Vec<String>,
    /// List every criterion and flipped case
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    completeness: CompletenessArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { base, new, all, completeness, rules, reports } = args;
    let CompareOutcome { runs, comparisons, notices, status } =
        context.compare(CompareRequest { base, new, rules: rules.into(), completeness: completeness.into() })?;
    let runs: Vec<_> = runs.iter().map(Results::from).collect();
    if context.json {
        terminal::json_lines(&comparisons);
    } else {
        print_comparisons(&runs, &comparisons, Room::new(all));
    }
    notices.iter().for_each(terminal::notice);
    let library = context.library_to_read()?;
    reports.files().write(Report { comparisons: &comparisons, ..Report::new(&library, Topic::Comparison, &runs) })?;
    Ok(status)
}
