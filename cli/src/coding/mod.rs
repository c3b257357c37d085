//! What the commands that run a repository's code share.

pub mod check;
pub mod mutate;
pub mod sandbox;
pub mod screen;
pub mod session;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use clap::Args;
use specprobe_checks::Command;
use specprobe_formats::source;
use specprobe_harness::Repository;
use specprobe_harness::testing::{Bench, Protection};
use specprobe_running::plan::PlannedCase;

use self::sandbox::SandboxArgs;
use crate::context::Context;
use crate::terminal;

/// Which files are tests.
#[derive(Args)]
pub struct ProtectionArgs {
    /// Protect these files as tests too, written as in .gitignore; may be repeated
    #[arg(long, value_name = "PATTERN")]
    protect: Vec<String>,
    /// Treat these files as code, though they look like tests or their settings; may be repeated
    #[arg(long, value_name = "PATTERN")]
    unprotect: Vec<String>,
}

impl ProtectionArgs {
    /// The spec is protected with the tests.
    pub fn apply(&self, bench: &mut Bench, commands: &[Command], spec: &Path) -> Result<()> {
        let lines: Vec<_> = commands.iter().map(|command| command.run.as_str()).collect();
        let spec: Vec<_> = bench.repository.name_of(&source::resolved(spec)).into_iter().collect();
        bench.protection = Protection::new(&bench.repository, &lines, &spec, &self.protect, &self.unprotect)?;
        Ok(())
    }
}

/// Gets consent to the case's command probes, except those that run the `typed` line, and readies the repository.
pub fn bench(
    context: &Context,
    repo: &Path,
    sandbox: &SandboxArgs,
    case: PlannedCase,
    typed: Option<&Command>,
) -> Result<Bench> {
    let repository = Repository::read(repo)?;
    let probes: Vec<_> = Command::among(case.sheet.probes.iter().flatten()).collect();
    let lines = probes.iter().map(|probe| &probe.run).filter(|line| typed.is_none_or(|typed| typed.run != **line));
    let lines: BTreeSet<_> = lines.map(|line| format!("{line:?}")).collect();
    if !lines.is_empty() {
        context.require(&format!("run these tests: {}", Vec::from_iter(lines).join(", ")))?;
    }
    let commands: Vec<_> = probes.into_iter().chain(typed).collect();
    Ok(Bench::new(repository, sandbox.open(context)?, &commands, &case.prompt()))
}

pub fn warn_of_own_marking(who: &str, tests: &[String]) {
    if !tests.is_empty() {
        terminal::warn(format!("{who} wrote both the code and its tests ({}); review the tests", tests.join(", ")));
    }
}
