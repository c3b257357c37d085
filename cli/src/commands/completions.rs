use anyhow::Result;
use clap_complete::Shell;
use serde_json::json;
use specprobe_app::Status;

use crate::context::Context;
use crate::{terminal, usage};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe completions bash > ~/.local/share/bash-completion/completions/specprobe
  specprobe completions fish > ~/.config/fish/completions/specprobe.fish")]
pub struct Args {
    /// The shell that will read it
    shell: Shell,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut usage::command(), "specprobe", &mut script);
    let script = String::from_utf8(script)?;
    if context.json {
        terminal::json(&json!({"script": script}));
    } else {
        terminal::say(script.trim_end());
    }
    Ok(Status::Done)
}
