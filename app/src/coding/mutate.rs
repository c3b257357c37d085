//! The job that tests whether a repository's tests would notice a mistake in the lines that a patch adds.

use std::path::PathBuf;

use serde::Serialize;
use specprobe_checks::Command;
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_harness::authorship;
use specprobe_harness::mutants::{self, CodeMutant, Fate};
use specprobe_harness::patch::{self, Applied};
use specprobe_harness::testing::{TestBench, Verification};
use specprobe_messages::{UiText, tr};

use super::bench::TestPatterns;
use crate::error::{Error, Result, Status};
use crate::host::Unit;
use crate::job::Job;
use crate::settings::SandboxSettings;
use crate::specs::plans::choose_case;

#[derive(Clone, Debug)]
pub struct MutatePatchRequest {
    /// A file, or an id in the library.
    pub spec: String,
    pub case: Option<String>,
    pub constraints: bool,
    pub repo: PathBuf,
    /// A unified diff, which may already be applied.
    pub patch: PathBuf,
    /// A shell command that runs the tests, in addition to the spec's command probes.
    pub test: Option<String>,
    pub patterns: TestPatterns,
    pub sandbox: SandboxSettings,
    pub max_mutants: usize,
    /// The share of the mutants that must be caught.
    pub min_caught: f64,
}

#[derive(Debug)]
pub struct MutatePatchOutcome {
    pub status: Status,
    pub mutants: Vec<TriedMutant>,
    /// The share of viable mutants that the tests caught, or `None` if no mutant compiled.
    pub share_caught: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct TriedMutant {
    #[serde(flatten)]
    pub mutant: CodeMutant,
    pub fate: Fate,
}

impl Job {
    pub fn mutate_patch(&self, request: MutatePatchRequest) -> Result<MutatePatchOutcome> {
        let plan = self.plan(&request.spec, request.constraints)?;
        let case = choose_case(&plan, request.case.as_deref())?;
        let mut typed = request.test.map(|run| Command { run, junit: None, cases: Vec::new() });
        let probes: Vec<_> = Command::among(case.asked.probes.iter().flatten()).cloned().collect();
        if typed.is_none() && probes.is_empty() {
            return Err(Error::bad_input(tr!(mutate_no_tests), tr!(mutate_no_tests_help)));
        }
        let source = self.path(&request.patch)?;
        let diff = file::read(&source, self.loader.encoding, DOCUMENT_LIMIT)?;
        let mut bench = self.bench(&request.repo, &request.sandbox, case, typed.as_mut())?;
        let commands: Vec<_> = typed.into_iter().chain(probes).collect();
        let applied = patch::apply(&bench.repository, &source, &diff)?;
        applied.removed.iter().for_each(|path| bench.repository.leave_out(path));
        request.patterns.protect(&mut bench, &commands, &case.spec.source.path)?;
        warn_of_one_author(self, &bench, &diff, &applied);

        let mutants = mutants::generate(&applied, &bench.protection, request.max_mutants);
        if mutants.is_empty() {
            return Err(Error::nothing_to_do(tr!(mutate_no_lines), tr!(mutate_no_lines_help)));
        }
        let unchanged = Verification::of(&bench, &commands, &applied.edits)?;
        if let Some(failure) = unchanged.outcomes.iter().find(|outcome| !outcome.is_pass()) {
            let message = tr!(mutate_tests_fail, cause = failure.evidence());
            return Err(Error::new(Status::Incomplete, message, tr!(mutate_tests_fail_help)));
        }
        bench.limits = mutants::limits_after(&unchanged, bench.limits);
        let tracker = self.track(tr!(mutate_stage), Unit::Items, mutants.len() as u64);
        let mut tried = Vec::new();
        for mutant in mutants {
            tried.push(TriedMutant { fate: mutant.test(&bench, &commands, &applied.edits)?, mutant });
            tracker.advance(1);
        }
        Ok(MutatePatchOutcome::of(tried, request.min_caught))
    }
}

impl MutatePatchOutcome {
    fn of(mutants: Vec<TriedMutant>, min_caught: f64) -> Self {
        let count = |fate| mutants.iter().filter(|tried| tried.fate == fate).count() as f64;
        let viable = count(Fate::Caught) + count(Fate::Survived);
        let share_caught = (viable > 0.0).then(|| count(Fate::Caught) / viable);
        let status = match share_caught {
            None => Status::NothingToDo,
            Some(share) if share < min_caught => Status::GateFailed,
            Some(_) => Status::Done,
        };
        Self { status, mutants, share_caught }
    }

    pub fn with_fate(&self, fate: Fate) -> impl Iterator<Item = &TriedMutant> {
        self.mutants.iter().filter(move |tried| tried.fate == fate)
    }
}

fn warn_of_one_author(job: &Job, bench: &TestBench, diff: &str, applied: &Applied) {
    if let Some(model) = authorship::author(diff) {
        return job.warn_of_own_tests(bench, model);
    }
    let tests: Vec<_> = applied.edits.keys().filter(|path| bench.protection.covers(path)).cloned().collect();
    if !tests.is_empty() && tests.len() < applied.edits.len() {
        job.warn(tr!(patch_author_wrote_tests, tests = UiText::names(&tests)));
    }
}
