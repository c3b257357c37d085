//! Corrects p-values for multiple tests.
//!
//! Bonferroni's bound charges every test the full threshold. This charges each test only its actual probability of
//! reaching the threshold, as in Tarone's method, so a test with too few outputs ever to be significant costs nothing.

use super::Test;

/// The position of the test of the whole suite.
pub const WHOLE: usize = 0;

pub struct Correction {
    /// For each test, a bound on the chance that some test would look as extreme if nothing had changed.
    pub adjusted: Vec<f64>,
    /// The same bounds if these tests had all of alpha, as in a plain comparison.
    pub unshared: Vec<f64>,
    /// About how much of alpha is left for the test of the whole suite.
    pub share_of_whole: f64,
}

impl Correction {
    pub fn of(tests: &[Test], alpha: f64) -> Self {
        let can_alarm = |test: &&Test| test.attainable.as_ref().is_none_or(|ps| ps.iter().any(|&(p, _)| p <= alpha));
        let parts = tests.iter().skip(1).filter(can_alarm).count() as f64;
        // The whole suite keeps a third of alpha. Otherwise a broad, shallow drop would be lost among many criteria.
        let whole = (parts / 2.0).max(1.0);
        let weight = |position: usize| if position == WHOLE { whole } else { 1.0 };

        let mut steps = Vec::new();
        let mut slope = 0.0;
        for (position, test) in tests.iter().enumerate() {
            match &test.attainable {
                Some(ps) => steps.extend(ps.iter().map(|&(p, chance)| (p / weight(position), chance))),
                None => slope += weight(position),
            }
        }
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut total = 0.0;
        for (_, chance) in &mut steps {
            total += *chance;
            *chance = total;
        }
        let adjust = |(position, test): (usize, &Test)| {
            let level = test.p / weight(position);
            let reached = &steps[..steps.partition_point(|&(step, _)| step <= level * (1.0 + 1e-9))];
            (reached.last().map_or(0.0, |&(_, total)| total) + slope * level).clamp(test.p, 1.0)
        };
        let adjusted: Vec<_> = tests.iter().enumerate().map(adjust).collect();
        Self { unshared: adjusted.clone(), adjusted, share_of_whole: whole / (whole + parts) }
    }

    /// Limits false drops to a share of alpha, when other tests of the same outputs need the rest.
    pub(crate) fn sharing(mut self, tests: &[Test], alpha: f64, drop_share: Option<f64>) -> Self {
        let Some(share) = drop_share else { return self };
        let for_drops = Self::of(&Vec::from_iter(tests.iter().map(Test::for_drop)), alpha * share);
        for ((adjusted, for_drop), test) in self.adjusted.iter_mut().zip(for_drops.adjusted).zip(tests) {
            if test.fell {
                *adjusted = (for_drop / share).clamp(*adjusted, 1.0);
            }
        }
        Self { share_of_whole: self.share_of_whole * (2.0 * share).min(1.0), ..self }
    }
}
