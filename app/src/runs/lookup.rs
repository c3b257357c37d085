//! Finding stored runs by the names that users give them, and reading their samples.

use rayon::prelude::*;
use specprobe_messages::{UiText, tr};
use specprobe_store::{BASELINE, Library, Pin};
use specprobe_types::Sample;
use specprobe_types::record::{Run, RunResults, Trial};

use crate::error::{Error, Result};
use crate::job::Job;

/// Finds the baseline of this name, or the newest run with this label, or the run with this id.
pub fn find_run(library: &Library, name: &str) -> Result<Run> {
    library.find_run(name)?.ok_or_else(|| no_run(tr!(no_such_run, name), name))
}

/// Finds the run that `new` is to be compared with. A label stands for its newest whole run, so that a night lost to
/// an outage does not fail the next one too.
pub fn find_base(library: &Library, name: &str, new: Option<&Run>) -> Result<Run> {
    let scored = library.scored_runs()?;
    let is_fit = |run: &Run| run.is_whole() && scored.contains(&run.id) && new.is_none_or(|new| new.id != run.id);
    let found = match library.find_run(name)? {
        Some(run) if is_fit(&run) => Some(run),
        _ => library.runs()?.into_iter().rfind(|run| run.label == name && is_fit(run)),
    };
    found.ok_or_else(|| no_run(tr!(no_base_run, name), name))
}

/// Finds the pin of a run that the user called `name`, if it is pinned under that name or another.
pub fn pin_of(library: &Library, name: &str, run: &Run) -> Result<Option<Pin>> {
    Ok(library.baselines()?.into_iter().filter(|pin| pin.run == run.id).min_by_key(|pin| pin.name != name))
}

pub fn with_trials(library: &Library, run: Run) -> Result<RunResults> {
    Ok(RunResults { trials: library.trials(run.id)?, run })
}

fn no_run(message: UiText, name: &str) -> Error {
    Error::bad_input(message, if name == BASELINE { tr!(no_baseline_help) } else { tr!(see_runs) })
}

/// Calls `each` on every core with an item, its trial and the trial's sample, a few megabytes of samples at a time.
pub fn map_samples<I: Send, T: Send>(
    job: &Job,
    library: &Library,
    mut items: impl Iterator<Item = (I, Trial)>,
    each: impl Fn(I, Trial, Option<Sample>) -> T + Sync,
) -> Result<Vec<T>> {
    const BATCH_SIZE: usize = 4 << 20;
    let mut mapped = Vec::new();
    loop {
        job.cancel.check()?;
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_SIZE
            && let Some((item, trial)) = items.next()
        {
            let sample = library.sample(&trial)?;
            size += sample.as_ref().map_or(0, |sample| sample.prompt().len() + sample.whole().len());
            batch.push((item, trial, sample));
        }
        if batch.is_empty() {
            return Ok(mapped);
        }
        mapped.par_extend(batch.into_par_iter().map(|(item, trial, sample)| each(item, trial, sample)));
    }
}
