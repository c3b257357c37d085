//! The flags that say how a repository's commands are confined.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use specprobe_app::settings::SandboxSettings;

use crate::help::help;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = help!(help_heading_sandbox))]
pub struct SandboxArgs {
    #[arg(long, value_name = "CMD", help = help!(help_sandbox_args_setup))]
    setup: Option<String>,
    #[arg(long, value_name = "CMD", help = help!(help_sandbox_args_teardown))]
    teardown: Option<String>,
    #[arg(long, value_name = "PATH", help = help!(help_sandbox_args_readable))]
    readable: Vec<PathBuf>,
    #[arg(long, value_name = "SECONDS", help = help!(help_sandbox_args_time_limit))]
    time_limit: Option<NonZeroU64>,
    #[arg(long, value_name = "MIB", help = help!(help_sandbox_args_memory_limit))]
    memory_limit: Option<NonZeroU64>,
    #[arg(long, value_name = "MIB", help = help!(help_sandbox_args_output_limit))]
    output_limit: Option<NonZeroU64>,
    #[arg(long, value_name = "CMD", value_parser = clap::builder::NonEmptyStringValueParser::new(),
        help = help!(help_sandbox_args_wrapper))]
    wrapper: Option<String>,
    #[arg(long, conflicts_with = "wrapper", help = help!(help_sandbox_args_no_sandbox))]
    no_sandbox: bool,
}

impl From<SandboxArgs> for SandboxSettings {
    fn from(args: SandboxArgs) -> Self {
        let SandboxArgs { setup, teardown, readable, time_limit, memory_limit, output_limit, wrapper, no_sandbox } =
            args;
        let env = Default::default();
        Self { setup, teardown, readable, env, time_limit, memory_limit, output_limit, wrapper, no_sandbox }
    }
}
