//! The commands, each in a module of its own.

mod add;
mod baseline;
mod calibrate;
mod chat;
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
mod label;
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
mod revise;
mod run;
mod runs;
mod scenarios;
mod schema;
mod search;
mod serve;
mod show;
mod steps;
mod task;
mod work;

use clap::Subcommand;
use specprobe_app::{Result, Status};
use specprobe_messages::{UiText, tr};

use crate::context::Context;

/// Declares each command once, under its heading in `--help`. Each command's module has a `run` and an `Args`.
macro_rules! commands {
    ($($job:ident { $($variant:ident => $module:ident,)* })*) => {
        #[derive(Subcommand)]
        pub enum Command {
            $($($variant(Box<$module::Args>),)*)*
        }

        /// Returns each heading of `--help` with the names of its commands.
        pub fn jobs() -> Vec<(UiText, &'static [&'static str])> {
            vec![$((tr!($job), &[$(stringify!($module)),*])),*]
        }

        impl Command {
            pub fn run(self, context: &Context) -> Result<Status> {
                match self {
                    $($(Self::$variant(args) => $module::run(*args, context),)*)*
                }
            }
        }
    };
}

commands! {
    help_job_keep_and_find_specs {
        Add => add,
        Search => search,
        List => list,
        Show => show,
        Duplicates => duplicates,
        Remove => remove,
    }
    help_job_write_a_spec {
        New => new,
        Scenarios => scenarios,
        Lint => lint,
        Confirm => confirm,
        Revise => revise,
        Log => log,
        Diff => diff,
        Restore => restore,
    }
    help_job_probe_outputs {
        Probes => probes,
        Check => check,
        Mutate => mutate,
        Run => run,
        Rescore => rescore,
        Label => label,
        Calibrate => calibrate,
    }
    help_job_catch_regressions {
        Compare => compare,
        Baseline => baseline,
        History => history,
        Runs => runs,
        Report => report,
        Serve => serve,
        Merge => merge,
        Export => export,
        Import => import,
        Prune => prune,
    }
    help_job_steer_a_model_while_it_works {
        Chat => chat,
        Context => context,
        Task => task,
        Drift => drift,
        Mcp => mcp,
    }
    help_job_probe_programs {
        Work => work,
        Steps => steps,
    }
    help_job_set_up {
        Init => init,
        Completions => completions,
        Man => man,
        Schema => schema,
    }
}

impl Command {
    /// Tells whether the command stops its own work at Ctrl-C, such as calls, programs or a scan of many files.
    pub fn is_cancellable(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Add(_)
                | Duplicates(_)
                | New(_)
                | Revise(_)
                | Scenarios(_)
                | Probes(_)
                | Check(_)
                | Mutate(_)
                | Run(_)
                | Rescore(_)
                | Calibrate(_)
                | Chat(_)
                | Drift(_)
                | Work(_)
                | Steps(_)
        )
    }
}
