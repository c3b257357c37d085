//! A run in the making: from trials that are owed calls to stored results.

use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use specprobe_messages::tr;
use specprobe_running::engine::Halt;
use specprobe_running::judge::may_need_judge;
use specprobe_running::revision::current_provenance;
use specprobe_running::trial_job::TrialJob;
use specprobe_store::{Library, StagedSamples, StoreError};
use specprobe_types::record::{Run, RunResults, Setup};

use super::model_set::{CallTracker, ModelSet, halt_error};
use super::resume;
use crate::error::{Error, Result};
use crate::job::Job;

pub(super) struct PendingRun<'a> {
    job: &'a Job,
    models: &'a ModelSet<'a>,
    pub run: Run,
    trials: Vec<TrialJob<'a>>,
}

/// A stored run, with why it is not finished, if it is not.
pub(super) struct EndedRun {
    pub results: RunResults,
    pub halt: Option<Halt>,
}

/// The calls that a run would make.
#[derive(Clone, Debug, Serialize)]
pub struct DryRun {
    /// What each model's name stands for.
    pub models: serde_json::Map<String, serde_json::Value>,
    pub calls: Vec<PlannedCall>,
    /// The most calls that would go to judges.
    pub judge_calls: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct PlannedCall {
    pub spec: String,
    pub case: String,
    pub repeat: u32,
    pub prompt: String,
}

impl<'a> PendingRun<'a> {
    pub fn new(
        job: &'a Job,
        models: &'a ModelSet,
        label: &str,
        mut setup: Setup,
        mut trials: Vec<TrialJob<'a>>,
    ) -> Self {
        models.record_in(&mut setup);
        if !models.judges.is_empty() {
            trials.iter_mut().for_each(TrialJob::await_judge);
        }
        Self { job, models, run: Run::starting(label, setup, current_provenance()), trials }
    }

    /// Goes on from `earlier`, the newest run with this one's label and shard, if there is one.
    pub fn resume(&mut self, library: &Library, earlier: Option<RunResults>) -> Result<()> {
        let Some(earlier) = earlier else {
            self.job.note(tr!(nothing_to_resume, label = &self.run.label));
            return Ok(());
        };
        let Run { id, started, finished, .. } = earlier.run;
        resume::take_up(library, earlier, &self.run, &mut self.trials)?;
        if self.pending().next().is_none() && finished.is_some() {
            self.job.warn(tr!(run_was_complete, label = &self.run.label));
        }
        (self.run.id, self.run.started, self.run.finished) = (id, started, finished);
        Ok(())
    }

    fn pending(&self) -> impl Iterator<Item = &TrialJob<'a>> {
        self.trials.iter().filter(|trial| trial.is_pending())
    }

    /// Lists the calls that [`Self::complete`] would make.
    pub fn dry_run(&self) -> DryRun {
        let has_questions = |job: &&TrialJob| job.case.asked.probes.iter().flatten().any(may_need_judge);
        let call = |TrialJob { case, trial }: &TrialJob| PlannedCall {
            spec: trial.spec.clone(),
            case: trial.case.clone(),
            repeat: trial.repeat,
            prompt: case.prompt(),
        };
        DryRun {
            models: self.run.setup.definitions.clone(),
            calls: self.pending().filter(|job| job.trial.sample.is_none()).map(call).collect(),
            judge_calls: self.pending().filter(has_questions).count() * self.models.judges.len(),
        }
    }

    /// Stores the run and makes its calls, storing each result as it arrives.
    ///
    /// `staged` holds the samples that the trials have so far.
    pub fn complete(self, mut staged: Option<StagedSamples>) -> Result<EndedRun> {
        let owed = self.pending().count();
        if owed > 0 {
            // Nothing is stored if a model cannot be called at all.
            self.models.engine()?;
        }
        let Self { job, models, mut run, mut trials } = self;
        let results =
            |run, trials: Vec<TrialJob>| RunResults { run, trials: trials.into_iter().map(|job| job.trial).collect() };
        if owed == 0 && run.finished.is_some() {
            return Ok(EndedRun { results: results(run, trials), halt: None });
        }
        let library = job.library()?;
        let writer = library.writer()?;
        run.finished = None;
        writer.begin_run(&mut run)?;
        // Every trial is stored before the first call, so that an interrupted run shows what it lacks.
        writer.put_trials(run.id, trials.iter().map(|job| &job.trial))?;
        // With no call to make, the run is stored whole or not at all.
        let writer = if owed == 0 {
            writer
        } else {
            writer.commit()?;
            staged.iter_mut().for_each(StagedSamples::keep);
            match call(job, models, &library, &run, &mut trials, owed)? {
                Some(halt @ Halt::Cancelled) => return Err(halt_error(&halt, tr!(how_to_resume))),
                Some(halt) => return Ok(EndedRun { results: results(run, trials), halt: Some(halt) }),
                None => library.writer()?,
            }
        };
        let mut results = results(run, trials);
        writer.finish_run(&mut results.run, &results.trials)?;
        writer.commit()?;
        staged.iter_mut().for_each(StagedSamples::keep);
        Ok(EndedRun { results, halt: None })
    }
}

fn call(
    job: &Job,
    models: &ModelSet,
    library: &Library,
    run: &Run,
    trials: &mut [TrialJob],
    owed: usize,
) -> Result<Option<Halt>> {
    let (engine, samples) = (models.engine()?, Mutex::new(job.library()?));
    let mut tracker = CallTracker::new(job, tr!(progress_calling), owed);
    let load = |trial: &_| samples.lock().unwrap_or_else(PoisonError::into_inner).sample(trial);
    let halt = engine.complete(trials, load, |updates| {
        let writer = library.writer()?;
        for update in updates.iter_mut() {
            if let Some(sample) = update.sample {
                update.trial.sample = Some(writer.add_sample(sample)?);
            }
        }
        writer.put_trials(run.id, updates.iter().map(|update| &*update.trial))?;
        tracker.count(updates);
        writer.commit()
    });
    halt.map_err(|error: StoreError| Error::bad_input(error.message(), tr!(how_to_resume)))
}
