use std::num::NonZeroU32;
use std::path::PathBuf;

use specprobe_app::runs::run::{OutputSource, RunRequest, Sampling};
use specprobe_app::{Job, Result, Status};
use specprobe_messages::{UiText, tr};

use crate::args::calls::CallArgs;
use crate::args::gates::{CompletenessArgs, GateArgs};
use crate::args::specs::Selection;
use crate::args::values::amount;
use crate::context::Context;
use crate::views::outcome;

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
    calls: CallArgs,
    #[command(flatten)]
    gates: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args {
        selection,
        label,
        outputs,
        model,
        repeats,
        temperature,
        max_tokens,
        resume,
        shard,
        confirm,
        dry_run,
        completeness,
        calls,
        gates,
    } = args;
    let sampling = Sampling { model: model.unwrap_or_default(), repeats, temperature, max_tokens, confirm };
    let request = RunRequest {
        specs: selection.specs,
        constraints: selection.constraints,
        label: label.unwrap_or_default(),
        source: outputs.map_or(OutputSource::Model(sampling), OutputSource::Saved),
        resume,
        shard,
        dry_run,
        calls: calls.into(),
        gate: gates.options(completeness),
    };
    outcome::show(Job::run(context, request)?, &gates.reports.files(), context)
}

fn shard_number(text: &str) -> Result<[u32; 2], UiText> {
    let parts = text.split_once('/').and_then(|(number, count)| Some([number.parse().ok()?, count.parse().ok()?]));
    parts.filter(|&[number, count]| (1..=count).contains(&number)).ok_or_else(|| tr!(expected_shard))
}
