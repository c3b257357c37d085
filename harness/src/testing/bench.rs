//! Runs commands in a sandbox, each in a clean copy of the repository.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Instant, SystemTime};

use specprobe_checks::{Command, Probe};
use specprobe_running::grader::{Grader, Grades, OpenProbe, Submission};
use specprobe_types::record::{Answer, Unscored};
use specprobe_types::secrets::Secrets;
use specprobe_types::text::{MIB, slashed};

use super::junit;
use super::outcome::TestOutcome;
use super::protection::{self, Protection};
use super::run::{TestRun, is_within};
use crate::error::HarnessError;
use crate::repository::{Edits, Repository};
use crate::sandbox::scratch::{self, Scratch};
use crate::sandbox::{Limits, Sandbox};

const REPORT_LIMIT: u64 = 64 * MIB;

/// A repository, and the sandbox that its commands run in.
pub struct TestBench {
    pub repository: Repository,
    pub protection: Protection,
    pub limits: Limits,
    sandbox: Sandbox,
    /// The spec's text, which may name modules that have not been written yet.
    task: String,
    /// Maps each masked command to the command as it was typed.
    typed: HashMap<String, String>,
    secrets: Secrets,
}

impl TestBench {
    /// Creates a bench with no protected files. Existing JUnit reports that `commands` name are left out of the
    /// repository, so that a stale one is never read.
    pub fn new(mut repository: Repository, sandbox: Sandbox, commands: &[&Command], task: &str) -> Self {
        let reports: Vec<_> = commands.iter().filter_map(|command| command.junit.as_deref()).collect();
        let is_stale = |(name, text): &(String, &str)| {
            reports.iter().any(|junit| is_within(name, junit)) && junit::read(name, text).is_some()
        };
        let stale: Vec<_> = repository.texts().filter(is_stale).map(|(name, _)| name).collect();
        stale.iter().for_each(|name| repository.leave_out(name));
        let (protection, typed, secrets) = Default::default();
        Self { repository, protection, limits: sandbox.limits(), sandbox, task: task.into(), typed, secrets }
    }

    /// Masks the secrets in a command that the user typed, and in all later test output. Only the sandbox gets the real
    /// values.
    pub fn mask(&mut self, command: &mut Command) {
        let typed = command.run.clone();
        self.secrets = self.secrets.and(&Secrets::in_command(&typed));
        self.secrets.hide(&mut command.run);
        self.typed.insert(command.run.clone(), typed);
    }

    /// Runs `line` in a new copy of the repository with `edits` applied.
    pub fn run(&self, line: &str, edits: &Edits) -> Result<TestRun, HarnessError> {
        let line = self.typed.get(line).map_or(line, String::as_str);
        let scratch = self.sandbox.scratch()?;
        let copy = scratch.copy();
        self.repository.copy_to(&copy, edits)?;
        let before = stamps(&copy);
        let mut sealed: Vec<_> = before.keys().filter(|path| self.protection.covers(path)).cloned().collect();
        sealed.sort();

        let started = Instant::now();
        let (ending, mut log) = self.sandbox.run(line, &scratch, &self.repository, &sealed, &self.limits)?;
        let seconds = started.elapsed().as_secs_f64();
        self.secrets.hide(&mut log);

        let after = stamps(&copy);
        let mut written: Vec<_> = after.keys().filter(|path| before.get(*path) != after.get(*path)).collect();
        written.sort();
        let is_planted = |path: &&&String| {
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            self.protection.is_hook(path) && self.repository.is_folder(folder)
        };
        let changed = sealed.iter().filter(|path| before.get(*path) != after.get(*path));
        let tampered = changed.chain(written.iter().filter(is_planted).copied()).cloned().collect();
        let reports = written.iter().filter(|path| path.ends_with(".xml") || line.contains(path.as_str()));
        let reports = reports.map(|path| ((*path).clone(), copy.join(path))).chain(temporary_reports(line, &scratch));
        let cases = reports.filter_map(|(name, file)| {
            let mut report = String::from_utf8_lossy(&scratch::read_plain_file(&file, REPORT_LIMIT)?).into_owned();
            self.secrets.hide(&mut report);
            junit::read(&name, &report)
        });
        Ok(TestRun { ending, log, seconds, cases: cases.flatten().collect(), tampered })
    }

    pub fn outcome(&self, command: &Command, run: &TestRun) -> TestOutcome {
        let is_module = |path: &str, module: &str| path.split(['/', '.']).any(|part| part == module);
        let is_own = |module: &str| {
            self.task.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|word| word == module)
                || self.repository.names().any(|path| is_module(&path.replace("test_", ""), module))
        };
        run.outcome(command, |module| !protection::RUNNER_MODULES.contains(&module) && is_own(module))
    }
}

/// Answers command probes on the unedited repository, running each distinct command once.
impl Grader for TestBench {
    fn takes(&self, probe: &Probe) -> bool {
        matches!(probe, Probe::Command(_))
    }

    fn grade(&self, Submission { language, .. }: Submission, probes: &[OpenProbe]) -> Grades {
        let mut runs = HashMap::new();
        let answer = |command: &Command| match runs
            .entry(command.run.clone())
            .or_insert_with(|| self.run(&command.run, &Edits::new()))
        {
            Ok(run) => self.outcome(command, run).to_answer(language),
            Err(error) => Answer::unscored_with(Unscored::TestsNotRun, error.message().in_language(language)),
        };
        Command::among(probes.iter().map(|open| open.probe)).map(answer).collect()
    }
}

/// File metadata that changes when the file is written or replaced, even if its contents and times are restored.
#[derive(PartialEq)]
struct Stamp {
    size: u64,
    modified: SystemTime,
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

fn stamps(copy: &Path) -> HashMap<String, Stamp> {
    let stamp = |file: std::path::PathBuf| {
        let found = file.symlink_metadata().ok()?;
        let stamp = Stamp {
            size: found.len(),
            modified: found.modified().ok()?,
            #[cfg(unix)]
            inode: {
                use std::os::unix::fs::MetadataExt;
                (found.ino(), found.ctime(), found.ctime_nsec())
            },
        };
        Some((slashed(file.strip_prefix(copy).ok()?), stamp))
    };
    scratch::files_below(copy).filter_map(stamp).collect()
}

/// Lists the files in the sandbox's `/tmp` that the command names. Other files there may be test data, not reports.
fn temporary_reports(line: &str, scratch: &Scratch) -> Vec<(String, std::path::PathBuf)> {
    let named: Vec<_> = line.split([' ', '=', '"', '\'', ';', '>']).filter(|word| word.starts_with("/tmp/")).collect();
    let folder = scratch.part("tmp");
    let with_name =
        |file: std::path::PathBuf| Some((format!("/tmp/{}", slashed(file.strip_prefix(&folder).ok()?)), file));
    let files = scratch::files_below(&folder).filter_map(with_name);
    files.filter(|(name, _)| named.iter().any(|named| is_within(name, named))).collect()
}
