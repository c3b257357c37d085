//! Finding the first bad run of a criterion that fell and has stayed down.

use serde::Serialize;
use specprobe_types::record::{Run, RunId, Tally};

#[derive(Clone, Debug, Serialize)]
pub struct Decline {
    pub first_bad_run: RunId,
    /// The pass rate over the runs before the first bad one.
    pub before: f64,
    pub since: f64,
    /// If false, the decline is reported because the criterion never failed before that run and has in every run since.
    pub significant: bool,
}

/// A run, and a criterion's tally in it.
type Reading = (RunId, Tally);

impl Decline {
    /// Finds a criterion's decline, if it has one. Runs are not compared across `breaks`, where the cases or probes
    /// changed. `level` is the probability of a false finding.
    pub(super) fn find(runs: &[Run], tallies: &[Option<Tally>], breaks: &[usize], level: f64) -> Option<Self> {
        let ends = breaks.iter().copied().skip(1).chain([runs.len()]);
        let readings = |(&start, end): (&usize, usize)| {
            let reading = |at: usize| Some((runs[at].id, tallies[at].filter(|tally| tally.scored() > 0)?));
            (start..end).filter_map(reading).collect::<Vec<_>>()
        };
        let stretches: Vec<_> = breaks.iter().zip(ends).map(readings).collect();
        let threshold = (runs.len() as f64 / level).ln();
        let last_with_steps =
            stretches.iter().rev().map(|stretch| plateaus(stretch, threshold)).find(|found| found.len() > 1);
        let stepped = last_with_steps.and_then(|plateaus| Self::among(&plateaus));
        // Ignore a decline if the criterion has since changed and no longer fails.
        let latest = stretches.iter().rev().find(|stretch| !stretch.is_empty())?;
        let has_recovered =
            |decline: &Self| latest[0].0 != decline.first_bad_run && latest.iter().all(|(_, tally)| tally.fail == 0);
        stepped.filter(|decline| !has_recovered(decline)).or_else(|| Self::first_failure(latest))
    }

    /// Returns the first of the consecutive downward steps at the end of the series, if there are any.
    fn among(plateaus: &[&[Reading]]) -> Option<Self> {
        let first_bad =
            (1..plateaus.len()).rev().take_while(|&at| rate(plateaus[at]) < rate(plateaus[at - 1])).last()?;
        let (before, since) = (rate(plateaus[first_bad - 1]), rate(&plateaus[first_bad..].concat()));
        Some(Self { first_bad_run: plateaus[first_bad][0].0, before, since, significant: true })
    }

    fn first_failure(readings: &[Reading]) -> Option<Self> {
        let first_bad = readings.iter().position(|(_, tally)| tally.fail > 0).filter(|&at| at > 0)?;
        let since = &readings[first_bad..];
        let decline = Self { first_bad_run: since[0].0, before: 1.0, since: rate(since), significant: false };
        since.iter().all(|(_, tally)| tally.fail > 0).then_some(decline)
    }
}

/// Splits the readings into stretches of constant rate by binary segmentation. It splits where two rates fit best, then
/// recurses, as long as the gain in log likelihood exceeds `threshold`.
fn plateaus(readings: &[Reading], threshold: f64) -> Vec<&[Reading]> {
    let all = total(readings);
    let (mut before, mut best) = (Tally::default(), (0, likelihood(all.pass, all.fail) + threshold));
    for (split, (_, tally)) in (1..readings.len()).zip(readings) {
        before = [before, *tally].into_iter().sum();
        let fit = likelihood(before.pass, before.fail) + likelihood(all.pass - before.pass, all.fail - before.fail);
        if fit > best.1 {
            best = (split, fit);
        }
    }
    match readings.split_at(best.0) {
        ([], all) => vec![all],
        (earlier, later) => [plateaus(earlier, threshold), plateaus(later, threshold)].concat(),
    }
}

fn likelihood(passes: u64, failures: u64) -> f64 {
    let term =
        |count: u64| if count == 0 { 0.0 } else { count as f64 * (count as f64 / (passes + failures) as f64).ln() };
    term(passes) + term(failures)
}

fn total(readings: &[Reading]) -> Tally {
    readings.iter().map(|&(_, tally)| tally).sum()
}

fn rate(readings: &[Reading]) -> f64 {
    total(readings).pass_rate().unwrap_or(0.0)
}
