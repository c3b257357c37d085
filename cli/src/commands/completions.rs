use clap_complete::Shell;
use serde_json::json;
use specprobe_app::{Result, Status};

use crate::context::Context;
use crate::help::help;
use crate::terminal;

#[derive(clap::Args)]
#[command(about = help!(help_completions), after_help = help!(help_completions_examples))]
pub struct Args {
    #[arg(help = help!(help_completions_shell))]
    shell: Shell,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut (context.usage)(), "specprobe", &mut script);
    let script = String::from_utf8_lossy(&script);
    if context.json {
        terminal::json(&json!({"script": script}));
    } else {
        terminal::say(script.trim_end());
    }
    Ok(Status::Done)
}
