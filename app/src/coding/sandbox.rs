//! Configures the sandbox from flags and the `[sandbox]` table, asking consent for what the project's files chose.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use specprobe_harness::HarnessError;
use specprobe_harness::sandbox::{Config, Confinement, Limits, Sandbox};
use specprobe_messages::{UiText, tr};

use crate::consent::Approval;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::settings::SandboxSettings;

/// A project setting that needs consent.
enum Grant<'a> {
    Wrapper(&'a str),
    Unconfined,
    Setup(&'a str),
    Teardown(&'a str),
    Read(&'a Path),
    Set(&'a str, &'a str),
}

impl Job {
    /// Opens a sandbox. The user's `flags` override the project's settings, and need no consent.
    pub(super) fn sandbox(&self, flags: &SandboxSettings) -> Result<Sandbox> {
        let project = &self.settings.sandbox;
        let mut readable = self.real_paths(&project.readable, &self.settings.folder)?;
        let approval = approval(&grants(flags, project, &readable));
        readable.extend(self.real_paths(&flags.readable, Path::new("."))?);
        approval.map(|approval| self.require_consent(approval)).transpose()?;

        let confinement = confinement(flags).or_else(|| confinement(project)).unwrap_or(Confinement::Namespaces);
        if confinement == Confinement::Off {
            self.warn(tr!(sandbox_is_off));
        }
        let config = Config {
            confinement,
            limits: limits(flags, project),
            readable,
            variables: project.env.clone().into_iter().chain(flags.env.clone()).collect(),
            setup: flags.setup.clone().or_else(|| project.setup.clone()),
            teardown: flags.teardown.clone().or_else(|| project.teardown.clone()),
            host: self.environment.clone(),
            temporary: self.temporary_folder(),
            cancel: self.cancel.clone(),
        };
        Sandbox::new(config).map_err(with_help)
    }

    /// Resolves `~` and links, so that the user approves the real paths that commands will see.
    fn real_paths(&self, paths: &[PathBuf], folder: &Path) -> Result<Vec<PathBuf>> {
        let real = |path: &PathBuf| {
            let in_home = path.strip_prefix("~").ok().zip(self.environment.get("HOME"));
            let whole = in_home.map_or_else(|| folder.join(path), |(rest, home)| Path::new(home).join(rest));
            whole.canonicalize().map_err(|cause| {
                tr!(sandbox_path_unreadable, path = path.to_string_lossy(), cause = cause.to_string()).into()
            })
        };
        paths.iter().map(real).collect()
    }

    fn temporary_folder(&self) -> PathBuf {
        let named = self.environment.get(if cfg!(windows) { "TEMP" } else { "TMPDIR" });
        named.filter(|folder| !folder.is_empty()).map_or("/tmp", String::as_str).into()
    }
}

fn wrapper(settings: &SandboxSettings) -> Option<&str> {
    settings.wrapper.as_deref().filter(|line| !line.trim().is_empty())
}

fn confinement(settings: &SandboxSettings) -> Option<Confinement> {
    wrapper(settings).map(|line| Confinement::Wrapper(line.into())).or(settings.no_sandbox.then_some(Confinement::Off))
}

fn limits(flags: &SandboxSettings, project: &SandboxSettings) -> Limits {
    let limit = |typed: Option<NonZeroU64>, set| typed.or(set).map(NonZeroU64::get);
    let default = Limits::default();
    Limits {
        time: limit(flags.time_limit, project.time_limit).map_or(default.time, Duration::from_secs),
        memory_mib: limit(flags.memory_limit, project.memory_limit).unwrap_or(default.memory_mib),
        output_mib: limit(flags.output_limit, project.output_limit).unwrap_or(default.output_mib),
    }
}

/// Lists the project's settings that need consent, leaving out those that a flag overrides.
fn grants<'a>(flags: &SandboxSettings, project: &'a SandboxSettings, readable: &'a [PathBuf]) -> Vec<Grant<'a>> {
    let loosened = wrapper(project).map(Grant::Wrapper).or(project.no_sandbox.then_some(Grant::Unconfined));
    let mut grants = Vec::from_iter(loosened.filter(|_| confinement(flags).is_none()));
    grants.extend(project.setup.as_deref().filter(|_| flags.setup.is_none()).map(Grant::Setup));
    grants.extend(project.teardown.as_deref().filter(|_| flags.teardown.is_none()).map(Grant::Teardown));
    grants.extend(readable.iter().map(|path| Grant::Read(path)));
    grants.extend(project.env.iter().map(|(name, value)| Grant::Set(name, value)));
    grants
}

fn approval(grants: &[Grant]) -> Option<Approval> {
    let actions = UiText::statements(grants.iter().map(Grant::message));
    let key = grants.iter().map(Grant::key).collect::<Vec<_>>().join("; ");
    (!grants.is_empty()).then(|| Approval { key, request: tr!(sandbox_consent, actions) })
}

impl Grant<'_> {
    /// Returns the text under which consent is stored on disk. The wording must never change.
    fn key(&self) -> String {
        match self {
            Self::Wrapper(line) => format!("run {line:?} in place of the sandbox"),
            Self::Unconfined => "run commands with no sandbox".into(),
            Self::Setup(line) => format!("run {line:?} before each command"),
            Self::Teardown(line) => format!("run {line:?} after each command"),
            Self::Read(path) => format!("let commands read {path:?}"),
            Self::Set(name, value) => format!("set {name:?} to {value:?} for commands"),
        }
    }

    fn message(&self) -> UiText {
        let quoted = |text: &str| format!("{text:?}");
        match self {
            Self::Wrapper(line) => tr!(sandbox_action_wrapper, line = quoted(line)),
            Self::Unconfined => tr!(sandbox_action_unconfined),
            Self::Setup(line) => tr!(sandbox_action_setup, line = quoted(line)),
            Self::Teardown(line) => tr!(sandbox_action_teardown, line = quoted(line)),
            Self::Read(path) => tr!(sandbox_action_read, path = format!("{path:?}")),
            Self::Set(name, value) => tr!(sandbox_action_set, name = quoted(name), value = quoted(value)),
        }
    }
}

fn with_help(error: HarnessError) -> Error {
    let help = match error {
        HarnessError::NoSandbox(_) => tr!(sandbox_unavailable_help),
        HarnessError::NamespacesDenied(_) => tr!(sandbox_namespaces_denied_help),
        HarnessError::Wrapper { .. } => tr!(sandbox_wrapper_failed_help),
        HarnessError::Scratch(_) => tr!(sandbox_scratch_failed_help),
        HarnessError::Pattern { .. } | HarnessError::Cancelled => return error.into(),
    };
    Error::bad_input(error.message(), help)
}
