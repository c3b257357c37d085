//! The `specprobe` command: arguments, settings, the terminal and reports.

mod allocator;
mod args;
mod commands;
mod context;
mod exit;
mod help;
mod host;
mod interrupt;
mod layout;
mod mcp;
mod terminal;
mod typing;
mod usage;
mod views;

use std::process::ExitCode;

use specprobe_app::Status;

use crate::context::Context;

fn main() -> ExitCode {
    allocator::return_memory_promptly();
    let cli = usage::parse();
    let run = |context: Context| {
        if cli.command.is_cancellable() {
            interrupt::watch(context.cancel.clone());
        }
        match cli.command.run(&context) {
            Ok(status) => context.status(status),
            // Earlier errors left nothing to do, and they have been reported, so this one is not printed.
            Err(error) if error.status == Status::NothingToDo && context.has_problems() => Status::BadInput,
            Err(error) => context.status(exit::report(error)),
        }
    };
    exit::code(Context::new(cli.global, usage::with_help).map_or_else(exit::report, run)).into()
}
