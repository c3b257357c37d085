//! A run in the making: from trials that are owed calls to stored results.

use specprobe_formats::file::compactor;
use specprobe_messages::tr;
use specprobe_running::engine::{Engine, Halt};
use specprobe_running::revision::current_provenance;
use specprobe_running::trial_job::TrialJob;
use specprobe_store::{Library, StagedSamples, StoreError};
use specprobe_types::record::{Label, Provenance, Run, RunResults, Setup, Trial};

use super::dry_run::{DryRun, Unstored};
use super::model_set::{CallTracker, ModelSet, halt_error};
use super::resume;
use super::stopping::Stopper;
use crate::error::{Error, Result};
use crate::job::Job;

pub(super) struct PendingRun<'a> {
    job: &'a Job,
    models: &'a ModelSet<'a>,
    pub run: Run,
    trials: Vec<TrialJob<'a>>,
    pub stopper: Option<Stopper>,
    /// The labels that its outputs have already, from the run that it scores again.
    pub labels: Vec<Label>,
}

/// A stored run, with why it is not finished, if it is not.
pub(super) struct EndedRun {
    pub results: RunResults,
    pub halt: Option<Halt>,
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
        let mut compactor = compactor();
        for job in &mut trials {
            job.await_graders(!models.judges.is_empty());
            compactor.compact(&mut job.trial);
        }
        let application = models.subject.as_ref().and_then(|subject| subject.target.code.clone());
        Self {
            job,
            models,
            run: Run::starting(label, setup, Provenance { application, ..current_provenance() }),
            trials,
            stopper: None,
            labels: Vec::new(),
        }
    }

    /// Goes on from `earlier`, the newest run with this one's label and shard, if there is one.
    pub fn resume(&mut self, library: &Library, earlier: Option<RunResults>) -> Result<()> {
        let Some(earlier) = earlier else {
            self.job.note(tr!(nothing_to_resume, label = &self.run.label));
            return Ok(());
        };
        let Run { id, started, finished, .. } = earlier.run;
        self.run.provenance.judged_by = earlier.run.provenance.judged_by.clone();
        resume::take_up(library, earlier, &self.run, &mut self.trials)?;
        if !self.owes_calls() && finished.is_some() {
            self.job.warn(tr!(run_was_complete, label = &self.run.label));
        }
        (self.run.id, self.run.started, self.run.finished) = (id, started, finished);
        Ok(())
    }

    pub fn trials(&self) -> impl Iterator<Item = &Trial> {
        self.trials.iter().map(|job| &job.trial)
    }

    fn pending(&self) -> impl Iterator<Item = &TrialJob<'a>> {
        self.trials.iter().filter(|trial| trial.is_pending())
    }

    pub fn owes_calls(&self) -> bool {
        self.pending().next().is_some()
    }

    /// Returns the run with every trial as it stands before the calls.
    pub fn planned(&self) -> RunResults {
        RunResults { run: self.run.clone(), trials: self.trials().cloned().collect() }
    }

    /// Lists the calls that [`Self::complete`] would make.
    pub fn dry_run(&self, library: Option<&Library>, unstored: &Unstored) -> Result<DryRun> {
        DryRun::of(self.models, &self.run, &self.pending().collect::<Vec<_>>(), library, unstored)
    }

    /// Stores runs that are to be made in turn, once all of their models can be called. If one is then interrupted,
    /// resuming finds those after it, and not older runs with their labels.
    pub fn announce<'r>(job: &Job, runs: impl Iterator<Item = &'r mut Self>) -> Result<()>
    where
        'a: 'r,
    {
        let owing: Vec<_> = runs.filter(|pending| pending.owes_calls()).collect();
        owing.iter().try_for_each(|pending| pending.models.engine().map(drop))?;
        let library = job.library()?;
        let writer = library.writer()?;
        for Self { run, trials, .. } in owing.into_iter().filter(|pending| pending.run.id == 0) {
            writer.begin_run(run)?;
            writer.put_trials(run.id, trials.iter().map(|job| &job.trial))?;
        }
        Ok(writer.commit()?)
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
        let Self { job, models, mut run, mut trials, stopper, labels } = self;
        let results =
            |run, trials: Vec<TrialJob>| RunResults { run, trials: trials.into_iter().map(|job| job.trial).collect() };
        if owed == 0 && run.finished.is_some() {
            return Ok(EndedRun { results: results(run, trials), halt: None });
        }
        let library = job.library()?;
        let mut writer = library.writer()?;
        let was_finished = run.finished.take().is_some();
        writer.begin_run(&mut run)?;
        // Every trial is stored before the first call, so that an interrupted run shows what it lacks.
        writer.put_trials(run.id, trials.iter().map(|job| &job.trial))?;
        writer.add_labels(&run, &labels)?;
        let mut halt = None;
        // With no call to make, the run is stored whole or not at all.
        if owed > 0 {
            writer.commit()?;
            staged.iter_mut().for_each(StagedSamples::keep);
            halt = call(job, models, &library, &run, &mut trials, owed, stopper.as_ref())?;
            writer = library.writer()?;
        }
        let mut results = results(run, trials);
        // A finished run may be a baseline, so trying its open questions again never leaves it unfinished.
        if halt.is_none() || was_finished {
            models.record_judging(&results.trials, &mut results.run.provenance);
            writer.finish_run(&mut results.run, &results.trials)?;
        }
        writer.commit()?;
        staged.iter_mut().for_each(StagedSamples::keep);
        library.lay_labels(results.run.id, &mut results.trials)?;
        match halt {
            Some(halt @ Halt::Cancelled) => Err(halt_error(&halt, tr!(how_to_resume))),
            halt => Ok(EndedRun { results, halt }),
        }
    }
}

fn call(
    job: &Job,
    models: &ModelSet,
    library: &Library,
    run: &Run,
    trials: &mut [TrialJob],
    owed: usize,
    stopper: Option<&Stopper>,
) -> Result<Option<Halt>> {
    let engine = Engine { steering: stopper.map(|stopper| stopper as _), ..models.engine()? };
    let load = models.loader()?;
    let mut tracker = CallTracker::new(job, tr!(progress_calling), owed);
    let mut compactor = compactor();
    let halt = engine.complete(trials, load, |updates| {
        let writer = library.writer()?;
        for update in updates.iter_mut() {
            if let Some(sample) = update.sample {
                sample.note_in(&mut update.trial.activity);
                update.trial.sample = Some(writer.add_sample(sample)?);
            }
            if !update.trial.activity.pending {
                compactor.compact(update.trial);
            }
        }
        writer.put_trials(run.id, updates.iter().map(|update| &*update.trial))?;
        tracker.count(updates);
        stopper.inspect(|stopper| stopper.observe(updates));
        writer.commit()
    });
    halt.map_err(|error: StoreError| Error::bad_input(error.message(), tr!(how_to_resume)))
}
