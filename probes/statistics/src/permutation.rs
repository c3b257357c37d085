//! The permutation test. If nothing changed, a case's outputs are exchangeable between the two runs.
//!
//! The statistic is the number of passes in the new run. Whole outputs are permuted, so criteria that fail together are
//! not counted as separate evidence.

use std::collections::BTreeMap;
use std::ops::Range;

use statrs::function::erf::erfc;

use super::distribution::Distribution;
use super::marks::{Case, outputs};

/// Above a standard deviation of 50 passes, the normal approximation is as good as the exact distribution and far
/// cheaper.
const EXACT_VARIANCE: f64 = 2500.0;
/// The smallest p-value reported. Smaller ones are lost in rounding.
const LEAST_P: f64 = 1e-15;
/// Amounts are rounded to whole steps so that the test stays exact. This is the number of steps per standard deviation
/// of their sum.
const STEPS_IN_DEVIATION: f64 = 30.0;
/// The fractional parts of its multiples are spread as evenly as possible.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

#[derive(Clone, Debug)]
pub struct Test {
    /// The two-sided p-value, which is twice the smaller tail.
    pub p: f64,
    /// Whether the new run has fewer passes than expected.
    pub fell: bool,
    /// The difference in rates, with each case weighted as in the test.
    pub(super) shift: f64,
    /// The variance of the difference in rates if nothing changed.
    pub(super) noise: f64,
    /// Each attainable p-value below 1, with its probability if nothing changed. `None` for the normal approximation.
    pub(super) attainable: Option<Vec<(f64, f64)>>,
    /// The number of leading entries of `attainable` that are drops.
    attainable_drops: usize,
}

/// A group of exchangeable outputs: those of one case that were scored on the same criteria.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stratum {
    /// Each output's number of passes minus that of the worst output, in ascending order.
    scores: Vec<usize>,
    new_outputs: usize,
}

/// Returns the mean and variance of the sum of `draws` scores, drawn without replacement.
fn mean_and_variance(scores: &[f64], draws: usize) -> (f64, f64) {
    let (all, new) = (scores.len() as f64, draws as f64);
    let mean = scores.iter().sum::<f64>() / all;
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    (new * mean, squares * new * (all - new) / (all * (all - 1.0)))
}

impl Test {
    pub fn of(cases: &[Case]) -> Self {
        Self::of_scores(cases.iter().flat_map(exchangeable))
    }

    /// Tests amounts instead of passes. Each case has the base's amounts and the new ones, with at least one of each.
    pub(crate) fn of_amounts(cases: &[[Vec<f64>; 2]]) -> Self {
        let variance = |[base, new]: &[Vec<f64>; 2]| mean_and_variance(&[&base[..], new].concat(), new.len()).1;
        let step = cases.iter().map(variance).sum::<f64>().sqrt() / STEPS_IN_DEVIATION;
        Self::of_scores(cases.iter().zip(0u32..).map(|(case, number)| {
            let least = case.iter().flatten().copied().fold(f64::INFINITY, f64::min);
            // Each case is rounded at a different offset, so that many small differences add up instead of being lost.
            let offset = (f64::from(number) * GOLDEN_RATIO).fract();
            let steps = |amount: &f64| if step > 0.0 { ((amount - least) / step + offset) as usize } else { 0 };
            (1, case.each_ref().map(|side| side.iter().map(steps).collect()))
        }))
    }

