use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::Result;
use specprobe_app::Status;
use specprobe_app::models::{ChosenModel, NamedBy};
use specprobe_running::plan::{Plan, PlannedCase};
use specprobe_running::saved::{Matched, Outputs, Scored};
use specprobe_running::{engine, shard};
use specprobe_types::record::{CaseNames, Run, Setup};
use specprobe_types::text::slashed;

use crate::context::Context;
use crate::exit::Stop;
use crate::running::crew::{CrewArgs, amount};
use crate::running::gate::GateArgs;
use crate::running::job::Job;
use crate::running::judges::has_questions;
use crate::running::results::CompletenessArgs;
use crate::specs::plans::Selection;
use crate::terminal::{self, counted};

/// Probe a model's outputs for every case, and store the results
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").args(["outputs", "model"]).required(true))]
#[command(after_help = "Examples:
  specprobe run specs/ --outputs outputs.jsonl --label current --checks-only
  specprobe run specs/ --model openai:gpt-5 --repeats 3 --label candidate \\
    --judge anthropic:claude-sonnet-4-5
  specprobe run specs/ --model 'exec:python app.py' --label nightly --against baseline")]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The run's name, for comparing it later
    #[arg(long, value_name = "NAME", required_unless_present = "dry_run",
        value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: Option<String>,
    /// Saved outputs: rows of spec, case and output (JSON Lines, JSON, CSV, xlsx), or a folder
    #[arg(long, value_name = "PATH")]
    outputs: Option<PathBuf>,
    /// The model to call: provider:name, exec:command, or a name from specprobe.toml
    #[arg(long)]
    model: Option<String>,
    /// How many outputs to ask the model for, for each case
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "outputs",
        value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeats: u32,
    /// The model's temperature [default: the server's]
    #[arg(long, value_name = "T", conflicts_with = "outputs", value_parser = amount)]
    temperature: Option<f64>,
    /// The most tokens in one output; one that is cut off is unscored
    #[arg(long, value_name = "N", conflicts_with = "outputs")]
    max_tokens: Option<NonZeroU32>,
    /// Go on with the newest run of this name, making only the calls that it lacks
    #[arg(long, requires = "label")]
    resume: bool,
    /// Run only part I of N of the cases, counted from 1; `specprobe merge` joins the parts
    #[arg(long, value_name = "I/N", value_parser = shard_number, conflicts_with_all = ["against", "min_pass"])]
    shard: Option<[u32; 2]>,
    /// Before --against raises an alarm, ask the model again for the suspect cases, and see the drop twice
    #[arg(long, requires = "against", conflicts_with = "outputs")]
    confirm: bool,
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

fn shard_number(text: &str) -> Result<[u32; 2], &'static str> {
    let parts = text.split_once('/').and_then(|(number, count)| Some([number.parse().ok()?, count.parse().ok()?]));
    parts.filter(|&[number, count]| (1..=count).contains(&number)).ok_or("expected I/N with I from 1 to N, such as 2/8")
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let gates = args.gates.checked(context, &args.completeness)?;
    let open_saved = || args.outputs.as_deref().map(|path| (path, Outputs::open(path, context.loader.encoding)));
    let (plans, saved) = rayon::join(|| args.selection.plans(context), open_saved);
    let plans = plans?;
    args.gates.reports.spare(&plans, args.outputs.as_deref())?;
    let needs_judges = !args.completeness.checks_only && has_questions(&plans);
    let crew = args.crew.crew(context, args.subject(context)?, needs_judges.then_some(&context.settings.judges))?;
    let label = args.label.as_deref().unwrap_or_default();
    let (shard, dealt) = args.shard.map(|part| shard::deal(&plans, part, args.repeats)).unzip();
    let unsampled = |names: Option<&CaseNames>| {
        engine::unsampled(plans.iter().flat_map(Plan::cases).filter(|case| is_among(case, names)), args.repeats)
    };
    let work = match saved {
        Some((path, outputs)) => check_saved(context, Matched::new(&plans, outputs?)?, path, dealt.as_ref())?,
        None => unsampled(dealt.as_ref()),
    };
    let run = Run::starting(label, Setup { shard, ..args.setup() });
    let mut job = Job::new(&crew, run, work);
    if args.resume {
        job.resume(context)?;
    }
    if args.dry_run {
        job.rehearse(context);
        return Ok(Status::Done);
    }
    let resample = |suspects: &CaseNames| {
        let second = Run::starting(&format!("{label}-confirm"), Setup { confirms: true, ..args.setup() });
        Job::new(&crew, second, unsampled(Some(suspects))).complete(context)
    };
    gates.conclude(&job.complete(context)?, args.confirm.then_some(&resample))
}

fn is_among(case: &PlannedCase, names: Option<&CaseNames>) -> bool {
    names.is_none_or(|names| names.contains(&(case.spec.id.as_str(), case.case.id.as_str())))
}

impl Args {
    fn subject(&self, context: &Context) -> Result<Option<ChosenModel>> {
        let Some(name) = &self.model else { return Ok(None) };
        let mut chosen = context.choose_model(name, NamedBy::User)?;
        let settings = &mut chosen.target.settings;
        settings.temperature = self.temperature.or(settings.temperature);
        settings.max_tokens = self.max_tokens.or(settings.max_tokens);
        Ok(Some(chosen))
    }

    fn setup(&self) -> Setup {
        Setup {
            specs: self.selection.specs.clone(),
            constraints: self.selection.constraints,
            outputs: self.outputs.as_deref().map(slashed),
            checks_only: self.completeness.checks_only,
            ..Setup::default()
        }
    }
}

fn check_saved<'a>(
    context: &Context,
    mut matched: Matched<'a>,
    path: &Path,
    only: Option<&CaseNames>,
) -> Result<Vec<Scored<'a>>> {
    matched.problems.iter().for_each(|problem| context.report(problem));
    if matched.output_count() == 0 {
        let message = format!("{} has no outputs for these specs", slashed(path));
        return Err(Stop::nothing_to_do(
            message,
            "each row needs `output`, and `spec` and `case` where there are several",
        ));
    }
    matched.cases.retain(|(case, _)| is_among(case, only));
    warn_of_absent(&matched);
    let progress = terminal::progress("Checking", matched.output_count() as u64);
    Ok(matched.score(|| progress.inc(1)))
}

fn warn_of_absent(matched: &Matched) {
    let absent = matched.cases.iter().filter(|(case, outputs)| outputs.is_empty() && !case.sheet.probes.is_empty());
    let absent: Vec<_> = absent.map(|(case, _)| format!("{} / {}", case.spec.id, case.case.id)).collect();
    if !absent.is_empty() {
        let more = if absent.len() > 10 { ", …" } else { "" };
        terminal::warn(format!(
            "no output for {}: {}{more}",
            counted(absent.len(), "case"),
            absent[..absent.len().min(10)].join(", ")
        ));
    }
}
