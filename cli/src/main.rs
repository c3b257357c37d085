//! The `specprobe` command: arguments, settings, the terminal and reports.

mod commands;
mod consent;
mod context;
mod exit;
mod gate;
mod models;
mod origins;
mod plans;
mod report;
mod results;
mod settings;
mod shelf;
mod snippet;
mod terminal;
mod versions;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::context::{Context, GlobalArgs};
use crate::exit::Exit;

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
    let done = Context::new(global).and_then(|context| match (command.run(&context), context.exit_for_problems()) {
        // That nothing was left to do is no news after the errors that caused it.
        (Err(error), Exit::BadInput) if exit::code_for(&error) == Exit::NothingToDo => Ok(Exit::BadInput),
        (done, at_least) => Ok(done.unwrap_or_else(exit::report).max(at_least)),
    });
    done.unwrap_or_else(exit::report).into()
}
