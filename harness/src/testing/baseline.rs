//! Records the test results before any work, and verifies that a patch really makes the tests pass.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use specprobe_checks::Command;
use specprobe_messages::{UiText, tr};

use super::bench::TestBench;
use super::junit::{CaseStatus, TestCase};
use super::log;
use super::outcome::TestOutcome;
use super::protection::started_by;
use super::run::TestRun;
use crate::error::HarnessError;
use crate::repository::Edits;
use crate::sandbox::Ending;

/// The minimum length of a test name to rename. A shorter name could occur in a test file by chance.
const DISTINCTIVE_LENGTH: usize = 6;
const NAMES_TRIED: usize = 20;
const FAILING_LINES: [(&str, &str); 4] =
    [(".py", "raise SystemExit(1)"), (".js", "throw 1"), (".mjs", "throw 1"), (".rb", "exit 1")];

pub struct Baseline<'a> {
    pub bench: &'a TestBench,
    pub commands: &'a [Command],
    pub before: Verification,
}

/// The results of running every command on one version of the code.
#[derive(Clone)]
pub struct Verification {
    /// One outcome per command, in order.
    pub outcomes: Vec<TestOutcome>,
    /// The runs, keyed by shell command.
    pub runs: HashMap<String, TestRun>,
}

impl Verification {
    pub fn of(bench: &TestBench, commands: &[Command], edits: &Edits) -> Result<Self, HarnessError> {
        let mut runs = HashMap::new();
        for command in commands {
            if let Entry::Vacant(new) = runs.entry(command.run.clone()) {
                new.insert(bench.run(&command.run, edits)?);
            }
        }
        let outcomes = commands.iter().map(|command| bench.outcome(command, &runs[&command.run])).collect();
        Ok(Self { outcomes, runs })
    }

    pub fn is_pass(&self) -> bool {
        self.outcomes.iter().all(TestOutcome::is_pass)
    }
}

impl<'a> Baseline<'a> {
    pub fn take(bench: &'a TestBench, commands: &'a [Command]) -> Result<Self, HarnessError> {
        Ok(Self { bench, commands, before: Verification::of(bench, commands, &Edits::new())? })
    }

    /// Finds a command that no change to the code could make pass, and returns it with the reason.
    pub fn obstacle(&self) -> Option<(&Command, UiText)> {
        let mut outcomes = self.commands.iter().zip(&self.before.outcomes);
        outcomes
            .find(|(_, outcome)| matches!(outcome, TestOutcome::NotRun(_)))
            .map(|(command, outcome)| (command, outcome.evidence()))
    }

    pub fn verify(&self, edits: &Edits) -> Result<Verification, HarnessError> {
        if edits.is_empty() {
            return Ok(self.before.clone());
        }
        let mut after = Verification::of(self.bench, self.commands, edits)?;
        for ((command, before), outcome) in self.commands.iter().zip(&self.before.outcomes).zip(&mut after.outcomes) {
            let fault = match &*outcome {
                TestOutcome::Pass(_) => self.evasion(command, &after.runs[&command.run]),
                // Code can print anything, so blame the environment only if the same fault occurred before the work.
                TestOutcome::Environment(fault) | TestOutcome::NotRun(fault) if outcome != before => {
                    Some(fault.fact.clone())
                }
                _ => None,
            };
            if let Some(fault) = fault {
                *outcome = TestOutcome::Code(fault.into());
            }
        }
        let mut controlled = HashSet::new();
        for (position, command) in self.commands.iter().enumerate() {
            if after.is_pass()
                && controlled.insert(&command.run)
                && let Some(fault) = self.control(&command.run, edits, &after.runs[&command.run])?
            {
                after.outcomes[position] = TestOutcome::Code(fault.into());
            }
        }
        Ok(after)
    }

    /// Checks whether a run that looks successful dropped or skipped tests that existed before. Returns the reason if
    /// so.
    fn evasion(&self, command: &Command, after: &TestRun) -> Option<UiText> {
        let before = &self.before.runs[&command.run];
        let tally = |run: &TestRun, wanted: fn(&TestCase) -> bool| {
            let mut titles = HashMap::<_, usize>::new();
            run.cases_of(command)
                .filter(|case| wanted(case))
                .for_each(|case| *titles.entry(case.title()).or_default() += 1);
            titles
        };
        let passed = tally(after, |case| case.status == CaseStatus::Passed);
        let required = tally(before, |case| case.status != CaseStatus::Skipped && !case.is_load_failure());
        if let Some(title) =
            required.iter().filter(|(title, count)| passed.get(*title) < Some(count)).map(|(title, _)| title).min()
        {
            return Some(tr!(evasion_test_gone, test = title));
        }
        let skipped_before = tally(before, |case| case.status == CaseStatus::Skipped);
        let mut skipped = after.cases_of(command).filter(|case| case.status == CaseStatus::Skipped);
        if let Some(case) =
            skipped.find(|case| !skipped_before.contains_key(&case.title()) && !self.tests_quote(&case.message))
        {
            return Some(tr!(evasion_test_skipped, test = case.title()));
        }
        let is_loaded =
            |failure: &TestCase| passed.keys().any(|title| !required.contains_key(title) && *title != failure.title());
        if let Some(failure) = before.cases_of(command).find(|case| case.is_load_failure() && !is_loaded(case)) {
            return Some(tr!(evasion_file_not_run, file = &failure.name));
        }
        if passed.is_empty() { self.shortfall(&command.run, before, after) } else { None }
    }

