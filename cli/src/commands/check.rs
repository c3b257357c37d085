use std::path::PathBuf;

use anyhow::Result;
use specprobe_app::Status;
use specprobe_formats::output::{Exchange, Output};
use specprobe_report::RunJson;
use specprobe_types::record::{Run, Setup, Tally};

use crate::coding::check::{RepoArgs, without_output};
use crate::context::Context;
use crate::running::judges::JudgeArgs;
use crate::running::results::CompletenessArgs;
use crate::specs::plans::CaseArgs;
use crate::terminal;
use crate::views;

/// Probe one output or a repository against a spec, storing nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe check specs/review.yaml review.md
  specprobe check specs/paging.yaml --repo .")]
pub struct Args {
    #[command(flatten)]
    chosen: CaseArgs,
    /// A file, a folder of files, or - for standard input
    #[arg(required_unless_present = "repo")]
    output: Option<PathBuf>,
    #[command(flatten)]
    completeness: CompletenessArgs,
    #[command(flatten)]
    judges: JudgeArgs,
    #[command(flatten)]
    repo: RepoArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let plan = args.chosen.plan(context)?;
    let case = args.chosen.case(&plan)?;
    let output = args.output.map(|output| Output::read(&output, context.loader.encoding)).transpose()?;
    let exchange = output.map(|output| Exchange { prompt: case.prompt(), output });
    let mut trials = [exchange.as_ref().map_or_else(|| without_output(case), |exchange| case.score(0, exchange))];
    args.repo.answer(context, case, &mut trials[0])?;
    if let Some(exchange) = exchange.filter(|_| !args.completeness.checks_only) {
        args.judges.judge(context, case, &exchange, &mut trials[0])?;
    }
    if context.json {
        terminal::json(&RunJson::new(&Run::starting("check", Setup::default()), &trials));
    } else {
        views::run::print_trial(&trials[0]);
    }
    if Tally::of(&trials).fail > 0 { Ok(Status::GateFailed) } else { args.completeness.exit(context, &trials) }
}
