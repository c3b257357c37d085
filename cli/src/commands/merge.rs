use std::path::Path;

use anyhow::Result;
use specprobe_app::Status;
use specprobe_formats::archive::{Opened, PackedRun};
use specprobe_running::shard::{self, MergeError};
use specprobe_types::record::Run;

use crate::context::Context;
use crate::exit::Stop;
use crate::running::gate::GateArgs;
use crate::running::job::Ended;
use crate::running::results::CompletenessArgs;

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

pub fn run(mut args: Args, context: &Context) -> Result<Status> {
    let parts = args.shards.iter().map(|name| parts(context, name)).collect::<Result<Vec<_>>>()?;
    let mut merged = shard::merge(parts.into_iter().flatten().collect()).map_err(|error| {
        let help = match error {
            MergeError::Unfinished(_) => "finish it with `run --resume`",
            MergeError::Mismatched(..) => "run every shard with the same specs and options",
            _ => "give each shard of one `run --shard I/N` exactly once; `specprobe runs` shows their ids",
        };
        Stop::bad_input(error, help)
    })?;
    merged.run.label = args.label.take().unwrap_or(merged.run.label);
    args.completeness.checks_only |= merged.run.setup.checks_only;
    let gates = args.gates.checked(context, &args.completeness)?;
    let library = context.library()?;
    let delivery = library.delivery(false)?;
    delivery.unpack(&mut merged)?;
    delivery.commit()?;
    gates.conclude(&Ended { run: merged.run, trials: merged.trials, halt: None }, None)
}

fn parts(context: &Context, name: &str) -> Result<Vec<PackedRun>> {
    if Path::new(name).is_file() {
        let mut runs = Vec::new();
        Opened::read(Path::new(name), context.loader.encoding)?.for_each_run(|packed| {
            runs.push(packed);
            anyhow::Ok(())
        })?;
        // A whole library may have been exported, with the baseline beside the shard.
        if runs.iter().any(|packed| is_shard(&packed.run)) {
            runs.retain(|packed| is_shard(&packed.run));
        }
        return Ok(runs);
    }
    let library = context.library_to_read()?;
    let mut labelled = library.runs()?;
    labelled.retain(|run| run.label == name);
    labelled.sort_by_key(|run| run.id);
    // A whole run with the label closes one night's shards.
    let shards = match labelled.split(|run| !is_shard(run)).rfind(|shards| !shards.is_empty()) {
        Some(shards) => shards.to_vec(),
        None => vec![context.run(&library, name)?],
    };
    Ok(shards.iter().map(|run| library.pack(run.id, true)).collect::<Result<_, _>>()?)
}

fn is_shard(run: &Run) -> bool {
    run.setup.shard.is_some()
}
