//! One run of a shell command, and the outcome that it gives a command probe.

use specprobe_checks::Command;
use specprobe_messages::{UiText, tr};

use super::junit::{CaseStatus, TestCase};
use super::log::{self, Counts};
use super::outcome::{Evidence, TestOutcome};
use crate::sandbox::Ending;

/// The result of running one shell command in a clean copy.
#[derive(Clone, Debug)]
pub struct TestRun {
    pub ending: Ending,
    pub log: String,
    pub seconds: f64,
    /// The test cases in the JUnit reports that the command wrote.
    pub cases: Vec<TestCase>,
    /// Protected files that the command changed, removed or added.
    pub tampered: Vec<String>,
}

impl TestRun {
    /// Returns the test cases in the command's report. If the command names cases, returns only those.
    pub fn cases_of<'a>(&'a self, command: &'a Command) -> impl Iterator<Item = &'a TestCase> {
        let is_named =
            |case: &TestCase| command.cases.is_empty() || command.cases.iter().any(|name| case.is_named(name));
        self.report_of(command).filter(move |case| is_named(case))
    }

    fn report_of<'a>(&'a self, command: &'a Command) -> impl Iterator<Item = &'a TestCase> {
        self.cases.iter().filter(|case| command.junit.as_deref().is_none_or(|junit| is_within(&case.report, junit)))
    }

    pub fn counts(&self) -> Option<Counts> {
        log::counts(&self.log)
    }

    /// Decides the outcome of `command` from this run.
    ///
    /// `is_own` returns whether a module belongs to the project, even if not yet written, rather than to a package that
    /// should be installed.
    pub fn outcome(&self, command: &Command, is_own: impl Fn(&str) -> bool) -> TestOutcome {
        let failure = |failure: UiText, log: &str| match log::environment_fault(log, &is_own) {
            Some(fault) => TestOutcome::Environment(Evidence::of_environment(fault)),
            None if log.trim().is_empty() => TestOutcome::Code(failure.into()),
            None => TestOutcome::Code(tr!(tests_failure_with_log, failure, log = log::gist(log)).into()),
        };
        let status = match &self.ending {
            _ if !self.tampered.is_empty() => {
                return TestOutcome::Code(tr!(tests_changed_protected_file, path = &self.tampered[0]).into());
            }
            Ending::SetupFailed => {
                let fault = tr!(environment_setup_failed, log = log::gist(&self.log));
                return TestOutcome::NotRun(Evidence::of_environment(fault));
            }
            Ending::Stopped(excess) => return TestOutcome::Code(excess.message().into()),
            Ending::Exited(status) => *status,
        };
        let cases: Vec<_> = self.cases_of(command).collect();
        let count = |status: CaseStatus| cases.iter().filter(|case| case.status == status).count();
        if let Some(first) = cases.iter().find(|case| case.status == CaseStatus::Failed) {
            let what = tr!(
                tests_failed_with_first,
                failed = count(CaseStatus::Failed),
                count = cases.len(),
                first = first.title()
            );
            return failure(what, &format!("{}\n{}", first.details, first.message));
        }

        let absent = command.cases.iter().find(|name| !cases.iter().any(|case| case.is_named(name)));
        let has_report = self.report_of(command).next().is_some();
        let is_whole = has_report && !self.report_of(command).any(TestCase::is_load_failure);
        let cases_decide = !command.cases.is_empty() && (absent.is_none() || is_whole);
        let counts = self.counts();
        // pytest and unittest exit 5 when they find no test.
        let ran_none = (has_report && count(CaseStatus::Passed) == 0
            || counts.is_some_and(|counts| counts.passed + counts.failed == 0))
            && [0, 5].contains(&status);
        if status != 0 && !cases_decide && !ran_none {
            return match log::missing_program(&self.log)
                .filter(|name| counts.is_none() && (status == 127 || !is_own(name)))
            {
                Some(name) => TestOutcome::NotRun(Evidence::of_environment(tr!(environment_lacks_program, name))),
                None => failure(tr!(tests_exit_status, status), &self.log),
            };
        }
        let skipped = cases.iter().find(|case| case.status == CaseStatus::Skipped).filter(|_| cases_decide);
        let not_run = |why: UiText| TestOutcome::NotRun(why.into());
        let passed = |count: u64| TestOutcome::Pass(tr!(tests_passed, count).into());
        match (absent, skipped, counts) {
            _ if !has_report && !ran_none && (command.junit.is_some() || absent.is_some()) => not_run(
                command.junit.as_ref().map_or(tr!(tests_wrote_no_report), |path| tr!(tests_wrote_nothing_to, path)),
            ),
            (Some(name), _, _) => not_run(tr!(tests_none_named, name)),
            (_, Some(case), _) => not_run(tr!(tests_case_skipped, test = case.title())),
            _ if count(CaseStatus::Passed) > 0 => passed(count(CaseStatus::Passed) as u64),
            _ if ran_none => not_run(tr!(tests_none_ran)),
            (_, _, Some(Counts { failed: count @ 1.., .. })) => failure(tr!(tests_failed, count), &self.log),
            (_, _, Some(counts)) => passed(counts.passed),
            (_, _, None) => TestOutcome::Pass(tr!(tests_exit_status, status = 0).into()),
        }
    }
}

/// Returns whether `report` is the path `junit` or lies inside it.
pub fn is_within(report: &str, junit: &str) -> bool {
    let junit = std::path::Path::new(junit);
    std::path::Path::new(report).starts_with(junit.strip_prefix(".").unwrap_or(junit))
}
