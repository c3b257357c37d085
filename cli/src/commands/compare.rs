use anyhow::Result;
use specprobe_app::Status;
use specprobe_report::wording::run_name;
use specprobe_report::{Report, Topic};
use specprobe_statistics::compare::{Comparison, Results};

use crate::args::reports::ReportArgs;
use crate::context::Context;
use crate::exit::Stop;
use crate::running::gate::RuleArgs;
use crate::running::results::CompletenessArgs;
use crate::terminal;
use crate::views::comparison;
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
    let rules = args.rules.rules(context, &args.completeness)?;
    let library = context.library_to_read()?;
    let load = |name: &String| {
        let run = context.run(&library, name)?;
        Ok((library.trials(run.id)?, run))
    };
    let loaded = [&args.base].into_iter().chain(&args.new).map(load).collect::<Result<Vec<_>>>()?;
    let runs: Vec<_> = loaded.iter().map(|(trials, run)| Results { run, trials }).collect();
    let comparisons: Vec<_> = runs[1..].iter().map(|&new| Comparison::of(runs[0], new, rules)).collect();
    if let Some(apart) = comparisons.iter().find(|comparison| comparison.shared_cases == 0) {
        return Err(Stop::nothing_to_do(
            format!("{} and {} have no case in common", run_name(&apart.base.run), run_name(&apart.new.run)),
            "cases are matched by spec id and case id; run both on the same specs",
        ));
    }
    if runs[1..].iter().any(|new| new.run.id == runs[0].run.id) {
        terminal::warn(format!("{} is being compared with itself", run_name(runs[0].run)));
    }
    if context.json {
        terminal::json_lines(&comparisons);
    } else {
        comparison::print_comparisons(&runs, &comparisons, Room::new(args.all));
    }
    args.reports.write(Report { comparisons: &comparisons, ..Report::new(&library, Topic::Comparison, &runs) })?;
    Ok(comparisons.iter().map(specprobe_app::runs::gate::comparison_status).max().unwrap_or(Status::Done))
}
