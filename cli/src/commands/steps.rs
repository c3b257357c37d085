//! `specprobe steps`.

use std::path::PathBuf;

use serde_json::json;
use specprobe_app::coding::{StepsOutcome, StepsRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;

use crate::args::sandbox::SandboxArgs;
use crate::context::Context;
use crate::terminal::{self, plain, say};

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
    let Args { feature, model, repo, output, implemented: is_implemented, behave, sandbox } = args;
    let request = StepsRequest { feature, model, repo, output, is_implemented, behave, sandbox: sandbox.into() };
    let StepsOutcome { status, feature, steps, proposal, place, code, notices } = context.steps(request)?;
    let (proposal, place) = (context.display(&proposal), context.display(&place));
    if context.json {
        terminal::json(
            &json!({"feature": feature, "steps": steps, "proposal": proposal, "place": place, "code": code}),
        );
    } else {
        say(plain(&code));
        say(tr!(steps_written, path = plain(&proposal), count = steps.len()));
        notices.iter().for_each(terminal::notice);
    }
    Ok(status)
}
