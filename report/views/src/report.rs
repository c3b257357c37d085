//! What a report is made from.

use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::history::History;
use specprobe_store::Library;
use specprobe_types::effort::Effort;

use crate::shortfall::WordedShortfall;

/// Everything that a command reports.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub library: &'a Library,
    pub topic: Topic<'a>,
    /// The runs. If there are comparisons, the first run is their base.
    pub runs: &'a [Results<'a>],
    /// The comparison of each later run with the first.
    pub comparisons: &'a [Comparison],
    pub shortfalls: &'a [WordedShortfall],
    /// Whether this command also made the base run.
    pub has_new_base: bool,
}

#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Run,
    Comparison,
    /// The report's run is the newest.
    History(&'a History),
}

impl<'a> Report<'a> {
    pub fn new(library: &'a Library, topic: Topic<'a>, runs: &'a [Results<'a>]) -> Self {
        Self { library, topic, runs, comparisons: &[], shortfalls: &[], has_new_base: false }
    }

    /// Returns each run's cost, tokens and time. In a comparison, these cover the cases that were to be compared.
    pub fn efforts(&self) -> Vec<Effort> {
        let Some(first) = self.comparisons.first() else {
            return self.runs.iter().map(|results| Effort::of(results.trials)).collect();
        };
        let sides = [&first.base].into_iter().chain(self.comparisons.iter().map(|each| &each.new));
        sides.map(|side| side.effort.clone()).collect()
    }

    /// Returns the runs that are being judged, leaving out a base that already existed.
    pub(crate) fn subjects(&self) -> &'a [Results<'a>] {
        &self.runs[usize::from(!self.comparisons.is_empty() && !self.has_new_base)..]
    }
}