    /// Tests the groups of outputs that [`exchangeable`] returns.
    fn of_scores(groups: impl Iterator<Item = (usize, [Vec<usize>; 2])>) -> Self {
        let mut strata = BTreeMap::<Stratum, usize>::new();
        let (mut observed, mut passes_per_rate) = (0, 0.0f64);
        for (criteria, [base, new]) in groups {
            passes_per_rate += (criteria * base.len() * new.len()) as f64 / (base.len() + new.len()) as f64;
            let mut scores = [base.as_slice(), &new].concat();
            scores.sort_unstable();
            let worst = scores[0];
            if scores.last() != Some(&worst) {
                scores.iter_mut().for_each(|score| *score -= worst);
                observed += new.iter().map(|score| score - worst).sum::<usize>();
                *strata.entry(Stratum { scores, new_outputs: new.len() }).or_default() += 1;
            }
        }
        let (mean, variance) = strata.iter().fold((0.0, 0.0), |sums, (stratum, &count)| {
            let scores: Vec<_> = stratum.scores.iter().map(|&score| score as f64).collect();
            let (mean, variance) = mean_and_variance(&scores, stratum.new_outputs);
            (sums.0 + mean * count as f64, sums.1 + variance * count as f64)
        });
        let (p, attainable, attainable_drops) = if variance <= EXACT_VARIANCE {
            let (p, [drops, gains]) = exact(&strata, observed);
            (p, Some([drops.as_slice(), &gains].concat()), drops.len())
        } else {
            (erfc(((observed as f64 - mean).abs() - 0.5) / (2.0 * variance).sqrt()), None, 0)
        };
        let per_pass = if variance > 0.0 { passes_per_rate.recip() } else { 0.0 };
        let (shift, noise) = ((observed as f64 - mean) * per_pass, variance * per_pass.powi(2));
        Self { p: p.clamp(LEAST_P, 1.0), fell: (observed as f64) < mean, shift, noise, attainable, attainable_drops }
    }

    /// Returns the one-sided test for a drop.
    pub(crate) fn for_drop(&self) -> Self {
        let halved =
            |ps: &Vec<(f64, f64)>| ps[..self.attainable_drops].iter().map(|&(p, chance)| (p / 2.0, chance)).collect();
        Self {
            p: if self.fell { self.p / 2.0 } else { 1.0 },
            attainable: self.attainable.as_ref().map(halved),
            ..*self
        }
    }
}

/// Groups a case's outputs by the criteria that they were scored on, so that an unscored one does not look like a
/// failure. For each group, returns the number of those criteria and each output's passes in each run.
pub(super) fn exchangeable(case: &Case) -> impl Iterator<Item = (usize, [Vec<usize>; 2])> + use<> {
    let mut groups = BTreeMap::<Vec<bool>, [Vec<usize>; 2]>::new();
    for (side, outputs) in outputs(case).into_iter().enumerate() {
        for marks in outputs {
            let passes = marks.iter().filter(|&&mark| mark == Some(true)).count();
            groups.entry(marks.iter().map(Option::is_some).collect()).or_default()[side].push(passes);
        }
    }
    let paired = groups.into_iter().filter(|(_, [base, new])| !base.is_empty() && !new.is_empty());
    paired.map(|(scored, sides)| (scored.iter().filter(|&&is_scored| is_scored).count(), sides))
}

/// Returns the exact p-value of the observed passes, and the attainable p-values of drops and of gains.
fn exact(strata: &BTreeMap<Stratum, usize>, observed: usize) -> (f64, [Vec<(f64, f64)>; 2]) {
    let mut null = Distribution::certain(0);
    for (stratum, &count) in strata {
        let part = Distribution::of_draws(&stratum.scores, stratum.new_outputs);
        (0..count).for_each(|_| null = null.convolve(&part));
    }
    let accumulate = |sum: &mut f64, chance: &f64| {
        *sum += chance;
        Some(*sum)
    };
    let at_least: Vec<_> = null.chances.iter().rev().scan(0.0, accumulate).collect();
    let tails = null.chances.iter().scan(0.0, accumulate).zip(at_least.into_iter().rev());
    let median = tails.clone().take_while(|(at_most, at_least)| at_most < at_least).count();
    let ps: Vec<_> = tails.map(|(at_most, at_least)| (2.0 * at_most.min(at_least)).max(LEAST_P)).collect();
    let p = observed.checked_sub(null.least).and_then(|at| ps.get(at)).map_or(LEAST_P, |&p| p);
    let attainable = |sums: Range<usize>| {
        sums.map(|at| (ps[at], null.chances[at])).filter(|&(p, chance)| p < 1.0 && chance > 0.0).collect()
    };
    (p, [0..median, median..ps.len()].map(attainable))
}
