//! Runs one shell command in a sandbox, isolated from the user's files.

mod bubblewrap;
mod limits;
mod process;
pub(crate) mod scratch;
mod toolchains;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use specprobe_messages::{UiText, tr};
use specprobe_types::Cancel;
use specprobe_types::text::{MIB, slashed};

use self::bubblewrap::View;
use self::scratch::Scratch;
use self::toolchains::Toolchains;
use crate::error::HarnessError;
use crate::repository::{Repository, link};

pub use self::limits::{Ending, Excess, Limits};

const INSIDE: &str = include_str!("inside.sh");
const SETUP_FAILED: (i32, &str) = (125, "specprobe: the set-up command failed\n");
const FILE_SIZE_LIMIT: u64 = 2048 * MIB;

/// Environment variables that select or locate a toolchain.
const TOOLCHAIN_VARIABLES: [&str; 10] = [
    "CARGO_HOME",
    "CONDA_PREFIX",
    "GOPATH",
    "GOROOT",
    "JAVA_HOME",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "VIRTUAL_ENV",
];
/// Environment variables that tell a container client where its engine is.
const WRAPPER_VARIABLES: [&str; 4] = ["CONTAINER_HOST", "DOCKER_CONTEXT", "DOCKER_HOST", "XDG_RUNTIME_DIR"];

#[derive(Clone, Debug, PartialEq)]
pub enum Confinement {
    Namespaces,
    /// A shell command supplied by the user, to which our command is appended as arguments. It must keep the folder
    /// `$SPECPROBE_COPY` accessible.
    Wrapper(String),
    Off,
}

#[derive(Clone, Debug)]
pub struct Config {
    pub confinement: Confinement,
    pub limits: Limits,
    /// Absolute paths that commands may read, in addition to the toolchains.
    pub readable: Vec<PathBuf>,
    pub variables: BTreeMap<String, String>,
    pub setup: Option<String>,
    pub teardown: Option<String>,
    /// The user's environment. Only a few of its variables reach a command.
    pub host: BTreeMap<String, String>,
    /// The folder in which scratch copies are made.
    pub temporary: PathBuf,
    /// Stops the running command and prevents others from starting.
    pub cancel: Cancel,
}

pub struct Sandbox {
    config: Config,
    /// The program and arguments that come before the shell on the command line.
    launcher: Vec<PathBuf>,
    /// `PATH` without its relative entries, which could run the repository's own programs outside the sandbox.
    path: OsString,
    home: PathBuf,
    toolchains: Vec<PathBuf>,
}

impl Sandbox {
    /// Creates a sandbox, and fails unless a trial command really starts in it.
    pub fn new(config: Config) -> Result<Self, HarnessError> {
        let variable = |name: &str| config.host.get(name).map(PathBuf::from);
        let path = variable("PATH").unwrap_or_default();
        let path: Vec<_> = std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
        let home = variable("HOME").filter(|home| home.is_absolute() && home.parent().is_some());
        let home = home.unwrap_or_else(|| "/home/tester".into());
        let launcher = match &config.confinement {
            Confinement::Namespaces => vec![find_bubblewrap(&path)?],
            Confinement::Wrapper(line) => {
                ["sh", "-c", &format!("{} \"$@\"", line.trim()), "sh"].map(PathBuf::from).into()
            }
            Confinement::Off => vec!["env".into()],
        };
        let toolchains = Toolchains::readable(&path, &home, variable("RUSTUP_HOME"));
        Scratch::sweep(&config.temporary);
        let path = std::env::join_paths(path).unwrap_or_default();
        let sandbox = Self { config, launcher, path, home, toolchains };
        sandbox.check_it_starts()?;
        Ok(sandbox)
    }

