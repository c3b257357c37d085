//! The sandbox as flags and `[sandbox]` ask for it, with consent to what the project's files chose.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result};
use clap::Args;
use specprobe_harness::HarnessError;
use specprobe_harness::sandbox::{Config, Confinement, Limits, Sandbox};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal;

/// Both the flags and the `[sandbox]` table.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Sandbox", about = None, long_about = None)]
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

impl SandboxArgs {
    pub fn open(&self, context: &Context) -> Result<Sandbox> {
        let project = &context.settings.sandbox;
        let host = context.environment.clone();
        let mut asked = Vec::new();

        let confinement = confinement(&self.wrapper, self.no_sandbox).or_else(|| {
            confinement(&project.wrapper, project.no_sandbox).inspect(|confinement| {
                asked.push(match confinement {
                    Confinement::Wrapper(line) => format!("run {line:?} in place of the sandbox"),
                    _ => "run commands with no sandbox".into(),
                });
            })
        });
        let mut line = |typed: &Option<String>, set: &Option<String>, when: &str| {
            typed
                .clone()
                .or_else(|| set.clone().inspect(|line| asked.push(format!("run {line:?} {when} each command"))))
        };
        let (setup, teardown) =
            (line(&self.setup, &project.setup, "before"), line(&self.teardown, &project.teardown, "after"));
        let mut readable = real_paths(&project.readable, &context.settings.folder, &host)?;
        asked.extend(readable.iter().map(|path| format!("let commands read {path:?}")));
        asked.extend(project.env.iter().map(|(name, value)| format!("set {name:?} to {value:?} for commands")));
        readable.extend(real_paths(&self.readable, Path::new("."), &host)?);
        if !asked.is_empty() {
            context.require(&asked.join("; "))?;
        }

        if confinement == Some(Confinement::Off) {
            terminal::warn("there is no sandbox: commands can reach your files and the network");
        }
        let limit = |typed: Option<NonZeroU64>, set| typed.or(set).map(NonZeroU64::get);
        let default = Limits::default();
        let limits = Limits {
            time: limit(self.time_limit, project.time_limit).map_or(default.time, Duration::from_secs),
            memory_mib: limit(self.memory_limit, project.memory_limit).unwrap_or(default.memory_mib),
            output_mib: limit(self.output_limit, project.output_limit).unwrap_or(default.output_mib),
        };
        let (confinement, variables) = (confinement.unwrap_or(Confinement::Namespaces), project.env.clone());
        let temporary = std::env::temp_dir();
        Sandbox::new(Config { confinement, limits, readable, variables, setup, teardown, host, temporary })
            .map_err(refusal)
    }
}

fn confinement(wrapper: &Option<String>, no_sandbox: bool) -> Option<Confinement> {
    let wrapper = wrapper.clone().filter(|line| !line.trim().is_empty());
    wrapper.map(Confinement::Wrapper).or(no_sandbox.then_some(Confinement::Off))
}

/// With links resolved, so that what is approved is what is shown to commands.
fn real_paths(paths: &[PathBuf], folder: &Path, host: &BTreeMap<String, String>) -> Result<Vec<PathBuf>> {
    let real = |path: &PathBuf| {
        let in_home = path.strip_prefix("~").ok().zip(host.get("HOME")).map(|(rest, home)| Path::new(home).join(rest));
        let whole = in_home.unwrap_or_else(|| folder.join(path));
        whole.canonicalize().with_context(|| format!("{} cannot be made readable", path.display()))
    };
    paths.iter().map(real).collect()
}

fn refusal(error: HarnessError) -> anyhow::Error {
    let help = match error {
        HarnessError::NoSandbox(_) => {
            "on Linux, install bubblewrap and allow user namespaces; or confine commands yourself with --wrapper CMD, \
             or accept the risk with --no-sandbox"
        }
        HarnessError::Wrapper(_) => {
            "a wrapper runs the arguments that follow it, as in: docker run --rm -v $SPECPROBE_COPY:$SPECPROBE_COPY IMAGE"
        }
        _ => "check that the folder for temporary files can be written",
    };
    Stop::bad_input(error, help)
}
