//! One `work` run: its tries, saved after every step so that it can be resumed.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use specprobe_formats::file::{self, Encoding, TABLE_LIMIT};
use specprobe_harness::work::{ATTEMPTS, Assignment, Halt, Progress, Work};
use specprobe_harness::{Repository, patch};
use specprobe_models::Failure;
use specprobe_store::Library;
use specprobe_types::record::{Run, Verdict};
use specprobe_types::{Problem, Sample, text};

use super::screen::{self, Decision};
use crate::exit::{CHECK_SETUP, Stop};

/// How one try ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Solved,
    /// By a person, with tests still failing.
    Accepted,
    Failed,
    OutOfBudget,
    /// The environment was at fault, or the model's reply could not be had.
    Unscored,
    /// At the checkpoint or by an outage; it can be resumed.
    Paused,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Try {
    pub repeat: u32,
    pub ending: Ending,
    pub reason: String,
    pub failure: Option<String>,
    pub steps: usize,
    pub refusals: usize,
    pub observation_tokens: u64,
    pub failed_attempts: usize,
    pub files: Vec<String>,
}

/// The file from which a run is resumed.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// Of the task, the commands and the policy.
    terms: String,
    /// Of the files that were edited, as the repository had them.
    originals: String,
    tries: Vec<Try>,
    progress: Progress,
}

pub struct Session<'a> {
    pub run: Run,
    pub tries: Vec<Try>,
    library: &'a Library,
    assignment: &'a Assignment,
    work: &'a Work<'a>,
    terms: String,
    progress: Progress,
}

impl Ending {
    pub fn has_patch(self) -> bool {
        matches!(self, Self::Solved | Self::Accepted)
    }
}

impl<'a> Session<'a> {
    /// Stores `run` if it is new, and otherwise takes it up where it stopped. `policy` identifies who works.
    pub fn open(
        library: &'a Library,
        run: Run,
        assignment: &'a Assignment,
        work: &'a Work,
        policy: &str,
    ) -> Result<Self> {
        let terms = text::digest(serde_json::to_string(&(&assignment.task, &assignment.commands, policy))?);
        let progress = work.begin(&assignment.task);
        let mut session = Self { run, tries: Vec::new(), library, assignment, work, terms, progress };
        if session.run.id == 0 {
            let writer = library.writer()?;
            writer.begin_run(&mut session.run)?;
            writer.commit()?;
            session.save()?;
        } else {
            session.restore()?;
        }
        Ok(session)
    }

    fn file(&self) -> PathBuf {
        self.library.folder().join(format!("work/{}.json", self.run.id))
    }

    fn repository(&self) -> &Repository {
        &self.work.baseline.bench.repository
    }

    fn originals(&self, progress: &Progress) -> String {
        let texts: Vec<_> = progress.edits.keys().map(|path| self.repository().text(path)).collect();
        text::digest(serde_json::json!(texts).to_string())
    }

    fn save(&self) -> Result<()> {
        let (terms, originals) = (self.terms.clone(), self.originals(&self.progress));
        let saved = Saved { terms, originals, tries: self.tries.clone(), progress: self.progress.clone() };
        Ok(file::write_atomically(&self.file(), &serde_json::to_vec(&saved)?)?)
    }

    fn restore(&mut self) -> Result<()> {
        let cannot = |why: &str| {
            Stop::bad_input(format!("run #{} cannot be resumed: {why}", self.run.id), "start afresh, without --resume")
        };
        let file = self.file();
        if !file.exists() {
            return Err(cannot("it holds no saved work"));
        }
        let saved = file::read(&file, Encoding::default(), TABLE_LIMIT)?;
        let saved: Saved = serde_json::from_str(&saved).map_err(|error| Problem::new(&file, error))?;
        if saved.terms != self.terms {
            return Err(cannot("it had another spec, test command or model"));
        } else if saved.originals != self.originals(&saved.progress) {
            return Err(cannot("a file that it edited has changed in the repository"));
        }
        self.progress = self.work.take_up(saved.progress)?.map_err(|refusal| cannot(&refusal))?;
        self.tries = saved.tries;
        Ok(())
    }