    fn check_it_starts(&self) -> Result<(), HarnessError> {
        let (scratch, limits) = (self.scratch()?, Limits::default());
        let mut command = self.launch(&scratch, &Repository::empty("/tmp/copy"), &[])?;
        command.args(["sh", "-c", r#"cd "$SPECPROBE_COPY" && echo ready"#]);
        match (process::supervise(command, &limits, &self.config.cancel)?, &self.config.confinement) {
            ((Ending::Exited(0), output), _) if output.contains("ready") => Ok(()),
            ((_, output), Confinement::Wrapper(line)) => {
                Err(HarnessError::Wrapper { line: line.clone(), output: output.trim().into() })
            }
            ((_, output), _) if bubblewrap::was_denied(&output) => {
                Err(HarnessError::NamespacesDenied(output.trim().into()))
            }
            ((_, output), _) => Err(HarnessError::NoSandbox(UiText::verbatim(output.trim()))),
        }
    }

    pub fn limits(&self) -> Limits {
        self.config.limits
    }

    pub(crate) fn scratch(&self) -> Result<Scratch, HarnessError> {
        Ok(Scratch::new(&self.config.temporary)?)
    }

    /// Runs `line` in the scratch copy of `repository`. Paths in its output are relative to the copy.
    pub(crate) fn run(
        &self,
        line: &str,
        scratch: &Scratch,
        repository: &Repository,
        sealed: &[String],
        limits: &Limits,
    ) -> Result<(Ending, String), HarnessError> {
        let Config { setup, teardown, variables, .. } = &self.config;
        let mut command = self.launch(scratch, repository, sealed)?;
        // These are set only inside the sandbox. Otherwise a variable such as `LD_PRELOAD` would affect the launcher.
        command.args(variables.iter().map(|(name, value)| format!("{name}={value}")));
        command.args(["sh", "-c", INSIDE, "sh", line]);
        command.args([setup, teardown].map(|line| line.as_deref().unwrap_or(":")));
        command.args([limits.memory_mib.saturating_mul(1024), FILE_SIZE_LIMIT / 512].map(|limit| limit.to_string()));
        let (ending, mut output) = process::supervise(command, limits, &self.config.cancel)?;
        for folder in [repository.root(), &scratch.copy()] {
            output = output.replace(&format!("{}/", folder.display()), "");
        }
        let is_setup = setup.is_some() && ending == Ending::Exited(SETUP_FAILED.0) && output.contains(SETUP_FAILED.1);
        Ok((if is_setup { Ending::SetupFailed } else { ending }, output))
    }

    /// Builds the start of the command line: the launcher, then `env SPECPROBE_COPY=…`.
    fn launch(
        &self,
        scratch: &Scratch,
        repository: &Repository,
        sealed: &[String],
    ) -> Result<std::process::Command, HarnessError> {
        let Config { confinement, host, .. } = &self.config;
        let from_host = |names: &'static [&str]| names.iter().filter_map(|name| host.get_key_value(*name));
        let mut command = std::process::Command::new(&self.launcher[0]);
        // The launcher does not start in the copy, where a wrapper could pick up scripts and settings that a model
        // edited.
        command.args(&self.launcher[1..]).env_clear();
        let (root, mut copy) = (repository.root(), scratch.copy());
        command.envs(from_host(&TOOLCHAIN_VARIABLES)).env("PATH", &self.path).env("HOME", &self.home);
        command.envs([("LANG", "C.UTF-8"), ("NO_COLOR", "1"), ("PYTHONDONTWRITEBYTECODE", "1"), ("USER", "tester")]);
        if *confinement == Confinement::Namespaces {
            // The repository's own `bin` may be on `PATH`. The original must not be mounted over the copy.
            let is_copied = |path: &PathBuf| path.strip_prefix(root).is_ok_and(|name| repository.has(&slashed(name)));
            let toolchains = self.toolchains.iter().filter(|path| !is_copied(path));
            let readable: Vec<_> =
                toolchains.chain(&self.config.readable).chain(repository.dependencies()).cloned().collect();
            View { scratch, root, home: &self.home, readable: &readable, sealed }.add_arguments(&mut command)?;
            copy = root.into();
        } else {
            command.envs(from_host(&WRAPPER_VARIABLES)).env("TMPDIR", scratch.part("tmp")).env("SPECPROBE_COPY", &copy);
            for folder in repository.dependencies() {
                link(folder, &copy.join(folder.strip_prefix(root).unwrap_or(folder)))?;
            }
        }
        command.arg("env").arg(format!("SPECPROBE_COPY={}", copy.display()));
        Ok(command)
    }
}

fn find_bubblewrap(path: &[PathBuf]) -> Result<PathBuf, HarnessError> {
    if !cfg!(target_os = "linux") {
        return Err(HarnessError::NoSandbox(tr!(sandbox_needs_linux)));
    }
    let found = path.iter().map(|folder| folder.join("bwrap")).find(|program| toolchains::is_program(program));
    found.ok_or_else(|| HarnessError::NoSandbox(tr!(sandbox_needs_bubblewrap)))
}
