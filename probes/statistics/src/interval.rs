//! The difference in pass rates, with two intervals: one for these cases, and one for other cases like them.
//!
//! For the second, the observations are the cases, however often each is repeated. With only one case, they are its
//! outputs. Either way, pseudo-observations are added at both extremes, as Agresti and Caffo do for proportions, so
//! that a few identical observations do not give an interval of zero width.

use std::sync::OnceLock;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::marks::{Case, outputs, rate};
use super::permutation::Test;

/// The maximum degrees of freedom. Student's t hardly changes beyond this.
const MOST_FREEDOM: usize = 1000;

/// A confidence level, with its quantiles cached.
pub struct Confidence {
    pub alpha: f64,
    /// The number of pseudo-observations at each extreme, which is enough to respect the rule of three.
    padding: f64,
    quantiles: Vec<OnceLock<f64>>,
}

impl Confidence {
    pub fn new(alpha: f64) -> Self {
        let padding = normal_quantile(1.0 - alpha / 2.0).powi(2) / 3.0;
        Self { alpha, padding, quantiles: vec![OnceLock::new(); MOST_FREEDOM + 1] }
    }

    pub(crate) fn quantile(&self, freedom: f64) -> f64 {
        let freedom = (freedom as usize).clamp(1, MOST_FREEDOM);
        *self.quantiles[freedom].get_or_init(|| {
            let t = StudentsT::new(0.0, 1.0, freedom as f64).expect("the degrees of freedom are positive");
            t.inverse_cdf(1.0 - self.alpha / 2.0)
        })
    }
}

pub(super) fn normal_quantile(chance: f64) -> f64 {
    Normal::standard().inverse_cdf(chance)
}

/// The pass rates of two runs and their difference. Each criterion of each case counts once.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    pub base: f64,
    pub new: f64,
    pub difference: f64,
    /// The interval for these cases. It excludes zero exactly when the test's p-value is at most alpha.
    pub interval: [f64; 2],
    pub interval_for_other_cases: [f64; 2],
    pub cases: usize,
    /// How many results failed, in the base and in the new run.
    pub failed: [usize; 2],
    /// How many results were scored, in the base and in the new run.
    pub results: [usize; 2],
}

impl Estimate {
    /// Computes the estimate. `cases` must not be empty, and `test` must be the test of those cases.
    pub fn of(cases: &[Case], test: &Test, confidence: &Confidence) -> Self {
        let count = cases.iter().flatten().count() as f64;
        let sums = cases.iter().flatten().map(|marks| marks.rates()).fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        let [base, new] = sums.map(|sum| sum / count);
        let difference = if (new - base).abs() < 1e-12 { 0.0 } else { new - base };
        let [low, high] = Sample::of(cases).interval(1.0, confidence);
        let tally = |is_counted: fn(bool) -> bool| {
            let count = |marks: &[Option<bool>]| marks.iter().filter(|mark| mark.is_some_and(is_counted)).count();
            cases.iter().flatten().fold([0; 2], |sum, marks| [sum[0] + count(&marks.base), sum[1] + count(&marks.new)])
        };
        Self {
            base,
            new,
            difference,
            interval: of_test(cases, test, confidence.alpha),
            interval_for_other_cases: [low.min(difference), high.max(difference)],
            cases: cases.len(),
            failed: tally(|passed| !passed),
            results: tally(|_| true),
        }
    }
}

/// Returns the normal interval with the test's own variance. If that and the exact test disagree about zero, the end
/// nearer to zero is moved to agree with the test.
fn of_test(cases: &[Case], Test { p, shift, noise, .. }: &Test, alpha: f64) -> [f64; 2] {
    let pairs = cases.iter().map(|case| case[0].base.len().min(case[0].new.len())).sum::<usize>() as f64;
    let (z, size) = (normal_quantile(1.0 - alpha / 2.0), shift.abs());
    // Even if all outputs agree, the rule of three sets a minimum width.
    let reach = (z * z * noise.max(size * (1.0 - size) / pairs) + (alpha.ln() / pairs).powi(2)).sqrt();
    let near = match size - reach {
        near if *p > alpha => near.min(0.0),
        near if near > 0.0 => near,
        _ => (size * (1.0 - z / normal_quantile(1.0 - p / 2.0))).max(size / 100.0),
    };
    let far = (size + reach).min(1.0);
    if *shift < 0.0 { [-far, (-near).min(1.0)] } else { [near.max(-1.0), far] }
}

pub(super) enum Sample {
    /// The change in each case.
    Cases(Observations),
    /// The scores of the base's outputs and of the new ones.
    Outputs([Observations; 2]),
}

impl Sample {
    pub(super) fn of(cases: &[Case]) -> Self {
        if let [only] = cases {
            let score = |marks: Vec<Option<bool>>| Some((1.0, rate(marks.into_iter())?));
            return Self::Outputs(outputs(only).map(|side| Observations(side.into_iter().filter_map(score).collect())));
        }
        let usual_size = cases.iter().flatten().count() as f64 / cases.len() as f64;
        let change = |case: &Case| {
            let total: f64 = case.iter().map(|marks| marks.rates()).map(|[base, new]| new - base).sum();
            (case.len() as f64 / usual_size, total / case.len() as f64)
        };
        Self::Cases(Observations(cases.iter().map(change).collect()))
    }

    /// Returns the interval that `scale` times as many similar observations would give.
    pub(super) fn interval(&self, scale: f64, confidence: &Confidence) -> [f64; 2] {
        let mean = match self {
            Self::Cases(changes) => changes.mean(scale, [-1.0, 1.0], confidence.padding),
            Self::Outputs(sides) => {
                let [base, new] = sides.each_ref().map(|scores| scores.mean(scale, [0.0, 1.0], confidence.padding));
                let variance = base.variance + new.variance;
                let welch = base.variance.powi(2) / base.freedom + new.variance.powi(2) / new.freedom;
                Mean { value: new.value - base.value, variance, freedom: variance.powi(2) / welch }
            }
        };
        let reach = confidence.quantile(mean.freedom) * mean.variance.sqrt();
        [(mean.value - reach).max(-1.0), (mean.value + reach).min(1.0)]
    }
}

/// Pairs of `(weight, value)`. The weights average 1.
pub(super) struct Observations(Vec<(f64, f64)>);

struct Mean {
    value: f64,
    variance: f64,
    freedom: f64,
}

impl Observations {
    fn mean(&self, scale: f64, extremes: [f64; 2], padding: f64) -> Mean {
        let real = self.0.iter().map(|&(weight, value)| (scale, weight, value));
        let all = real.chain(extremes.map(|value| (padding, 1.0, value)));
        let size = self.0.len() as f64 * scale + 2.0 * padding;
        let mean = all.clone().map(|(count, weight, value)| count * weight * value).sum::<f64>() / size;
        let squares: f64 = all.map(|(count, weight, value)| count * (weight * (value - mean)).powi(2)).sum();
        Mean { value: mean, variance: squares / (size * (size - 1.0)), freedom: size - 1.0 }
    }
}
