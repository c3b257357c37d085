//! How the mean scores of users' graders changed.

use std::collections::BTreeMap;

use serde::Serialize;

use super::pairing::Pair;
use crate::Confidence;
use crate::scores::mean;

/// The change in one criterion's mean score, over the cases that have a score in both runs. Each case counts once. It
/// is informational and never affects a gate.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreChange {
    pub spec: String,
    pub criterion: String,
    pub text: String,
    pub base: f64,
    pub new: f64,
    pub difference: f64,
    /// Student's t interval, for other cases like these. `None` if there is only one case.
    pub interval: Option<[f64; 2]>,
    pub cases: usize,
}

impl ScoreChange {
    pub(super) fn all(pairs: &[Pair], alpha: f64) -> Vec<Self> {
        let mut criteria = BTreeMap::<_, (&str, Vec<[f64; 2]>)>::new();
        for (pair, cell) in pairs.iter().flat_map(|pair| pair.cells.iter().map(move |cell| (pair, cell))) {
            if let Some(scores) = pair.mean_scores(cell) {
                let criterion = criteria.entry((pair.new[0].spec.as_str(), cell.criterion.id));
                criterion.or_insert((cell.criterion.text, Vec::new())).1.push(scores);
            }
        }
        let (confidence, mut changes) = (Confidence::new(alpha), Vec::new());
        for ((spec, criterion), (text, cases)) in criteria {
            let [base, new] = [0, 1].map(|side| mean(cases.iter().map(|scores| scores[side])));
            let (difference, freedom) = (new - base, cases.len() as f64 - 1.0);
            let spread = mean(cases.iter().map(|[base, new]| (new - base - difference).powi(2)));
            let reach = (freedom > 0.0).then(|| confidence.quantile(freedom) * (spread / freedom).sqrt());
            let interval = reach.map(|reach| [difference - reach, difference + reach]);
            let [spec, criterion, text] = [spec, criterion, text].map(String::from);
            changes.push(Self { spec, criterion, text, base, new, difference, interval, cases: cases.len() });
        }
        changes
    }
}
