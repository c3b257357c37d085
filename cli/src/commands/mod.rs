//! One module a command.

mod add;
mod baseline;
mod calibrate;
mod check;
mod compare;
mod completions;
mod confirm;
mod context;
mod diff;
mod drift;
mod duplicates;
mod export;
mod history;
mod import;
mod init;
mod lint;
mod list;
mod log;
mod man;
mod mcp;
mod merge;
mod mutate;
mod new;
mod probes;
mod prune;
mod remove;
mod report;
mod rescore;
mod restore;
mod run;
mod runs;
mod scenarios;
mod schema;
mod search;
mod show;
mod steps;
mod task;
mod work;

use anyhow::Result;
use clap::Subcommand;
use specprobe_app::Status;

use crate::context::Context;

/// Declares each command once, under the job it serves: its module has a `run`, and an `Args` whose doc comment is its help.
macro_rules! commands {
    ($($job:literal { $($variant:ident => $module:ident,)* })*) => {
        #[derive(Subcommand)]
        pub enum Command {
            $($($variant(Box<$module::Args>),)*)*
        }

        pub const JOBS: &[(&str, &[&str])] = &[$(($job, &[$(stringify!($module)),*])),*];

        impl Command {
            pub fn run(self, context: &Context) -> Result<Status> {
                match self {
                    $($(Self::$variant(args) => Ok($module::run(*args, context)?),)*)*
                }
            }
        }
    };
}

commands! {
    "Keep and find specs" {
        Add => add,
        Search => search,
        List => list,
        Show => show,
        Duplicates => duplicates,
        Remove => remove,
    }
    "Write a spec" {
        New => new,
        Scenarios => scenarios,
        Lint => lint,
        Confirm => confirm,
        Log => log,
        Diff => diff,
        Restore => restore,
    }
    "Probe outputs" {
        Probes => probes,
        Check => check,
        Mutate => mutate,
        Run => run,
        Rescore => rescore,
        Calibrate => calibrate,
    }
    "Catch regressions" {
        Compare => compare,
        Baseline => baseline,
        History => history,
        Runs => runs,
        Report => report,
        Merge => merge,
        Export => export,
        Import => import,
        Prune => prune,
    }
    "Steer a model while it works" {
        Context => context,
        Task => task,
        Drift => drift,
        Mcp => mcp,
    }
    "Probe programs" {
        Work => work,
        Steps => steps,
    }
    "Set up" {
        Init => init,
        Completions => completions,
        Man => man,
        Schema => schema,
    }
}

impl Command {
    /// Tells whether the command may call a model or run a repository's tests, which Ctrl-C has to stop.
    pub fn starts_programs(&self) -> bool {
        use Command::*;
        matches!(
            self,
            New(_)
                | Scenarios(_)
                | Probes(_)
                | Check(_)
                | Mutate(_)
                | Run(_)
                | Rescore(_)
                | Calibrate(_)
                | Drift(_)
                | Work(_)
                | Steps(_)
        )
    }
}
