//! The flags that say how a repository's commands are confined.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use specprobe_app::settings::SandboxSettings;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Sandbox")]
pub struct SandboxArgs {
    /// A shell line that starts services in the sandbox before each command
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// A shell line that runs in the sandbox after each command
    #[arg(long, value_name = "CMD")]
    teardown: Option<String>,
    /// A file or folder that commands may read beside the toolchains; may be repeated
    #[arg(long, value_name = "PATH")]
    readable: Vec<PathBuf>,
    /// The longest that one command may run [default: 300]
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<NonZeroU64>,
    /// The most memory that one command may use [default: 4096]
    #[arg(long, value_name = "MIB")]
    memory_limit: Option<NonZeroU64>,
    /// The most that one command may print [default: 16]
    #[arg(long, value_name = "MIB")]
    output_limit: Option<NonZeroU64>,
    /// Confine commands with this shell line in place of bubblewrap; each is appended to it as arguments
    #[arg(long, value_name = "CMD", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    wrapper: Option<String>,
    /// Run commands unconfined, with access to your files and the network
    #[arg(long, conflicts_with = "wrapper")]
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
