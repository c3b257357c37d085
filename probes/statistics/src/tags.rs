//! One run's results by tag, and the tags that are significantly below a floor.

use std::collections::BTreeMap;

use serde::Serialize;
use specprobe_types::record::{Tally, Trial};

/// The fractions of a stake that are bet on each case failing. Each fraction gets an equal stake.
const WAGERS: [f64; 5] = [0.02, 0.06, 0.18, 0.5, 0.95];

/// The results of the cases with one tag.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TagResults<'a> {
    pub tag: &'a str,
    pub cases: usize,
    #[serde(flatten)]
    pub tally: Tally,
}

/// Lists the tags of a run, with the lowest pass rate first.
pub fn by_tag(trials: &[Trial]) -> Vec<TagResults<'_>> {
    let cases = cases_by_tag(trials, |trial| Tally::of(std::slice::from_ref(trial)));
    worst_first(cases.iter().map(|(tag, cases)| TagResults::of(tag, cases)).collect())
}

/// Lists the tags whose pass rate is significantly below `floor`, worst first. `tally` counts one output's results. If
/// no tag is truly below the floor, the probability that any is listed is at most `alpha`.
pub fn below_floor(trials: &[Trial], tally: impl Fn(&Trial) -> Tally, floor: f64, alpha: f64) -> Vec<TagResults<'_>> {
    let mut tags = cases_by_tag(trials, tally);
    // A tag with too few cases ever to be significant is left out of the correction.
    tags.retain(|_, cases| {
        let failed: Vec<_> = cases.iter().map(|case| Tally { fail: case.scored(), ..Tally::default() }).collect();
        evidence(&failed, floor) >= 1.0 / alpha
    });
    let low = tags.iter().filter(|(_, cases)| evidence(cases, floor) >= tags.len() as f64 / alpha);
    worst_first(low.map(|(tag, cases)| TagResults::of(tag, cases)).collect())
}

/// Returns what a stake of 1 grows to when bet on each case failing more than the floor allows. If the cases together
/// meet the floor, its mean is at most 1, however the results within a case are correlated. An unscored result counts
/// as a pass.
fn evidence(cases: &[Tally], floor: f64) -> f64 {
    let size = |case: &Tally| (case.scored() + case.unscored) as f64;
    let (largest, allowed) = (cases.iter().map(size).fold(1.0, f64::max), (1.0 - floor).max(1e-9));
    let wealth = |wager: &f64| {
        let growth = |case: &Tally| (wager * (case.fail as f64 / allowed - size(case)) / largest).ln_1p();
        cases.iter().map(growth).sum::<f64>().exp()
    };
    WAGERS.iter().map(wealth).sum::<f64>() / WAGERS.len() as f64
}

/// Maps each tag to one tally per case.
fn cases_by_tag(trials: &[Trial], tally: impl Fn(&Trial) -> Tally) -> BTreeMap<&str, Vec<Tally>> {
    let mut cases = BTreeMap::new();
    for trial in trials.iter().filter(|trial| !trial.rubric.tags.is_empty()) {
        let (_, sum) = cases.entry(trial.case_name()).or_insert((&trial.rubric.tags, Tally::default()));
        *sum = [*sum, tally(trial)].into_iter().sum();
    }
    let mut tags = BTreeMap::<_, Vec<_>>::new();
    for (names, tally) in cases.into_values() {
        names.iter().for_each(|tag| tags.entry(tag.as_str()).or_default().push(tally));
    }
    tags
}

fn worst_first(mut tags: Vec<TagResults>) -> Vec<TagResults> {
    let rate = |tag: &TagResults| tag.tally.pass_rate().unwrap_or(f64::INFINITY);
    tags.sort_by(|a, b| rate(a).total_cmp(&rate(b)).then(b.cases.cmp(&a.cases)));
    tags
}

impl<'a> TagResults<'a> {
    fn of(tag: &'a str, cases: &[Tally]) -> Self {
        Self { tag, cases: cases.len(), tally: cases.iter().copied().sum() }
    }
}
