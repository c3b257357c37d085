//! One module a command.

mod add;
mod check;
mod compare;
mod confirm;
mod context;
mod diff;
pub mod lint;
mod list;
mod log;
mod probes;
mod remove;
mod restore;
mod run;
mod runs;
pub mod show;
mod task;

use anyhow::Result;
use clap::Subcommand;

use crate::context::Context;
use crate::exit::Exit;

/// Declares each command once: its module has an `Args`, whose doc comment is its help, and a `run`.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(Subcommand)]
        pub enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            pub fn run(self, context: &Context) -> Result<Exit> {
                match self {
                    $(Self::$variant(args) => $module::run(*args, context),)*
                }
            }
        }
    };
}

commands! {
    Add => add,
    List => list,
    Show => show,
    Remove => remove,
    Confirm => confirm,
    Log => log,
    Diff => diff,
    Restore => restore,
    Context => context,
    Task => task,
    Lint => lint,
    Probes => probes,
    Check => check,
    Run => run,
    Runs => runs,
    Compare => compare,
}
