use std::path::PathBuf;

use anyhow::Result;
use specprobe_library::record::{Run, Setup};
use specprobe_library::text::slashed;
use specprobe_probes::saved::Matched;

use crate::context::Context;
use crate::exit::{Exit, Stop};
use crate::plans::Selection;
use crate::results::{self, CompletenessArgs, RunJson};
use crate::terminal::{self, counted};

/// Probe a model's outputs for every case, and store the results
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The run's name, for comparing it later
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    label: String,
    /// Saved outputs: rows of spec, case and output (JSON Lines, JSON, CSV, xlsx), or a folder
    #[arg(long, value_name = "PATH")]
    outputs: PathBuf,
    #[command(flatten)]
    completeness: CompletenessArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let plans = args.selection.plans(context)?;
    let setup =
        Setup { outputs: Some(slashed(&args.outputs)), checks_only: args.completeness.checks_only, ..Setup::default() };
    let mut run = Run::starting(&args.label, setup);

    let matched = Matched::read(&plans, &args.outputs, context.loader.encoding)?;
    matched.problems.iter().for_each(|problem| context.report(problem));
    if matched.output_count() == 0 {
        let message = format!("{} has no outputs for these specs", slashed(&args.outputs));
        return Err(Stop::nothing_to_do(
            message,
            "each row needs `output`, and `spec` and `case` where there are several",
        ));
    }
    warn_of_absent(&matched);
    let progress = terminal::progress("Checking", matched.output_count() as u64);
    let (trials, exchanges): (Vec<_>, Vec<_>) =
        matched.score(|| progress.inc(1)).into_iter().map(|scored| (scored.trial, scored.exchange)).unzip();
    drop(progress);
    context.library()?.add_run(&mut run, &trials, &exchanges)?;

    if context.json {
        terminal::json(&RunJson::new(&run, &trials));
    } else {
        results::print_run(&run, &trials);
    }
    Ok(results::must_gate(&trials).max(args.completeness.exit(context, &trials)?))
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
