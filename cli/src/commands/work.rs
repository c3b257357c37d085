//! `specprobe work`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use specprobe_app::coding::{CheckpointDecision, WorkRequest, Worker};
use specprobe_app::{Result, Status};

use crate::args::patterns::PatternArgs;
use crate::args::reports::ReportArgs;
use crate::args::sandbox::SandboxArgs;
use crate::context::Context;
use crate::terminal;
use crate::views::work::{self, WorkJson};

/// Let a model implement a spec in a sandbox, and get a patch
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe work paging.yaml --repo . --test pytest --model openai:gpt-5 --patch p.patch
  specprobe work paging.yaml --repo . --test 'pytest --junitxml=report.xml' \\
    --model openai:gpt-5 --patch p.patch --repeats 5 --yes")]
pub struct Args {
    /// A confirmed spec: a file, or an id in the library
    spec: String,
    /// The repository, which is never changed
    #[arg(long, value_name = "DIR")]
    repo: PathBuf,
    /// The shell line that runs its tests
    #[arg(long, value_name = "CMD", value_parser = NonEmptyStringValueParser::new())]
    test: String,
    /// The model that writes the code: provider:name, or a name from specprobe.toml
    #[arg(long, value_name = "MODEL", required_unless_present = "self_test")]
    model: Option<String>,
    /// Test the harness with no model, by following the repair rules in this file
    #[arg(long, value_name = "RULES", conflicts_with = "model")]
    self_test: Option<PathBuf>,
    /// Where to write the patch, once it passes or is accepted
    #[arg(long, value_name = "FILE")]
    patch: PathBuf,
    /// The JUnit file or folder that the tests write [default: any that they write]
    #[arg(long, value_name = "PATH")]
    test_report: Option<String>,
    #[command(flatten)]
    patterns: PatternArgs,
    /// The case to implement, where the spec has several
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// The most tool calls in one try
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: u32,
    /// The most tokens that the tools may return in one try
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..))]
    max_observation_tokens: u64,
    /// How many times to try, each from the untouched repository
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// The run's name, for comparing or resuming it
    #[arg(long, value_name = "NAME", default_value = "work", value_parser = NonEmptyStringValueParser::new())]
    label: String,
    /// Go on at every checkpoint without asking
    #[arg(long, short)]
    yes: bool,
    /// Go on with the newest run of this label from where it stopped
    #[arg(long)]
    resume: bool,
    /// Accept the patch of the checkpoint at which the run stopped
    #[arg(long, requires = "resume", conflicts_with = "give_up")]
    accept: bool,
    /// Give up at the checkpoint at which the run stopped
    #[arg(long, requires = "resume")]
    give_up: bool,
    /// A shell line to run, outside the sandbox, once the patch is written; $SPECPROBE_PATCH is its path
    #[arg(long, value_name = "CMD")]
    on_success: Option<String>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    reports: ReportArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let outcome = context.work(WorkRequest {
        spec: args.spec,
        case: args.case,
        repo: args.repo,
        test: args.test,
        test_report: args.test_report,
        patterns: args.patterns.into(),
        sandbox: args.sandbox.into(),
        worker: args.self_test.map_or_else(|| Worker::Model(args.model.unwrap_or_default()), Worker::SelfTest),
        patch: args.patch,
        on_success: args.on_success,
        max_steps: args.max_steps as usize,
        max_observation_tokens: args.max_observation_tokens,
        repeats: args.repeats as usize,
        label: args.label,
        skip_checkpoints: args.yes,
        resume: args.resume,
        decision: args
            .accept
            .then_some(CheckpointDecision::Accept)
            .or(args.give_up.then_some(CheckpointDecision::GiveUp)),
    })?;
    if context.json {
        terminal::json(&WorkJson::new(&outcome));
    } else {
        work::print(&outcome);
    }
    outcome.notices.iter().for_each(terminal::notice);
    args.reports.write_run(&context.library_to_read()?, &outcome.results.run, &outcome.results.trials)?;
    Ok(outcome.status)
}
