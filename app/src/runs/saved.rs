//! Scoring saved outputs as they are read, so that only a few are in memory at a time.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread::{Scope, ScopedJoinHandle};

use specprobe_formats::file::compactor;
use specprobe_formats::log::{self, Places};
use specprobe_formats::output::Batch;
use specprobe_messages::{UiText, tr};
use specprobe_running::plan::Plan;
use specprobe_running::redaction::redact;
use specprobe_running::saved::{Matcher, ScoredOutput};
use specprobe_running::trial_job::TrialJob;
use specprobe_store::{Library, StagedSamples};
use specprobe_types::record::{Answer, CaseNames, RunResults, SampleId, Trial, Unscored};
use specprobe_types::text::slashed;
use specprobe_types::{Problem, Sample};

use super::dry_run::Unstored;
use super::model_set::ModelSet;
use crate::error::{Error, Result};
use crate::host::Unit;
use crate::job::Job;

/// How many batches may be read ahead, which is enough to go on reading while the specs are planned.
const READ_AHEAD: usize = 8;
const ABSENT_CASES_SHOWN: usize = 10;

/// Saved outputs that are being read.
pub struct SavedOutputs<'a> {
    path: &'a Path,
    /// `None` for a folder, which cannot be read until the specs are known.
    table: Option<Receiver<Batch>>,
    /// The thread that reads the table. It returns a warning about what it passed over.
    reading: Option<ScopedJoinHandle<'a, Option<Problem>>>,
}

/// Puts the samples of saved outputs in the library.
pub struct SampleKeeper<'a> {
    job: &'a Job,
    models: &'a ModelSet<'a>,
    /// The trials of the run that is being resumed, whose samples are not stored twice.
    earlier: Option<(&'a Library, TrialsByKey<'a>)>,
    /// Set in a dry run, which stores nothing.
    pub unstored: Option<Unstored>,
    staged: Option<StagedSamples>,
}

/// Trials by their case's name and their repeat.
type TrialsByKey<'a> = HashMap<((&'a str, &'a str), u32), &'a Trial>;

impl<'a> SavedOutputs<'a> {
    /// Starts reading on a thread of `scope`.
    pub fn open(job: &Job, path: &'a Path, places: &'a Places, scope: &'a Scope<'a, '_>) -> Self {
        if path.is_dir() {
            return Self { path, table: None, reading: None };
        }
        let (encoding, (send, batches)) = (job.loader.encoding, mpsc::sync_channel(READ_AHEAD));
        let reading = scope.spawn(move || match log::read(path, encoding, places.clone()) {
            Ok(mut table) => table.all(|batch| send.send(batch).is_ok()).then(|| table.warning()).flatten(),
            Err(problem) => send.send(Err(problem)).ok().and(None),
        });
        Self { path, table: Some(batches), reading: Some(reading) }
    }

    /// Answers the checks of every output, and hands each sample to `keeper`. A case with no output is unscored.
    /// The trials are in the order of the plans' cases, of which `only` may choose some.
    pub fn score<'p>(
        self,
        job: &Job,
        plans: &'p [Plan],
        only: Option<&CaseNames>,
        keeper: &mut SampleKeeper,
    ) -> Result<Vec<TrialJob<'p>>> {
        let mut matcher = Matcher::new(plans, only);
        let batches: Box<dyn Iterator<Item = Batch> + Send> = match self.table {
            Some(batches) => Box::new(batches.into_iter()),
            None => Box::new(matcher.read_folder(self.path, job.loader.encoding)?),
        };
        let (mut jobs, mut positions, mut compactor) = (Vec::new(), Vec::new(), compactor());
        // One batch is stored while the next is scored.
        std::thread::scope(|scope| {
            let (send, scored) = mpsc::sync_channel::<Result<Vec<ScoredOutput>, Problem>>(1);
            let scoring = batches.map(|batch| Ok(matcher.score(batch?)));
            scope.spawn(move || { scoring }.all(|batch| send.send(batch).is_ok()));
            let tracker = job.track(tr!(progress_checking), Unit::Unknown, 0);
            for batch in scored {
                job.cancel.check()?;
                let mut batch = batch?;
                keeper.keep(&mut batch)?;
                for ScoredOutput { position, mut job, .. } in batch {
                    compactor.compact(&mut job.trial);
                    jobs.push(job);
                    positions.push(position as u32);
                }
                tracker.update(|progress| progress.remark = Some(tr!(progress_outputs, count = jobs.len())));
            }
            Ok::<_, Error>(())
        })?;
        matcher.problems.iter().for_each(|problem| job.report(problem));
        if let Some(warning) = self.reading.and_then(|reading| reading.join().expect("reading does not panic")) {
            job.warn(warning.located());
        }
        if matcher.more_problems > 0 {
            job.warn(tr!(log_more_problems, count = matcher.more_problems));
        }
        if matcher.guessed > 0 {
            job.warn(tr!(traces_guessed, count = matcher.guessed));
        }
        if matcher.matched == 0 {
            return Err(Error::nothing_to_do(
                tr!(no_outputs_for_specs, path = slashed(self.path)),
                tr!(no_outputs_for_specs_help),
            ));
        }
        warn_of_absent(job, &matcher);
        let no_output = Answer::unscored(Unscored::NoOutput);
        for (position, case) in matcher.absent() {
            jobs.push(TrialJob { case, trial: case.unanswered(0, &no_output) });
            positions.push(position as u32);
        }
        if !positions.is_sorted() {
            sort_by_positions(&mut jobs, &positions);
        }
        Ok(jobs)
    }
}

