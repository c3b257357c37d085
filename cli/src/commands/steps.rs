//! `specprobe steps`.

use std::path::PathBuf;

use serde_json::json;
use specprobe_app::coding::{StepsOutcome, StepsRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;

use crate::args::sandbox::SandboxArgs;
use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, plain, say};

#[derive(clap::Args)]
#[command(about = help!(help_steps), after_help = help!(help_steps_examples))]
pub struct Args {
    #[arg(help = help!(help_steps_feature))]
    feature: PathBuf,
    #[arg(long, value_name = "MODEL", help = help!(help_steps_model))]
    model: String,
    #[arg(long, value_name = "DIR", help = help!(help_steps_repo))]
    repo: Option<PathBuf>,
    #[arg(long, short, value_name = "FILE", help = help!(help_steps_output))]
    output: Option<PathBuf>,
    #[arg(long, help = help!(help_steps_implemented))]
    implemented: bool,
    #[arg(long, value_name = "CMD", default_value = "behave", help = help!(help_steps_behave))]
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
