use specprobe_app::runs::rescore::RescoreRequest;
use specprobe_app::{Result, Status};

use crate::args::calls::CallArgs;
use crate::args::gates::{CompletenessArgs, GateArgs};
use crate::context::Context;
use crate::views::outcome;

/// Probe a stored run's outputs again, with today's probes or another judge
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe rescore nightly    # after editing a criterion or its probes
  specprobe rescore nightly specs/ --judge anthropic:claude-sonnet-4-5 --label second-opinion")]
pub struct Args {
    /// A baseline, a label (the newest run with it) or a run id
    run: String,
    /// Spec files, folders, or ids in the library [default: those that the run was given]
    #[arg(value_name = "SPEC")]
    specs: Vec<String>,
    /// The new run's name [default: the run's, with -rescored]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: Option<String>,
    /// Probe the constraints too [default: if the run did]
    #[arg(long)]
    constraints: bool,
    /// Go on with the newest run of the new name
    #[arg(long)]
    resume: bool,
    /// Print the calls that would be made, and stop
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    completeness: CompletenessArgs,
    #[command(flatten)]
    calls: CallArgs,
    #[command(flatten)]
    gates: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { run, specs, label, constraints, resume, dry_run, completeness, calls, gates } = args;
    let request = RescoreRequest {
        run,
        specs,
        label,
        constraints,
        resume,
        dry_run,
        calls: calls.into(),
        gate: gates.options(completeness),
    };
    outcome::show(context.rescore(request)?, &gates.reports.files(), context)
}
