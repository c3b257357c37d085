//! The `specprobe` command: arguments, settings, the terminal and reports.

mod coding;
mod commands;
mod consent;
mod context;
mod exit;
mod layout;
mod mcp;
mod report;
mod running;
mod settings;
mod specs;
mod terminal;
mod usage;
mod writing;

use std::process::ExitCode;

use clap::FromArgMatches;

use crate::context::Context;
use crate::exit::Exit;
use crate::usage::Cli;

/// Runs make millions of small values on several threads, where the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&usage::command().get_matches()).unwrap_or_else(|error| error.exit());
    let run = |context: Context| match (cli.command.run(&context), context.exit_for_problems()) {
        // That nothing was left to do is no news after the errors that caused it.
        (Err(error), Exit::BadInput) if exit::code_for(&error) == Exit::NothingToDo => Exit::BadInput,
        (done, at_least) => done.unwrap_or_else(exit::report).max(at_least),
    };
    Context::new(cli.global).map_or_else(exit::report, run).into()
}
