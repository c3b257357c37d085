//! The earlier runs that show a run's trend.

use specprobe_statistics::compare::Rules;
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::record::Run;

use crate::error::Result;

const MOST_RUNS: usize = 90;

/// Returns the history of the whole runs with this run's label, up to this one, or `None` if they are too few.
pub fn trend_to(library: &Library, latest: &Run) -> Result<Option<History>> {
    let mut runs = library.runs()?;
    runs.retain(|run| run.is_whole() && run.label == latest.label && run.started <= latest.started);
    let runs = runs.split_off(runs.len().saturating_sub(MOST_RUNS));
    Ok((runs.len() > 2).then(|| History::of(library, runs, Rules::ALPHA, |_, _, _| true)).transpose()?)
}
