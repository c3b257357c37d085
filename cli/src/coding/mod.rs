//! What the commands that run a repository's code share.

pub mod mutate;
pub mod screen;
pub mod session;

use std::path::Path;

use anyhow::Result;
use clap::Args;
use specprobe_checks::Command;
use specprobe_formats::source;
use specprobe_harness::testing::{Bench, Protection};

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

pub fn warn_of_own_marking(who: &str, tests: &[String]) {
    if !tests.is_empty() {
        terminal::warn(format!("{who} wrote both the code and its tests ({}); review the tests", tests.join(", ")));
    }
}