/// Sorts `items` stably by their `positions`. Unlike the standard stable sort, this makes no second copy of the items.
fn sort_by_positions<T>(items: &mut [T], positions: &[u32]) {
    let mut sources = Vec::from_iter((0u32..).take(items.len()));
    sources.sort_by_key(|&source| positions[source as usize]);
    // Follow each cycle of the permutation once, marking its items as done.
    for start in 0..items.len() {
        let mut at = start;
        while let source = std::mem::replace(&mut sources[at], at as u32) as usize
            && source != start
            && source != at
        {
            items.swap(at, source);
            at = source;
        }
    }
}

fn warn_of_absent(job: &Job, matcher: &Matcher) {
    let count = matcher.absent().count();
    let names =
        matcher.absent().take(ABSENT_CASES_SHOWN).map(|(_, case)| format!("{} / {}", case.spec.id, case.case.id));
    let names: Vec<_> = names.chain((count > ABSENT_CASES_SHOWN).then(|| "…".into())).collect();
    if count > 0 {
        job.warn(tr!(cases_without_output, count, names = UiText::names(&names)));
    }
}

impl<'a> SampleKeeper<'a> {
    /// `earlier` is the run that is being resumed, with its library.
    pub fn new(
        job: &'a Job,
        models: &'a ModelSet,
        earlier: Option<(&'a Library, &'a RunResults)>,
        is_dry_run: bool,
    ) -> Self {
        let by_key =
            |run: &'a RunResults| run.trials.iter().map(|trial| ((trial.case_name(), trial.repeat), trial)).collect();
        let unstored = is_dry_run.then(Unstored::default);
        Self { job, models, earlier: earlier.map(|(library, run)| (library, by_key(run))), unstored, staged: None }
    }

    pub fn into_staged(self) -> Option<StagedSamples> {
        self.staged
    }

    /// Stores the outputs with their secrets masked. The judges still get what the model wrote.
    fn keep(&mut self, outputs: &mut [ScoredOutput]) -> Result<()> {
        let mut originals = Vec::new();
        for (position, ScoredOutput { job, sample, .. }) in outputs.iter_mut().enumerate() {
            sample.note_in(&mut job.trial.activity);
            let redacted = redact(&self.models.secrets, &mut job.trial, sample);
            originals.extend(redacted.map(|redacted| (position, std::mem::replace(sample, redacted))));
        }
        self.store(outputs)?;
        let with_id = |(position, original): (usize, Sample)| Some((outputs[position].job.trial.sample?, original));
        self.models.keep_originals(originals.into_iter().filter_map(with_id));
        Ok(())
    }

    /// Gives each output's trial the id of its sample, storing those that the library does not have.
    fn store(&mut self, outputs: &mut [ScoredOutput]) -> Result<()> {
        let mut new = Vec::new();
        for ScoredOutput { job, sample, .. } in outputs {
            job.trial.sample =
                self.find(&job.trial, sample)?.or_else(|| Some(self.unstored.as_mut()?.add(job, sample)));
            new.extend(job.trial.sample.is_none().then_some((&mut job.trial, &*sample)));
        }
        if new.is_empty() {
            return Ok(());
        }
        // The library is created only once there is an output to keep.
        let staged = match &mut self.staged {
            Some(staged) => staged,
            none => none.insert(StagedSamples::new(self.job.library()?)),
        };
        let ids = staged.add(new.iter().map(|&(_, sample)| sample))?;
        new.into_iter().zip(ids).for_each(|((trial, _), id)| trial.sample = Some(id));
        Ok(())
    }

    /// Returns where the earlier run has this very sample for this trial, if it does.
    fn find(&self, trial: &Trial, sample: &Sample) -> Result<Option<SampleId>> {
        let Some((library, trials)) = &self.earlier else { return Ok(None) };
        let Some(earlier) = trials.get(&(trial.case_name(), trial.repeat)) else { return Ok(None) };
        let is_same = library.sample(earlier)?.as_ref() == Some(sample);
        Ok(earlier.sample.filter(|_| is_same))
    }
}
