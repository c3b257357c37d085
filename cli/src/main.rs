//! The `specprobe` command: arguments, settings, the terminal and reports.

mod commands;
mod context;
mod exit;
mod plans;
mod results;
mod settings;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::context::{Context, GlobalArgs};

/// Keep specs, probe model outputs against them, and tell whether a new model or prompt got worse.
#[derive(Parser)]
#[command(name = "specprobe", version, max_term_width = 110)]
struct Cli {
    #[command(flatten)]
    global: GlobalArgs,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let Cli { global, command } = Cli::parse();
    let done = Context::new(global).and_then(|context| {
        let exit = command.run(&context).unwrap_or_else(exit::report);
        Ok(exit.max(context.exit_for_problems()))
    });
    done.unwrap_or_else(exit::report).into()
}
