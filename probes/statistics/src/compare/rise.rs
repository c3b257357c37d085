//! Tests whether cost or latency rose by more than is allowed.
//!
//! The base's figures are first increased by the allowed rise. If the new run is exactly at that limit, a case's
//! figures are exchangeable between the runs, so the permutation test for pass rates applies here too.

use serde::Serialize;
use specprobe_types::record::Trial;

use super::pairing::Pair;
use super::rules::Rules;
use crate::Test;
use crate::scores::mean;

/// Shorter times are rounded up to this, since differences below it are machine noise.
const LEAST_SECONDS: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Cost,
    Latency,
}

/// The test of one measure against its limit.
#[derive(Clone, Debug, Serialize)]
pub struct Rise {
    pub measure: Measure,
    /// The allowed rise, as a share of the base's figure.
    pub allowed: f64,
    /// The average per output in the base and in the new run. `None` if no case has a figure in both.
    pub amounts: Option<[f64; 2]>,
    pub cases: usize,
    /// The number of outputs that did not record the measure, in the base and in the new run.
    pub unrecorded: [usize; 2],
    /// Whether the share of outputs that lack the measure is within `max_unscored`.
    pub complete: bool,
    pub adjusted_p: f64,
    /// Whether the rise is significantly over the limit.
    pub significant: bool,
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cost => "cost",
            Self::Latency => "latency",
        }
    }

    fn of(self, trial: &Trial) -> Option<f64> {
        let amount = if self == Self::Cost { trial.cost() } else { trial.seconds().map(|it| it.max(LEAST_SECONDS)) };
        amount.filter(|amount| amount.is_finite() && *amount >= 0.0)
    }

    /// Converts an amount to the scale on which it is averaged. Costs add up, so they stay linear. Times use
    /// logarithms, so that a few slow replies do not outweigh the rest.
    fn scaled(self, amount: f64) -> f64 {
        if self == Self::Cost { amount } else { amount.ln() }
    }

    fn unscaled(self, value: f64) -> f64 {
        if self == Self::Cost { value } else { value.exp() }
    }
}

impl Rise {
    /// Tests each measure that the rules limit.
    pub(super) fn all(pairs: &[Pair], rules: Rules) -> Vec<Self> {
        let limits = [(Measure::Cost, rules.max_cost_rise), (Measure::Latency, rules.max_latency_rise)];
        let share = rules.share_of_rises() / limits.iter().filter(|(_, limit)| limit.is_some()).count() as f64;
        limits.into_iter().filter_map(|(measure, limit)| Some(Self::of(pairs, measure, limit?, share, rules))).collect()
    }

    /// Tests one measure. `share` is this test's share of alpha.
    fn of(pairs: &[Pair], measure: Measure, allowed: f64, share: f64, rules: Rules) -> Self {
        let (mut cases, mut outputs, mut unrecorded) = (Vec::new(), [0; 2], [0; 2]);
        for pair in pairs {
            let amounts = [0, 1].map(|side| {
                let made = [&pair.base, &pair.new][side].iter().filter(|trial| trial.has_output());
                let recorded: Vec<_> = made.clone().filter_map(|trial| measure.of(trial)).collect();
                outputs[side] += made.clone().count();
                unrecorded[side] += made.count() - recorded.len();
                recorded
            });
            cases.extend(amounts.iter().all(|side| !side.is_empty()).then_some(amounts));
        }
        let average = |side: usize| {
            let of_case = |case: &[Vec<f64>; 2]| mean(case[side].iter().map(|&amount| measure.scaled(amount)));
            measure.unscaled(mean(cases.iter().map(of_case)))
        };
        let amounts = (!cases.is_empty()).then(|| [0, 1].map(average));
        let is_allowed = |side| unrecorded[side] as f64 <= (rules.max_unscored + 1e-12) * outputs[side] as f64;
        let complete = amounts.is_some() && is_allowed(0) && is_allowed(1);
        let mut rise = Self {
            measure,
            allowed,
            amounts,
            cases: cases.len(),
            unrecorded,
            complete,
            adjusted_p: 1.0,
            significant: false,
        };
        if rise.is_over() {
            for [base, new] in &mut cases {
                base.iter_mut().for_each(|amount| *amount = measure.scaled(*amount * (1.0 + allowed)));
                new.iter_mut().for_each(|amount| *amount = measure.scaled(*amount));
            }
            let Test { p, fell, .. } = Test::of_amounts(&cases);
            rise.adjusted_p = if fell { 1.0 } else { (p / 2.0 / share).min(1.0) };
            rise.significant = rise.adjusted_p <= rules.alpha;
        }
        rise
    }

    /// Returns the change as a share of the base's figure, or `None` if that is zero or unknown.
    pub fn change(&self) -> Option<f64> {
        self.amounts.filter(|[base, _]| *base > 0.0).map(|[base, new]| new / base - 1.0)
    }

    /// Returns whether the rise is over the limit, significant or not.
    pub fn is_over(&self) -> bool {
        self.amounts.is_some_and(|[base, new]| new > base * (1.0 + self.allowed) * (1.0 + 1e-9))
    }
}
