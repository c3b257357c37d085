//! Prepares a repository and a sandbox for running its tests.

use std::collections::BTreeSet;
use std::path::Path;

use specprobe_checks::Command;
use specprobe_formats::file;
use specprobe_harness::testing::{Protection, TestBench};
use specprobe_harness::{Repository, authorship};
use specprobe_messages::{UiText, tr};
use specprobe_running::case::PlannedCase;

use crate::consent::Approval;
use crate::error::Result;
use crate::job::Job;
use crate::settings::SandboxSettings;

/// The user's patterns for adding and removing protected files, in `.gitignore` syntax.
#[derive(Clone, Debug, Default)]
pub struct TestPatterns {
    pub protect: Vec<String>,
    pub unprotect: Vec<String>,
}

impl TestPatterns {
    /// Protects the tests, the scripts that `commands` start, and the spec.
    pub(super) fn protect(&self, bench: &mut TestBench, commands: &[Command], spec: &Path) -> Result<()> {
        let lines: Vec<_> = commands.iter().map(|command| command.run.as_str()).collect();
        let spec: Vec<_> = bench.repository.name_of(&file::resolved(spec)).into_iter().collect();
        bench.protection = Protection::new(&bench.repository, &lines, &spec, &self.protect, &self.unprotect)?;
        Ok(())
    }
}

impl Job {
    /// Reads a repository and opens its sandbox. The case's command probes need consent, except those that run the same
    /// command as `typed`, which the user gave. Secrets in `typed` are masked.
    pub fn bench(
        &self,
        repo: &Path,
        flags: &SandboxSettings,
        case: PlannedCase,
        typed: Option<&mut Command>,
    ) -> Result<TestBench> {
        let repository = self.repository(repo)?;
        let probes: Vec<_> = Command::among(case.asked.probes.iter().flatten()).collect();
        let lines =
            probes.iter().map(|probe| &probe.run).filter(|line| typed.as_ref().is_none_or(|typed| typed.run != **line));
        let lines: BTreeSet<_> = lines.map(|line| format!("{line:?}")).collect();
        if !lines.is_empty() {
            let lines = Vec::from_iter(lines).join(", ");
            let key = format!("run these tests: {lines}");
            self.require_consent(Approval { key, request: tr!(tests_consent, lines) })?;
        }
        let commands: Vec<_> = probes.into_iter().chain(typed.as_deref()).collect();
        let mut bench = TestBench::new(repository, self.sandbox(flags)?, &commands, &case.prompt());
        if let Some(typed) = typed {
            bench.mask(typed);
        }
        Ok(bench)
    }

    /// Reads a repository, and names the secrets that were left out, since a test may fail without them.
    pub(super) fn repository(&self, folder: &Path) -> Result<Repository> {
        let repository = Repository::read(&self.path(folder)?)?;
        let withheld = Vec::from_iter(repository.withheld());
        if !withheld.is_empty() {
            self.note(tr!(repository_secrets_withheld, files = UiText::names(&withheld)));
        }
        Ok(repository)
    }

    /// Warns if the model that writes the code also wrote some of the tests.
    pub(super) fn warn_of_own_tests(&self, bench: &TestBench, model: &str) {
        let tests = authorship::tests_by(bench, model);
        if !tests.is_empty() {
            self.warn(tr!(model_wrote_own_tests, model, tests = UiText::names(&tests)));
        }
    }
}
