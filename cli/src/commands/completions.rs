use anyhow::Result;
use clap_complete::Shell;

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal::say;
use crate::usage;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe completions bash > ~/.local/share/bash-completion/completions/specprobe
  specprobe completions fish > ~/.config/fish/completions/specprobe.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args, _: &Context) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut usage::command(), "specprobe", &mut script);
    say(String::from_utf8(script)?.trim_end());
    Ok(Exit::Done)
}