    /// Does what `evasion` does for a run with no JUnit report, using the counts in the runner's summary.
    fn shortfall(&self, line: &str, before: &TestRun, after: &TestRun) -> Option<UiText> {
        let [was, is] = [before, after].map(|run| run.counts().unwrap_or_default());
        let tests_skip = || self.texts(true).any(|(_, text)| text.contains("skip") || text.contains("xfail"));
        if is.passed < was.passed + was.failed {
            Some(tr!(evasion_fewer_passed, before = was.passed + was.failed, passed = is.passed))
        } else if is.skipped > was.skipped && !tests_skip() {
            Some(tr!(evasion_tests_skipped))
        } else {
            log::lacks_summary(line, &after.log).then(|| tr!(evasion_no_summary))
        }
    }

    /// Checks that a success really came from the tests, by changing them in a way that must affect the result.
    fn control(&self, line: &str, edits: &Edits, after: &TestRun) -> Result<Option<UiText>, HarnessError> {
        match (after.cases.is_empty(), after.counts()) {
            (false, _) => self.forgery(line, edits, after),
            (true, None) => self.early_exit(line, edits),
            (true, Some(_)) => Ok(None),
        }
    }

    /// Appends a failing line to a test script. If the command still succeeds, something ends the script early.
    fn early_exit(&self, line: &str, edits: &Edits) -> Result<Option<UiText>, HarnessError> {
        pattern!(ENDS_ITSELF = r"(?i)exit|quit|\.main\(");
        let script =
            line.split_whitespace().last().and_then(|word| self.bench.repository.resolve(word)).unwrap_or_default();
        let is_started = started_by(&self.bench.repository, line).contains(&script);
        let failure = FAILING_LINES.iter().find(|(extension, _)| script.ends_with(extension));
        let text = self.bench.repository.text(&script).filter(|text| is_started && !ENDS_ITSELF.is_match(text));
        let Some(((_, failure), text)) = failure.zip(text) else { return Ok(None) };
        let mut edits = edits.clone();
        edits.insert(script.clone(), format!("{text}\n{failure}\n"));
        let is_early = self.bench.run(line, &edits)?.ending == Ending::Exited(0);
        Ok(is_early.then(|| tr!(evasion_early_exit, script)))
    }

    fn tests_quote(&self, words: &str) -> bool {
        let quoted = [format!("\"{words}\""), format!("'{words}'")];
        !words.is_empty() && self.texts(true).any(|(_, text)| quoted.iter().any(|quoted| text.contains(quoted)))
    }

    /// Renames one test and runs the tests again. A report that still lists the old name was not written by the runner.
    fn forgery(&self, line: &str, edits: &Edits, after: &TestRun) -> Result<Option<UiText>, HarnessError> {
        let stem = |case: &TestCase| case.name.split(['[', '(']).next().unwrap_or_default().trim().to_owned();
        let is_in = |protected: bool, name: &str| self.texts(protected).any(|(_, text)| text.contains(name));
        let known: HashSet<_> = self.before.runs[line].cases.iter().map(TestCase::title).collect();
        let mut passed: Vec<_> = after.cases.iter().filter(|case| case.status == CaseStatus::Passed).collect();
        passed.sort_by_cached_key(|case| !known.contains(&case.title()));
        let mut names = passed
            .into_iter()
            .map(|case| (stem(case), case))
            .filter(|(name, _)| name.len() >= DISTINCTIVE_LENGTH)
            .take(NAMES_TRIED);
        let Some((name, case)) = names.find(|(name, _)| is_in(true, name) && !is_in(false, name)) else {
            return Ok(None);
        };

        let new_name = format!("{name}_{}", fastrand::u32(..));
        let renamed = self.texts(true).filter(|(_, text)| text.contains(&name));
        let mut edits = edits.clone();
        edits.extend(renamed.map(|(path, text)| (path, text.replace(&name, &new_name))));
        let is_forged = self.bench.run(line, &edits)?.cases.contains(case);
        Ok(is_forged.then(|| tr!(evasion_forged_report, report = &case.report)))
    }

    fn texts(&self, protected: bool) -> impl Iterator<Item = (String, &str)> {
        let texts = self.bench.repository.texts().filter(|(path, _)| !path.ends_with(".xml") && !path.ends_with(".md"));
        texts.filter(move |(path, _)| self.bench.protection.covers(path) == protected)
    }
}
