//! One `work` run and its tries. It is saved after every step, so that it can be resumed.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;
use specprobe_formats::file::{self, Encoding, TABLE_LIMIT};
use specprobe_harness::work::{ATTEMPTS, Agent, Assignment, WorkState, WorkStop};
use specprobe_harness::{Repository, patch};
use specprobe_messages::{UiText, tr};
use specprobe_models::Failure;
use specprobe_store::Library;
use specprobe_types::record::{Run, Unscored, Verdict};
use specprobe_types::{Problem, Sample, text};

use super::events::{Checkpoint, CheckpointDecision, WorkEvent};
use super::tries::{Try, TryEnding};
use crate::error::{Error, Result};
use crate::host::Event;
use crate::job::Job;
use crate::models::setup_error;

/// The contents of the file from which a run is resumed.
#[derive(Serialize, Deserialize)]
struct SavedWork {
    /// A digest of the task, the commands and the policy.
    terms: String,
    /// A digest of the original contents of the files that were edited.
    originals: String,
    tries: Vec<Try>,
    #[serde(rename = "progress")]
    state: WorkState,
}

pub struct Session<'a> {
    pub run: Run,
    pub tries: Vec<Try>,
    job: &'a Job,
    library: &'a Library,
    assignment: &'a Assignment,
    agent: &'a Agent<'a>,
    terms: String,
    state: WorkState,
    /// Whether the current try was resumed at its checkpoint.
    was_paused: bool,
}

impl<'a> Session<'a> {
    /// Stores `run` if it is new, or else resumes it. `policy` identifies the model or rules that do the work.
    pub fn open(
        job: &'a Job,
        library: &'a Library,
        run: Run,
        assignment: &'a Assignment,
        agent: &'a Agent,
        policy: &str,
    ) -> Result<Self> {
        let terms = text::digest(json!([assignment.task, assignment.commands, policy]).to_string());
        let state = agent.begin(&assignment.task);
        let mut session =
            Self { run, tries: Vec::new(), job, library, assignment, agent, terms, state, was_paused: false };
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
        &self.agent.baseline.bench.repository
    }

    fn originals(&self, state: &WorkState) -> String {
        let texts: Vec<_> = state.edits.keys().map(|path| self.repository().text(path)).collect();
        text::digest(json!(texts).to_string())
    }

    fn save(&self) -> Result<()> {
        let (terms, originals) = (self.terms.clone(), self.originals(&self.state));
        let saved = SavedWork { terms, originals, tries: self.tries.clone(), state: self.state.clone() };
        Ok(file::write_atomically(&self.file(), &serde_json::to_vec(&saved).map_err(UiText::verbatim)?)?)
    }

    fn restore(&mut self) -> Result<()> {
        let id = self.run.id;
        let cannot = |cause: UiText| Error::bad_input(tr!(work_cannot_resume, id, cause), tr!(work_start_afresh_help));
        let file = self.file();
        if !file.exists() {
            return Err(cannot(tr!(work_not_saved)));
        }
        let saved = file::read(&file, Encoding::default(), TABLE_LIMIT)?;
        let saved: SavedWork =
            serde_json::from_str(&saved).map_err(|error| Problem::new(&file, UiText::verbatim(error)))?;
        if saved.terms != self.terms {
            return Err(cannot(tr!(work_terms_changed)));
        } else if saved.originals != self.originals(&saved.state) {
            return Err(cannot(tr!(work_repository_changed)));
        }
        self.state = self.agent.take_up(saved.state)?.map_err(cannot)?;
        self.tries = saved.tries;
        self.was_paused = self.is_at_checkpoint();
        Ok(())
    }

    pub fn is_at_checkpoint(&self) -> bool {
        self.state.is_at_checkpoint()
    }

    pub fn patch(&self) -> String {
        patch::write(self.repository(), &self.state.edits)
    }