    pub fn is_at_checkpoint(&self) -> bool {
        self.progress.is_at_checkpoint()
    }

    pub fn patch(&self) -> String {
        patch::write(self.repository(), &self.progress.edits)
    }

    /// Works on the current try until it ends, and stores it. `decided` answers its checkpoint in advance.
    pub fn work(&mut self, decided: Option<Decision>) -> Result<Try> {
        loop {
            let steps_before = self.progress.ledger.steps.len();
            let halt = self.work.advance(&mut self.progress)?;
            self.save()?;
            if self.progress.ledger.steps.len() > steps_before {
                screen::step(&self.progress);
            }
            let (ending, reason) = match halt {
                None => continue,
                Some(Halt::Solved) => (Ending::Solved, "the tests pass in a clean copy".into()),
                Some(Halt::OutOfAttempts) => (Ending::Failed, format!("all {ATTEMPTS} attempts failed")),
                Some(Halt::GaveUp(reason)) => (Ending::Failed, reason),
                Some(Halt::OutOfBudget(reason)) => (Ending::OutOfBudget, reason),
                Some(Halt::Incomplete(reason)) => (Ending::Unscored, reason.into()),
                Some(Halt::Outage(error)) => match error.failure {
                    Failure::TooLong | Failure::Rejected => (Ending::Unscored, error.to_string()),
                    Failure::Unavailable | Failure::Crashed | Failure::Cancelled => (Ending::Paused, error.to_string()),
                    Failure::Setup => {
                        self.store(Ending::Paused, error.to_string())?;
                        return Err(Stop::bad_input(error, CHECK_SETUP));
                    }
                },
                Some(Halt::Checkpoint) => match self.decide(decided)? {
                    Some(Decision::GoOn) => {
                        self.progress.past_checkpoint = true;
                        continue;
                    }
                    Some(Decision::Accept) => {
                        (Ending::Accepted, "accepted at the checkpoint, with tests failing".into())
                    }
                    Some(Decision::GiveUp) => (Ending::Failed, "given up at the checkpoint".into()),
                    None => (Ending::Paused, "stopped at the checkpoint".into()),
                },
            };
            return self.store(ending, reason);
        }
    }

    fn decide(&self, decided: Option<Decision>) -> Result<Option<Decision>> {
        if decided.is_some() {
            return Ok(decided);
        }
        screen::checkpoint(&self.progress, &self.patch());
        screen::ask()
    }

    fn store(&self, mut ending: Ending, reason: String) -> Result<Try> {
        let (repeat, progress) = (self.tries.len() as u32, &self.progress);
        let mut trial = match ending {
            Ending::Paused | Ending::Unscored => self.assignment.unscored(repeat, progress, &reason),
            _ => self.assignment.trial(repeat, progress, &reason),
        };
        if ending == Ending::Failed && trial.answers[0][0].verdict == Verdict::Unscored {
            ending = Ending::Unscored;
        }
        let writer = self.library.writer()?;
        trial.sample = Some(writer.add_sample(&Sample::of_answer(self.patch()).with_prompt(&self.assignment.task))?);
        writer.put_trials(self.run.id, [&trial])?;
        writer.commit()?;
        Ok(Try {
            repeat,
            ending,
            reason,
            failure: progress.failure_class().map(String::from),
            steps: progress.ledger.steps.len(),
            refusals: progress.ledger.refusals(),
            observation_tokens: progress.ledger.observation_tokens(),
            failed_attempts: progress.attempts.len(),
            files: progress.edits.keys().cloned().collect(),
        })
    }

    /// Puts a try that has ended behind it, so that the next starts from the untouched repository.
    pub fn move_on(&mut self, ended: Try) -> Result<()> {
        self.tries.push(ended);
        self.progress = self.work.begin(&self.assignment.task);
        self.save()
    }

    pub fn finish(&mut self) -> Result<()> {
        let trials = self.library.trials(self.run.id)?;
        let writer = self.library.writer()?;
        writer.finish_run(&mut self.run, &trials)?;
        writer.commit()?;
        Ok(std::fs::remove_file(self.file())?)
    }
}
