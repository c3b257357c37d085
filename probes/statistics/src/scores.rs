//! The scores that users' graders give with their verdicts. They are informational and never affect a gate.

use std::collections::BTreeMap;

use serde::Serialize;
use specprobe_types::record::Trial;

/// One criterion's mean score in one run.
#[derive(Clone, Debug, Serialize)]
pub struct MeanScore<'a> {
    pub spec: &'a str,
    pub criterion: &'a str,
    pub text: &'a str,
    pub mean: f64,
    /// How many results have a score.
    pub results: usize,
}

pub fn mean_scores(trials: &[Trial]) -> Vec<MeanScore<'_>> {
    let mut criteria = BTreeMap::<_, (&str, Vec<f64>)>::new();
    for (trial, outcome) in trials.iter().flat_map(|trial| trial.outcomes().map(move |outcome| (trial, outcome))) {
        if let Some(score) = outcome.score() {
            let criterion = criteria.entry((trial.spec.as_str(), outcome.criterion.id.as_str()));
            criterion.or_insert((&outcome.criterion.text, Vec::new())).1.push(score);
        }
    }
    let of = |((spec, criterion), (text, scores)): (_, (_, Vec<f64>))| MeanScore {
        spec,
        criterion,
        text,
        mean: mean(scores.iter().copied()),
        results: scores.len(),
    };
    criteria.into_iter().map(of).collect()
}

/// Returns the mean, or 0 if there are no values.
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    values.zip(1u32..).fold(0.0, |mean, (value, count)| mean + (value - mean) / f64::from(count))
}
