use specprobe_app::runs::rescore::RescoreRequest;
use specprobe_app::{Result, Status};

use crate::args::calls::CallArgs;
use crate::args::gates::{CompletenessArgs, GateArgs};
use crate::context::Context;
use crate::help::help;
use crate::views::outcome;

#[derive(clap::Args)]
#[command(about = help!(help_rescore), after_help = help!(help_rescore_examples))]
pub struct Args {
    #[arg(help = help!(help_rescore_run))]
    run: String,
    #[arg(value_name = "SPEC", help = help!(help_rescore_specs))]
    specs: Vec<String>,
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new(),
        help = help!(help_rescore_label))]
    label: Option<String>,
    #[arg(long, help = help!(help_rescore_constraints))]
    constraints: bool,
    #[arg(long, help = help!(help_rescore_resume))]
    resume: bool,
    #[arg(long, help = help!(help_rescore_dry_run))]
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
