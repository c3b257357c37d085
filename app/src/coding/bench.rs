//! Readying a repository for its tests to be run.

use std::collections::BTreeSet;
use std::path::Path;

use specprobe_checks::Command;
use specprobe_harness::Repository;
use specprobe_harness::testing::Bench;
use specprobe_messages::tr;
use specprobe_running::case::PlannedCase;

use crate::consent::Approval;
use crate::error::Result;
use crate::job::Job;
use crate::settings::SandboxSettings;

impl Job {
    /// Reads a repository and opens its sandbox. The case's command probes need consent, except those that run the
    /// line which the user `typed`.
    pub fn bench(
        &self,
        repo: &Path,
        flags: &SandboxSettings,
        case: PlannedCase,
        typed: Option<&Command>,
    ) -> Result<Bench> {
        let repository = Repository::read(repo)?;
        let probes: Vec<_> = Command::among(case.asked.probes.iter().flatten()).collect();
        let lines = probes.iter().map(|probe| &probe.run).filter(|line| typed.is_none_or(|typed| typed.run != **line));
        let lines: BTreeSet<_> = lines.map(|line| format!("{line:?}")).collect();
        if !lines.is_empty() {
            let lines = Vec::from_iter(lines).join(", ");
            let key = format!("run these tests: {lines}");
            self.require_consent(Approval { key, request: tr!(tests_consent, lines) })?;
        }
        let commands: Vec<_> = probes.into_iter().chain(typed).collect();
        Ok(Bench::new(repository, self.sandbox(flags)?, &commands, &case.prompt()))
    }
}
