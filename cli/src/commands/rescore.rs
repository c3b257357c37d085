use anyhow::Result;
use specprobe_app::Status;
use specprobe_running::stored::{self, Rescored};
use specprobe_types::record::{Run, Setup};

use crate::context::Context;
use crate::exit::Stop;
use crate::running::crew::CrewArgs;
use crate::running::gate::GateArgs;
use crate::running::job::Job;
use crate::running::judges::has_questions;
use crate::running::results::CompletenessArgs;
use crate::terminal::{self, counted};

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
    crew: CrewArgs,
    #[command(flatten)]
    gates: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let gates = args.gates.checked(context, &args.completeness)?;
    let library = context.library_to_read()?;
    let source = context.run(&library, &args.run)?;
    let specs = if args.specs.is_empty() { source.setup.specs.clone() } else { args.specs };
    if specs.is_empty() {
        return Err(Stop::bad_input("this run does not say where its specs are", "name them after the run"));
    }
    let (checks_only, constraints) = (args.completeness.checks_only, args.constraints || source.setup.constraints);
    let plans = context.plans(context.specs(&specs)?, constraints)?;
    args.gates.reports.spare(&plans, source.setup.outputs.as_deref().map(AsRef::as_ref))?;
    let judges = if source.setup.judges.is_empty() { &context.settings.judges } else { &source.setup.judges };
    let crew = args.crew.crew(context, None, (!checks_only && has_questions(&plans)).then_some(judges))?;

    let Rescored { work, left_out } = stored::rescore(&library, &source, &plans)?;
    if work.is_empty() {
        let message = format!("the run `{}` has no outputs for these specs", source.label);
        return Err(Stop::nothing_to_do(message, "name the specs that it was made from"));
    }
    if left_out > 0 {
        terminal::warn(format!("left out {} for cases that these specs do not have", counted(left_out, "output")));
    }
    let label = args.label.unwrap_or_else(|| format!("{}-rescored", source.label));
    let mut job =
        Job::new(&crew, Run::starting(&label, Setup { specs, constraints, checks_only, ..source.setup }), work);
    if args.resume {
        job.resume(context)?;
    }
    if args.dry_run {
        job.rehearse(context);
        return Ok(Status::Done);
    }
    gates.conclude(&job.complete(context)?, None)
}
