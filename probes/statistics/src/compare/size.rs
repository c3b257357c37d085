//! Decides whether a suite is large enough for one bad night to raise an alarm.

use serde::Serialize;
use statrs::function::factorial::ln_binomial;

use super::Results;
use super::timetable::{NIGHT_SHARE, POOLED_NIGHTS};

/// A criterion that fails is also tested as part of its spec and of the whole suite, and all three tests share a level.
const TESTS_PER_CRITERION: f64 = 3.0;

/// A suite that is too small for the base alone to prove a drop from all passes to all failures.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SmallSuite {
    /// Whether one night can raise an alarm at all, given enough earlier nights that passed.
    pub can_alarm: bool,
    /// The number of cases that would be enough.
    pub cases_needed: u64,
    /// Alternatively, how many outputs each case would need in the base and on each night.
    pub repeats_needed: u64,
}

impl SmallSuite {
    /// Returns `None` if the suite is large enough, or has no cases.
    pub(super) fn of(runs: [Results; 2], cases: usize, alpha: f64) -> Option<Self> {
        let repeats = |run: Results| run.trials.iter().map(|trial| u64::from(trial.repeat) + 1).max();
        let (cases, base, new) = (cases as u64, repeats(runs[0])?, repeats(runs[1])?);
        let level = alpha * NIGHT_SHARE;
        let is_enough = |cases, base, new| least_p(cases, base, new) * TESTS_PER_CRITERION <= level;
        if cases == 0 || is_enough(cases, base, new) {
            return None;
        }
        let history = base + new * (POOLED_NIGHTS as u64 - 1);
        Some(Self {
            can_alarm: 2.0 * least_p(cases, base, new) <= alpha && least_p(cases, history, new) <= level,
            cases_needed: (cases..).find(|&cases| is_enough(cases, base, new))?,
            repeats_needed: (new..).find(|&repeats| is_enough(cases, base.max(repeats), repeats))?,
        })
    }
}

/// Returns the one-sided p-value if, in every case, all `before` outputs pass and all `after` outputs fail.
fn least_p(cases: u64, before: u64, after: u64) -> f64 {
    (-ln_binomial(before + after, after) * cases as f64).exp()
}
