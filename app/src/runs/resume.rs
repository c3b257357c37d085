//! Taking up a stored run again, to finish it.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use specprobe_messages::{UiText, tr};
use specprobe_running::trial_job::TrialJob;
use specprobe_store::Library;
use specprobe_types::record::{Run, RunResults, Setup, Trial};

use super::gate::{Coverage, Gate};
use super::lookup::with_trials;
use crate::error::{Error, Result};

/// For this long after a run has finished, repeating its command may be a retry. Later, it is another night's.
const RETRY_WINDOW: SignedDuration = SignedDuration::from_hours(1);

/// Tells whether a run finished too long ago for its verdict to be given again as the present one.
pub fn is_past(run: &Run) -> bool {
    run.finished.is_some_and(|finished| finished.duration_until(Timestamp::now()) > RETRY_WINDOW)
}

/// Tells whether `--resume` is to leave a run alone and start another: it called a model, and had its verdict long ago.
pub fn is_settled(RunResults { run, trials }: &RunResults, gate: &Gate) -> bool {
    // Replies that stopped short are results, which resuming would not change.
    let is_complete = gate.completeness().coverage_given(trials, true) != Coverage::Incomplete;
    run.setup.outputs.is_none() && is_past(run) && is_complete
}

/// Finds the newest run with this label and the shard of this number.
pub fn earlier_run(library: &Library, label: &str, shard: Option<u32>) -> Result<Option<RunResults>> {
    let is_it = |run: &Run| run.label == label && run.setup.shard.as_ref().map(|shard| shard.number) == shard;
    library.runs()?.into_iter().rfind(is_it).map(|run| with_trials(library, run)).transpose()
}

/// Puts the trials that `earlier` has stored in the place of the same ones of `jobs`, which were made for `run`.
/// If it is unfinished, outputs whose probes or graders have changed are scored again. Questions that have no verdict
/// are owed to the judges again.
///
/// Fails if going on would mix results that do not belong together.
pub fn take_up(library: &Library, earlier: RunResults, run: &Run, jobs: &mut [TrialJob]) -> Result<()> {
    let changed =
        |cause: UiText| Err(Error::bad_input(tr!(cannot_resume, label = &run.label, cause), tr!(cannot_resume_help)));
    let defined = |setup: &Setup, name: &String| (name.clone(), setup.definitions.get(name).cloned());
    let subject = |run: &Run| run.setup.model.as_ref().map(|name| defined(&run.setup, name));
    let judges = |run: &Run| run.setup.judges.iter().map(|name| defined(&run.setup, name)).collect::<Vec<_>>();
    if subject(&earlier.run) != subject(run) {
        return changed(tr!(resume_model_changed));
    }
    let has_outputs = earlier.trials.iter().any(|trial| trial.sample.is_some());
    if has_outputs && earlier.run.provenance.has_other_application(&run.provenance) {
        return changed(tr!(resume_application_changed));
    }
    let has_same_graders = judges(&earlier.run) == judges(run)
        && !earlier.run.setup.has_other_judge_code(&run.setup)
        && earlier.run.provenance.graders() == run.provenance.graders();
    let is_finished = earlier.run.finished.is_some();
    let mut places: HashMap<_, _> =
        jobs.iter_mut().map(|job| ((job.case.name().0, job.trial.case.clone(), job.trial.repeat), job)).collect();
    for stored in &earlier.trials {
        let (spec, case) = stored.case_name();
        let Some(job) = places.remove(&(spec, case.into(), stored.repeat)) else {
            return changed(tr!(resume_trial_gone, spec, case));
        };
        let sample = library.sample(stored)?;
        let is_same_sample = match &sample {
            _ if stored.sample == job.trial.sample => true,
            Some(then) if job.trial.sample.is_some() => library.sample(&job.trial)?.as_ref() == Some(then),
            Some(then) => job.is_pending() && then.follows(&job.case.script()),
            None => false,
        };
        if !is_same_sample {
            return changed(tr!(resume_sample_changed, spec, case));
        }
        if has_same_graders && stored.rubric.asks_the_same(&job.trial.rubric) {
            job.trial = Trial { rubric: job.trial.rubric.clone(), ..stored.clone() };
        } else if is_finished {
            return changed(tr!(resume_probes_changed));
        } else if sample.is_some() || !stored.activity.pending {
            *job = TrialJob::rescored(job.case, stored.clone(), sample.as_ref());
        }
        job.await_graders(!run.setup.judges.is_empty());
    }
    if is_finished && !places.is_empty() { changed(tr!(resume_fewer_trials)) } else { Ok(()) }
}