    /// Runs the current try until it ends, and stores it. `decided` answers its checkpoint in advance.
    ///
    /// If the job is cancelled, nothing from the step in progress is saved.
    pub fn work(&mut self, decided: Option<CheckpointDecision>) -> Result<Try> {
        loop {
            let Some(stop) = self.advance()? else { continue };
            let why = if let WorkStop::Incomplete(why, _) = stop { why } else { Unscored::WorkStopped };
            let (ending, reason) = match stop {
                WorkStop::Solved => (TryEnding::Solved, tr!(try_solved)),
                WorkStop::OutOfAttempts => (TryEnding::Failed, tr!(try_out_of_attempts, count = ATTEMPTS)),
                WorkStop::GaveUp(reason) => (TryEnding::Failed, reason),
                WorkStop::OutOfBudget(reason) => (TryEnding::OutOfBudget, reason),
                WorkStop::Incomplete(_, reason) => (TryEnding::Unscored, reason),
                WorkStop::Outage(error) => match error.failure {
                    Failure::TooLong | Failure::Rejected => (TryEnding::Unscored, error.message()),
                    Failure::Moderated => (TryEnding::Failed, error.message()),
                    Failure::QuotaSpent
                    | Failure::Outage
                    | Failure::Unavailable
                    | Failure::Crashed
                    | Failure::Cancelled => (TryEnding::Paused, error.message()),
                    Failure::Setup => {
                        self.store(TryEnding::Paused, why, error.message())?;
                        return Err(setup_error(&error));
                    }
                },
                WorkStop::Checkpoint => match decided.unwrap_or_else(|| self.ask()) {
                    CheckpointDecision::GoOn => {
                        self.state.past_checkpoint = true;
                        continue;
                    }
                    CheckpointDecision::Accept => (TryEnding::Accepted, tr!(try_accepted)),
                    CheckpointDecision::GiveUp => (TryEnding::Failed, tr!(try_given_up)),
                    CheckpointDecision::Later => (TryEnding::Paused, tr!(try_paused)),
                },
            };
            return self.store(ending, why, reason);
        }
    }

    /// Advances the agent once and saves its state. Tells the host if a tool call ran.
    fn advance(&mut self) -> Result<Option<WorkStop>> {
        self.job.cancel.check()?;
        let steps_before = self.state.ledger.steps.len();
        let stop = self.agent.advance(&mut self.state)?;
        self.save()?;
        let WorkState { ledger, outcomes, .. } = &self.state;
        if let Some(step) = ledger.steps.get(steps_before).cloned() {
            let deciding = outcomes.iter().find(|outcome| !outcome.is_pass()).or(outcomes.first());
            let tests = deciding.filter(|_| step.tool == "run_tests" && step.refusal.is_none()).cloned();
            self.tell(WorkEvent::Step { number: steps_before + 1, step, tests });
        }
        Ok(stop)
    }

    pub fn tell(&self, event: WorkEvent) {
        self.job.host.event(Event::Work(event));
    }

    fn ask(&self) -> CheckpointDecision {
        let checkpoint = Checkpoint {
            patch: self.patch(),
            steps: self.state.ledger.steps.len(),
            changed_files: self.state.edits.len(),
            failures: self.state.attempts.clone(),
            allowed_attempts: ATTEMPTS,
            remark: self.state.remark().map(String::from),
        };
        match self.job.host.checkpoint(&checkpoint) {
            Some(decision) => decision,
            // With nobody to ask, resuming a paused try means that it should continue.
            None if self.was_paused => CheckpointDecision::GoOn,
            None => {
                self.tell(WorkEvent::Paused(checkpoint));
                CheckpointDecision::Later
            }
        }
    }

    /// Stores the current try as a trial. `why` is the reason to record if it is unscored.
    fn store(&self, mut ending: TryEnding, why: Unscored, reason: UiText) -> Result<Try> {
        let (repeat, state) = (self.tries.len() as u32, &self.state);
        let mut trial = match ending {
            TryEnding::Paused | TryEnding::Unscored => self.assignment.unscored(repeat, state, why, &reason),
            _ => self.assignment.trial(repeat, state, &reason),
        };
        if ending == TryEnding::Failed && trial.answers[0][0].verdict == Verdict::Unscored {
            ending = TryEnding::Unscored;
        }
        let sample = Sample::of_answer(self.patch()).with_prompt(&self.assignment.task);
        let writer = self.library.writer()?;
        trial.sample = Some(writer.add_sample(&sample)?);
        writer.put_trials(self.run.id, [&trial])?;
        writer.commit()?;
        Ok(Try {
            repeat,
            ending,
            reason: reason.into(),
            failure: state.failure_class().map(String::from),
            steps: state.ledger.steps.len(),
            refusals: state.ledger.refusals(),
            observation_tokens: state.ledger.observation_tokens(),
            failed_attempts: state.attempts.len(),
            files: state.edits.keys().cloned().collect(),
        })
    }

    /// Records a finished try, and resets the state so that the next starts from the untouched repository.
    pub fn move_on(&mut self, ended: Try) -> Result<()> {
        self.tries.push(ended);
        self.state = self.agent.begin(&self.assignment.task);
        self.was_paused = false;
        self.save()
    }

    pub fn finish(&mut self) -> Result<()> {
        let trials = self.library.trials(self.run.id)?;
        let writer = self.library.writer()?;
        writer.finish_run(&mut self.run, &trials)?;
        writer.commit()?;
        Ok(std::fs::remove_file(self.file()).map_err(UiText::verbatim)?)
    }
}
