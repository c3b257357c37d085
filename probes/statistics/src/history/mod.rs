//! Trends over many runs. They are informational; only a comparison affects a gate.

mod decline;
mod flaky;
mod records;

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;
use specprobe_types::record::{Run, RunId, Tally};
use specprobe_types::summary::{CriterionTally, Summary};

pub use decline::Decline;
pub use flaky::{Flaky, RECENT_RUNS};
pub use records::RunRecords;

#[derive(Debug, Serialize)]
pub struct History {
    /// Oldest first.
    pub runs: Vec<Point>,
    pub model_changes: Vec<ModelChange>,
    /// Declining criteria come first, then those with the lowest current pass rate.
    pub criteria: Vec<Trend>,
    /// The flakiest come first.
    pub flaky: Vec<Flaky>,
}

#[derive(Debug, Serialize)]
pub struct Point {
    #[serde(flatten)]
    pub run: Run,
    #[serde(flatten)]
    pub summary: Summary,
}

/// A run in which a model name was served by a different model than in the previous run.
#[derive(Debug, Serialize)]
pub struct ModelChange {
    pub run: RunId,
    /// Whether the server kept the model's name, and changed only its system fingerprint.
    pub fingerprint_only: bool,
    pub from: BTreeSet<String>,
    pub to: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub struct Trend {
    pub spec: String,
    pub criterion: String,
    pub text: String,
    /// One entry per run, which is `None` if the run did not have the criterion.
    pub tallies: Vec<Option<Tally>>,
    pub decline: Option<Decline>,
    /// The indexes of the runs whose cases or probes differ from the previous run's.
    #[serde(skip)]
    breaks: Vec<usize>,
    #[serde(skip)]
    asked: String,
}

impl Trend {
    pub fn rates(&self) -> Vec<Option<f64>> {
        self.tallies.iter().map(|tally| tally.as_ref()?.pass_rate()).collect()
    }

    pub fn latest_rate(&self) -> Option<f64> {
        self.tallies.iter().flatten().rev().find_map(Tally::pass_rate)
    }
}

impl History {
    /// Builds the history of `runs`, which must be finished and oldest first. `wanted` selects criteria by spec, id and
    /// text, and the totals cover only those.
    pub fn of<R: RunRecords>(
        records: &R,
        runs: Vec<Run>,
        alpha: f64,
        wanted: impl Fn(&str, &str, &str) -> bool,
    ) -> Result<Self, R::Error> {
        let mut criteria = trends(records, &runs)?;
        criteria.retain(|trend| wanted(&trend.spec, &trend.criterion, &trend.text));
        let level = alpha / criteria.len() as f64;
        for trend in &mut criteria {
            trend.decline = Decline::find(&runs, &trend.tallies, &trend.breaks, level);
        }
        criteria.sort_by_cached_key(|trend| {
            let decline = trend.decline.as_ref().map(|decline| (decline.significant, decline.before - decline.since));
            let (significant, size) = decline.unwrap_or_default();
            (!significant, (-size * 1e9) as i64, (trend.latest_rate().unwrap_or(2.0) * 1e9) as i64)
        });
        let flaky = Flaky::find(records, &runs, &wanted)?;

        let mut summaries = records.summaries()?;
        let point = |(position, run): (usize, Run)| {
            let totals = criteria.iter().filter_map(|trend| trend.tallies[position]).sum();
            Point { summary: Summary { totals, ..summaries.remove(&run.id).unwrap_or_default() }, run }
        };
        let runs: Vec<_> = runs.into_iter().enumerate().map(point).collect();
        Ok(Self { model_changes: model_changes(&runs), runs, criteria, flaky })
    }

    pub fn point(&self, run: RunId) -> Option<&Point> {
        self.runs.iter().find(|point| point.run.id == run)
    }
}

fn trends<R: RunRecords>(records: &R, runs: &[Run]) -> Result<Vec<Trend>, R::Error> {
    let mut trends = Vec::<Trend>::new();
    let mut positions = HashMap::new();
    for (column, run) in runs.iter().enumerate() {
        // Runs usually have the same criteria in the same order, so try the next trend before looking one up.
        let mut next = 0;
        records.for_each_tally(run.id, |CriterionTally { spec, criterion, text, asked, tally }| {
            if trends.get(next).is_none_or(|trend| trend.spec != spec || trend.criterion != criterion) {
                next = *positions.entry((spec.to_owned(), criterion.to_owned())).or_insert(trends.len());
            }
            if next == trends.len() {
                let (spec, criterion, tallies) = (spec.into(), criterion.into(), vec![None; runs.len()]);
                let (text, asked, breaks) = Default::default();
                trends.push(Trend { spec, criterion, text, tallies, decline: None, breaks, asked });
            }
            let trend = &mut trends[next];
            if trend.asked != asked {
                asked.clone_into(&mut trend.asked);
                trend.breaks.push(column);
            }
            text.clone_into(&mut trend.text);
            trend.tallies[column] = Some(tally);
            next += 1;
        })?;
    }
    Ok(trends)
}

fn model_changes(points: &[Point]) -> Vec<ModelChange> {
    let mut last_served = HashMap::new();
    let change = |point: &'_ Point| {
        let now = &point.summary.effort;
        let before = last_served.insert(point.run.setup.model.clone(), now.clone())?;
        let fingerprint_only = before.served_models == now.served_models;
        // One model is often served under several fingerprints at once.
        let moved = !before.fingerprints.is_empty()
            && !now.fingerprints.is_empty()
            && before.fingerprints.is_disjoint(&now.fingerprints);
        let (from, to) = match fingerprint_only {
            true => (before.fingerprints, now.fingerprints.clone()),
            false => (before.served_models, now.served_models.clone()),
        };
        (!fingerprint_only || moved).then_some(ModelChange { run: point.run.id, fingerprint_only, from, to })
    };
    points.iter().filter(|point| !point.summary.effort.served_models.is_empty()).filter_map(change).collect()
}
