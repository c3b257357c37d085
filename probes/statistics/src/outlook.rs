//! Estimates a suite's power, and how much more data would settle a comparison.

use serde::Serialize;

use super::interval::{Sample, normal_quantile};
use super::marks::Case;
use super::{Confidence, Estimate, Test};

const POWER: f64 = 0.8;
/// The largest multiple of the current data that is worth recommending.
const LARGEST_SCALE: f64 = 10_000.0;
const MOST_REPEATS: f64 = 10_000.0;

#[derive(Clone, Debug, Serialize)]
pub struct Outlook {
    /// The overall drop that this suite detects four times in five, or `None` if it is too small to detect any.
    pub detectable_drop: Option<f64>,
    /// How many more similar cases would settle the comparison, if they behaved the same.
    pub more_cases: Option<u64>,
    /// Alternatively, how many outputs each case would need in each run.
    pub repeats: Option<u64>,
}

impl Outlook {
    /// Computes the outlook. `level` is the p-value that the test of these cases has to reach.
    pub fn of(cases: &[Case], test: &Test, level: f64, margin: f64, confidence: &Confidence) -> Self {
        let Estimate { base, difference, .. } = Estimate::of(cases, test, confidence);
        let pairs = cases.iter().map(|case| case[0].base.len().min(case[0].new.len())).sum::<usize>() as f64;
        let deviations = (normal_quantile(1.0 - level / 2.0) + normal_quantile(POWER)).powi(2);
        // A drop adds variance of its own, so solve drop² = deviations × (noise + drop / pairs).
        let half = deviations / pairs / 2.0;
        let drop = half + (half.powi(2) + deviations * test.noise).sqrt();

        let sample = Sample::of(cases);
        let settles = |scale: &f64| {
            let [low, high] = sample.interval(*scale, confidence);
            (low > -margin && high < margin) || low > 0.0 || high < 0.0
        };
        let scales = std::iter::successors(Some(1.05), |scale| Some(scale * 1.05));
        let to_narrow = scales.take_while(|&scale| scale <= LARGEST_SCALE).find(settles);
        // With several cases, repeats narrow the interval only so far, but they can show that a difference is real.
        let to_detect = (difference != 0.0).then(|| (deviations * test.noise / difference.powi(2)).max(2.0));
        let (more_cases, repeat_scale) = match sample {
            Sample::Cases(_) => (to_narrow.map(|scale| (scale - 1.0) * cases.len() as f64), to_detect),
            Sample::Outputs(_) => (None, to_narrow),
        };
        let repeats = repeat_scale.map(|scale| scale * pairs / cases.len() as f64);
        Self {
            detectable_drop: (drop <= base).then_some(drop),
            more_cases: more_cases.map(rounded_up),
            repeats: repeats.filter(|&repeats| repeats <= MOST_REPEATS).map(rounded_up),
        }
    }
}

/// Rounds up to two significant digits, since these are rough figures.
fn rounded_up(count: f64) -> u64 {
    let count = (count.ceil() as u64).max(1);
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}
