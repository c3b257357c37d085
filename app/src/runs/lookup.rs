//! Finding stored runs by the names that users give them, and reading their samples.

use std::collections::BTreeSet;

use rayon::prelude::*;
use specprobe_formats::file::compactor;
use specprobe_messages::{UiText, line, tr};
use specprobe_running::case::PlannedCase;
use specprobe_running::trial_job::TrialJob;
use specprobe_store::{BASELINE, Library, Pin};
use specprobe_types::Sample;
use specprobe_types::record::{RubricPool, Run, RunResults, Trial};

use crate::error::{Error, Result};
use crate::job::Job;

/// Finds the baseline of this name, or the newest run with this label, or the run with this id.
pub fn find_run(library: &Library, name: &str) -> Result<Run> {
    library.find_run(name)?.ok_or_else(|| no_run(library, tr!(no_such_run, name), name))
}

/// Finds the base of this name among the scored runs that `is_fit` accepts. A label stands for the newest of them, so
/// that a night lost to an outage does not fail the next one too.
pub fn find_base(library: &Library, name: &str, is_fit: impl Fn(&Run) -> bool) -> Result<Run> {
    let scored = library.scored_runs()?;
    let is_fit = |run: &Run| is_fit(run) && scored.contains(&run.id);
    let found = match library.find_run(name)? {
        Some(run) if is_fit(&run) => Some(run),
        _ => library.runs()?.into_iter().rfind(|run| run.label == name && is_fit(run)),
    };
    found.ok_or_else(|| no_run(library, tr!(no_base_run, name), name))
}

/// Finds the pin of a run that the user called `name`, if it is pinned under that name or another.
pub fn pin_of(library: &Library, name: &str, run: &Run) -> Result<Option<Pin>> {
    Ok(library.baselines()?.into_iter().filter(|pin| pin.run == run.id).min_by_key(|pin| pin.name != name))
}

impl Job {
    /// Finds a run by a baseline, a label or an id, without reading its trials.
    pub fn find_run(&self, name: &str) -> Result<Run> {
        find_run(&self.library_to_read()?, name)
    }
}

pub fn with_trials(library: &Library, run: Run) -> Result<RunResults> {
    Ok(RunResults { trials: library.trials(run.id)?, run })
}

/// Reads a run to compare with `others`. Most of their rubrics are identical, so they are shared.
pub fn with_trials_beside<'a>(
    library: &Library,
    run: Run,
    others: impl IntoIterator<Item = &'a Trial>,
) -> Result<RunResults> {
    Ok(RunResults { trials: library.trials_beside(run.id, RubricPool::of(others))?, run })
}

fn no_run(library: &Library, message: UiText, name: &str) -> Error {
    let (start, runs) = (format!("{name}/"), library.runs().unwrap_or_default());
    let within = BTreeSet::from_iter(runs.iter().map(|run| run.label.as_str()).filter(|it| it.starts_with(&start)));
    let help = match Vec::from_iter(within).join(", ") {
        _ if name == BASELINE => tr!(no_baseline_help),
        labels if labels.is_empty() => tr!(see_runs),
        labels => tr!(labels_within_help, labels = line(&labels, 300)),
    };
    Error::bad_input(message, help)
}

/// Calls `score` on every core with a case, its stored trial and the trial's sample, a few megabytes of samples at a
/// time. The new trials are compact.
pub fn score_samples<'a>(
    job: &Job,
    library: &Library,
    mut items: impl Iterator<Item = (PlannedCase<'a>, Trial)>,
    score: impl Fn(PlannedCase<'a>, Trial, Option<&Sample>) -> TrialJob<'a> + Sync,
) -> Result<Vec<TrialJob<'a>>> {
    const BATCH_SIZE: usize = 4 << 20;
    const BATCH_LENGTH: usize = 4096;
    let (mut jobs, mut compactor) = (Vec::new(), compactor());
    loop {
        job.cancel.check()?;
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_SIZE
            && batch.len() < BATCH_LENGTH
            && let Some((case, trial)) = items.next()
        {
            let sample = library.sample(&trial)?;
            size += sample.as_ref().map_or(0, |sample| sample.prompt().len() + sample.whole().len());
            batch.push((case, trial, sample));
        }
        if batch.is_empty() {
            return Ok(jobs);
        }
        let start = jobs.len();
        jobs.par_extend(batch.into_par_iter().map(|(case, trial, sample)| score(case, trial, sample.as_ref())));
        jobs[start..].iter_mut().for_each(|job: &mut TrialJob| compactor.compact(&mut job.trial));
    }
}
