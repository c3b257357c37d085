use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_formats::file;
use specprobe_harness::Repository;
use specprobe_harness::steps::{StepWriter, StepsError};
use specprobe_harness::testing::{Bench, Protection};
use specprobe_models::{AskError, Failure};
use specprobe_types::text::slashed;

use crate::args::sandbox::SandboxArgs;
use crate::context::Context;
use crate::exit::{CHECK_SETUP, Stop};
use crate::terminal::{self, counted, plain, say};
use specprobe_app::writing::free_path;

/// Have a model propose behave step definitions for a feature's undefined steps
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe steps features/basket.feature --model openai:gpt-5
  specprobe steps shop/features/basket.feature --repo shop --model openai:gpt-5 --implemented")]
pub struct Args {
    /// A .feature file in the repository
    feature: PathBuf,
    /// The model that writes the steps: provider:name, or a name from specprobe.toml
    #[arg(long, value_name = "MODEL")]
    model: String,
    /// The repository [default: the folder above the feature's `features` folder, else the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// A new file for the proposal [default: NAME_steps.py.proposed in the steps folder, which behave does not load]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The feature is implemented, so scenarios may pass; they must fail once the code is emptied
    #[arg(long)]
    implemented: bool,
    /// The shell line that starts behave
    #[arg(long, value_name = "CMD", default_value = "behave")]
    behave: String,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let above_features = args.feature.ancestors().find(|folder| folder.ends_with("features")).and_then(Path::parent);
    let repo = args.repo.as_deref().or(above_features.filter(|folder| folder.is_dir())).unwrap_or(Path::new("."));
    let repository = Repository::read(repo)?;
    let feature = repository.name_of(&args.feature).filter(|name| name.ends_with(".feature") && repository.has(name));
    let feature = feature.ok_or_else(|| {
        let message = format!("{} is not a .feature file in {}", slashed(&args.feature), slashed(repository.root()));
        Stop::bad_input(message, "name the repository with --repo DIR; files that git ignores are left out")
    })?;
    let model = context.model(&args.model)?;
    let mut bench = Bench::new(repository, context.sandbox(&args.sandbox.clone().into())?, &[], "");
    bench.protection = Protection::new(&bench.repository, &[], &[], &[], &[])?;

    let writer = StepWriter::new(&bench, &args.behave, &feature, args.implemented).map_err(stop)?;
    if writer.undefined.is_empty() {
        return Err(Stop::nothing_to_do(
            format!("every step of {feature} is defined"),
            "run it with behave, or with `specprobe work`",
        ));
    }
    let place = bench.repository.root().join(&writer.path);
    let out = args.output.clone().unwrap_or_else(|| place.with_extension("py.proposed"));
    free_path(context, &out)?;
    let code = writer.propose(&*model).map_err(stop)?;
    file::create_atomically(&out, code.as_bytes())?;

    let (out, place) = (context.display(&out), context.display(&place));
    if context.json {
        terminal::json(
            &json!({"feature": feature, "steps": writer.undefined, "proposal": out, "place": place, "code": code}),
        );
    } else {
        say(plain(&code));
        say(plain(&format!("Wrote {out}, which defines {}.", counted(writer.undefined.len(), "step"))));
        if args.output.is_none() {
            terminal::note(format!("a model wrote this code; once you have read it, rename it to {place}"));
        }
    }
    Ok(Status::Done)
}

fn stop(error: StepsError) -> anyhow::Error {
    match &error {
        StepsError::Rejected(_) => Stop::error(
            Status::GateFailed,
            format!("the proposal was rejected: {error}"),
            "try again or with another model; if the feature is implemented already, pass --implemented",
        ),
        StepsError::Unanswered(AskError::Call(call)) if call.failure == Failure::Setup => {
            Stop::bad_input(&error, CHECK_SETUP)
        }
        StepsError::Unanswered(_) => Stop::error(Status::Incomplete, error, "try again"),
        _ => Stop::bad_input(error, "behave and python3 must be on PATH; --behave CMD starts behave in another way"),
    }
}
