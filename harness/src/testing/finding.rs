//! What one run of a command says about a probe.

use serde::{Deserialize, Serialize};
use specprobe_checks::Command;
use specprobe_types::record::{Answer, Unscored, Verdict};

use super::junit::{Status, TestCase};
use super::log::{self, Counts};
use crate::sandbox::Ending;

/// Each holds its evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finding {
    Pass(String),
    /// The code is at fault.
    Code(String),
    /// It failed for want of a package, a service or the network.
    Environment(String),
    /// The tests could not be started, or there are none.
    NotRun(String),
}

impl Finding {
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Pass(_))
    }

    pub fn evidence(&self) -> &str {
        let (Self::Pass(evidence) | Self::Code(evidence) | Self::Environment(evidence) | Self::NotRun(evidence)) = self;
        evidence
    }

    pub fn to_answer(&self) -> Answer {
        let verdict = match self {
            Self::Pass(_) => Verdict::Pass,
            Self::Code(_) => Verdict::Fail,
            Self::Environment(_) | Self::NotRun(_) => {
                return Answer::unscored_with(Unscored::TestsNotRun, self.evidence());
            }
        };
        Answer::new(verdict, self.evidence())
    }
}

/// What became of one shell line in one clean copy.
#[derive(Clone, Debug)]
pub struct TestRun {
    pub ending: Ending,
    pub log: String,
    pub seconds: f64,
    /// From the JUnit files that it wrote.
    pub cases: Vec<TestCase>,
    /// Protected files that it changed, removed or added.
    pub tampered: Vec<String>,
}

impl TestRun {
    /// The cases in the command's report; only the named ones, if it names any.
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

    /// `is_own` tells the project's modules, written or yet to be, from those that should be installed.
    pub fn finding(&self, command: &Command, is_own: impl Fn(&str) -> bool) -> Finding {
        let failure = |what: String, log: &str| match log::environment_fault(log, &is_own) {
            Some(fault) => Finding::Environment(format!("environment: {fault}")),
            None if log.trim().is_empty() => Finding::Code(what),
            None => Finding::Code(format!("{what}: {}", log::gist(log))),
        };
        let status = match &self.ending {
            _ if !self.tampered.is_empty() => {
                return Finding::Code(format!("the run changed the protected file {}", self.tampered[0]));
            }
            Ending::SetupFailed => {
                return Finding::NotRun(format!("environment: the set-up command failed: {}", log::gist(&self.log)));
            }
            Ending::Stopped(excess) => return Finding::Code(excess.message().into()),
            Ending::Exited(status) => *status,
        };
        let cases: Vec<_> = self.cases_of(command).collect();
        let count = |status: Status| cases.iter().filter(|case| case.status == status).count();
        if let Some(first) = cases.iter().find(|case| case.status == Status::Failed) {
            let what = format!("{} of {} failed; {}", count(Status::Failed), tests(cases.len() as u64), first.title());
            return failure(what, &format!("{}\n{}", first.details, first.message));
        }

        let absent = command.cases.iter().find(|name| !cases.iter().any(|case| case.is_named(name)));
        let has_report = self.report_of(command).next().is_some();
        let is_whole = has_report && !self.report_of(command).any(TestCase::is_load_failure);
        let cases_decide = !command.cases.is_empty() && (absent.is_none() || is_whole);
        let counts = self.counts();
        // pytest and unittest exit 5 when they find no test.
        let ran_none = (has_report && count(Status::Passed) == 0
            || counts.is_some_and(|counts| counts.passed + counts.failed == 0))
            && [0, 5].contains(&status);
        if status != 0 && !cases_decide && !ran_none {
            return match log::missing_program(&self.log)
                .filter(|name| counts.is_none() && (status == 127 || !is_own(name)))
            {
                Some(name) => {
                    Finding::NotRun(format!("environment: `{name}` is not installed where the sandbox can see it"))
                }
                None => failure(format!("exit status {status}"), &self.log),
            };
        }
        let skipped = cases.iter().find(|case| case.status == Status::Skipped).filter(|_| cases_decide);
        match (absent, skipped, counts) {
            _ if !has_report && !ran_none && (command.junit.is_some() || absent.is_some()) => Finding::NotRun(format!(
                "the command wrote no test cases to {}",
                command.junit.as_deref().unwrap_or("a JUnit file")
            )),
            (Some(name), _, _) => Finding::NotRun(format!("no test is named `{name}`")),
            (_, Some(case), _) => Finding::NotRun(format!("{} was skipped", case.title())),
            _ if count(Status::Passed) > 0 => Finding::Pass(format!("{} passed", tests(count(Status::Passed) as u64))),
            _ if ran_none => Finding::NotRun("the command ran no tests".into()),
            (_, _, Some(Counts { failed: failed @ 1.., .. })) => {
                failure(format!("{} failed", tests(failed)), &self.log)
            }
            (_, _, Some(Counts { passed, .. })) => Finding::Pass(format!("{} passed", tests(passed))),
            (_, _, None) => Finding::Pass("exit status 0".into()),
        }
    }
}

/// Whether `report` is the file that `junit` names, or in the folder that it names.
pub fn is_within(report: &str, junit: &str) -> bool {
    let junit = std::path::Path::new(junit);
    std::path::Path::new(report).starts_with(junit.strip_prefix(".").unwrap_or(junit))
}

pub fn tests(count: u64) -> String {
    format!("{count} test{}", if count == 1 { "" } else { "s" })
}
