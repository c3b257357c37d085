use specprobe_app::runs::merge::MergeRequest;
use specprobe_app::{Result, Status};

use crate::args::gates::{CompletenessArgs, GateArgs};
use crate::context::Context;
use crate::views::outcome;

const EXAMPLES: &str = "\
Examples:
  specprobe merge shards/*.jsonl --against baseline --html report.html
  specprobe merge nightly    # the shards with this label that are in the library";

/// Join the shards of `run --shard` into one run, and gate on it as `run` would
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files that `export` wrote, or the labels or ids of shards in the library
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<String>,
    /// The merged run's name [default: the first shard's]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: Option<String>,
    #[command(flatten)]
    completeness: CompletenessArgs,
    #[command(flatten)]
    gates: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { shards, label, completeness, gates } = args;
    let merged = context.merge(MergeRequest { shards, label, gate: gates.options(completeness) })?;
    outcome::show(merged.into(), &gates.reports.files(), context)
}
