//! Estimates, from a random sample of labels, how often a run's verdicts are right and what its true pass rate is.
//!
//! This is prediction-powered inference: every result counts with its verdict, and the labels measure the error in
//! that. Errors are estimated separately among passes and among failures, so the verdicts are trusted only as far as
//! the labels support them. The sample is drawn from the run's own results without replacement, so each error count is
//! hypergeometric even if the results of one case are correlated.

use serde::Serialize;
use specprobe_types::record::Tally;
use statrs::function::factorial::ln_binomial;

const NEGLIGIBLE: f64 = 1e-9;

/// The results with one verdict, and the labels on those that were sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Stratum {
    pub results: u64,
    pub agreed: u64,
    pub disagreed: u64,
    /// Sampled results that were given no verdict. Intervals allow for either, so skipping a result gains nothing.
    pub undecided: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Audit {
    pub passed: Stratum,
    pub failed: Stratum,
    /// The scored results outside the sampled population. Their verdicts are taken as they are.
    pub others: Tally,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Share {
    pub estimate: f64,
    pub interval: [f64; 2],
}

/// An estimated number of errors in a whole stratum, with the distances to the ends of its interval.
struct Errors {
    estimate: f64,
    below: f64,
    above: f64,
}

impl Stratum {
    pub fn drawn(&self) -> u64 {
        self.agreed + self.disagreed + self.undecided
    }

    /// Estimates the errors in the stratum, given `found` errors in its sample.
    fn errors(&self, found: u64, alpha: f64) -> Errors {
        let estimate = self.results as f64 * found as f64 / self.drawn().max(1) as f64;
        let least = self.results - self.most(self.drawn() - found, alpha);
        let (below, above) = (estimate - least as f64, self.most(found, alpha) as f64 - estimate);
        Errors { estimate, below: below.max(0.0), above: above.max(0.0) }
    }

    /// Returns the upper confidence bound on the number of results with a property, given `found` in the sample.
    fn most(&self, found: u64, alpha: f64) -> u64 {
        let (mut likely, mut unlikely) = (found, self.results + 1);
        while unlikely - likely > 1 {
            let middle = likely.midpoint(unlikely);
            *(if self.is_likely(found, middle, alpha) { &mut likely } else { &mut unlikely }) = middle;
        }
        likely
    }

    /// Returns whether the probability of sampling at most `found` exceeds `alpha / 2`, if the stratum has `count` in
    /// all.
    fn is_likely(&self, found: u64, count: u64, alpha: f64) -> bool {
        let (all, drawn) = (self.results, self.drawn());
        if found * all >= count * drawn {
            return true;
        }
        let ways = ln_binomial(count, found) + ln_binomial(all - count, drawn - found);
        let [all, drawn, count] = [all, drawn, count].map(|number| number as f64);
        // Below the mean, each probability is a fraction of the previous one.
        let shares = (1..=found)
            .rev()
            .map(|k| k as f64)
            .map(|k| k * (all - count - drawn + k) / ((count - k + 1.0) * (drawn - k + 1.0)));
        let first = (ways - ln_binomial(self.results, self.drawn())).exp();
        let chances = shares.scan(first, |chance, share| {
            *chance *= share;
            (*chance > NEGLIGIBLE).then_some(*chance)
        });
        first + chances.sum::<f64>() > alpha / 2.0
    }

    /// Estimates the errors twice: assuming that every undecided result is right, and that every one is wrong.
    fn extremes(&self, alpha: f64) -> [Errors; 2] {
        [self.disagreed, self.disagreed + self.undecided].map(|found| self.errors(found, alpha))
    }

    /// Estimates the errors from only the results that people decided.
    fn likeliest(&self) -> f64 {
        self.results as f64 * self.disagreed as f64 / (self.agreed + self.disagreed).max(1) as f64
    }
}

impl Audit {
    fn whole(&self) -> Stratum {
        let sum = |count: fn(&Stratum) -> u64| count(&self.passed) + count(&self.failed);
        let (agreed, disagreed) = (sum(|part| part.agreed), sum(|part| part.disagreed));
        Stratum { results: sum(|part| part.results), agreed, disagreed, undecided: sum(|part| part.undecided) }
    }

    pub fn drawn(&self) -> u64 {
        self.whole().drawn()
    }

    /// Returns the pass rate according to the graders alone.
    pub fn graded_rate(&self) -> f64 {
        (self.passed.results + self.others.pass) as f64 / self.scored()
    }

    fn scored(&self) -> f64 {
        (self.whole().results + self.others.scored()) as f64
    }

    /// Estimates the share of verdicts that people would agree with. Returns `None` if no label gives a verdict.
    pub fn agreement(&self, alpha: f64) -> Option<Share> {
        let whole = Some(self.whole()).filter(|whole| whole.agreed + whole.disagreed > 0)?;
        let [fewest, most] = whole.extremes(alpha);
        let share = |errors: f64| 1.0 - errors / whole.results as f64;
        let interval = [most.estimate + most.above, fewest.estimate - fewest.below].map(share);
        Some(Share { estimate: share(whole.likeliest()), interval })
    }

    /// Estimates the pass rate that people would give the run. The two exact intervals are combined by Newcombe's
    /// method.
    pub fn corrected_rate(&self, alpha: f64) -> Option<Share> {
        self.agreement(alpha)?;
        let ([few_lost, many_lost], [few_won, many_won]) = (self.passed.extremes(alpha), self.failed.extremes(alpha));
        let low = few_won.estimate - many_lost.estimate - few_won.below.hypot(many_lost.above);
        let high = many_won.estimate - few_lost.estimate + many_won.above.hypot(few_lost.below);
        let rate = |change: f64| (self.graded_rate() + change / self.scored()).clamp(0.0, 1.0);
        let estimate = rate(self.failed.likeliest() - self.passed.likeliest());
        Some(Share { estimate, interval: [low, high].map(rate) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALPHA: f64 = 0.05;
    const ROUNDS: usize = 400;
    /// How many samples are drawn from one run.
    const DRAWS: usize = 20;

    /// Simulates a run of 1,000 results, each as `[verdict, truth]`. All the results of one case are the same.
    fn run(random: &mut fastrand::Rng, pass_rate: f64, errors: [f64; 2], per_case: usize) -> Vec<[bool; 2]> {
        let case = |_| {
            let is_met = random.f64() < pass_rate;
            vec![[is_met != (random.f64() < errors[usize::from(is_met)]), is_met]; per_case]
        };
        (0..1000 / per_case).flat_map(case).collect()
    }

    /// Labels the first `labels` results, except those that the person skips.
    fn audit(results: &[[bool; 2]], labels: usize, passes_over: impl Fn([bool; 2]) -> bool) -> Audit {
        let mut audit = Audit::default();
        for (position, &result @ [verdict, truth]) in results.iter().enumerate() {
            let stratum = if verdict { &mut audit.passed } else { &mut audit.failed };
            stratum.results += 1;
            match position < labels {
                false => {}
                true if passes_over(result) => stratum.undecided += 1,
                true if verdict == truth => stratum.agreed += 1,
                true => stratum.disagreed += 1,
            }
        }
        audit
    }

    fn share(results: &[[bool; 2]], has: fn(&[bool; 2]) -> bool) -> f64 {
        results.iter().filter(|result| has(result)).count() as f64 / results.len() as f64
    }

    fn covers(share: Option<Share>, truth: f64) -> bool {
        share.is_none_or(|Share { estimate, interval: [low, high] }| {
            assert!(low - 1e-9 <= estimate && estimate <= high + 1e-9, "{share:?}");
            low - 1e-9 <= truth && truth <= high + 1e-9
        })
    }

    /// `cargo test -p specprobe-statistics audit -- --nocapture` prints the figures. The manual's are for 10,000 rounds.
    #[test]
    #[expect(clippy::print_stdout, reason = "the manual quotes these figures")]
    fn the_intervals_cover_the_truth_with_few_labels_rare_errors_and_alike_results() {
        let mut random = fastrand::Rng::with_seed(19);
        let judges = [(0.8, [0.2, 0.05]), (0.95, [0.02, 0.01]), (0.5, [0.5, 0.5]), (0.6, [0.6, 0.0])];
        for ((pass_rate, errors), per_case) in judges.into_iter().flat_map(|judge| [(judge, 1), (judge, 10)]) {
            for labels in [5, 30, 100, 300] {
                let (mut covered, mut width) = ([0, 0], 0.0);
                for _ in 0..ROUNDS / DRAWS {
                    let mut results = run(&mut random, pass_rate, errors, per_case);
                    let truths = [share(&results, |[_, truth]| *truth), share(&results, |[a, b]| a == b)];
                    for _ in 0..DRAWS {
                        (0..labels).for_each(|at| results.swap(at, random.usize(at..1000)));
                        let audit = audit(&results, labels, |_| false);
                        let rate = audit.corrected_rate(ALPHA);
                        covered[0] += usize::from(covers(rate, truths[0]));
                        covered[1] += usize::from(covers(audit.agreement(ALPHA), truths[1]));
                        width += rate.map_or(0.0, |rate| rate.interval[1] - rate.interval[0]) / ROUNDS as f64;
                    }
                }
                let covered = covered.map(|count| count as f64 / ROUNDS as f64);
                println!("{pass_rate} {errors:?} {per_case} a case, {labels} labels: {covered:?}, {width:.3} wide");
                // Allow three standard errors of the simulation itself.
                let least = 1.0 - ALPHA - 3.0 * (ALPHA * (1.0 - ALPHA) / ROUNDS as f64).sqrt();
                assert!(covered.iter().all(|&share| share >= least), "{covered:?}");
            }
        }
    }

    #[test]
    fn passing_over_the_judges_errors_does_not_hide_them() {
        let mut random = fastrand::Rng::with_seed(20);
        let is_covered = |_: &usize| {
            let results = run(&mut random, 0.6, [0.5, 0.0], 1);
            let audit = audit(&results, 200, |[verdict, truth]| verdict != truth);
            covers(audit.corrected_rate(ALPHA), share(&results, |[_, truth]| *truth))
        };
        assert!((0..ROUNDS).filter(is_covered).count() as f64 >= 0.95 * ROUNDS as f64);
    }

    #[test]
    fn the_limits_are_those_of_the_hypergeometric_distribution() {
        use statrs::distribution::{DiscreteCDF, Hypergeometric};
        let mut random = fastrand::Rng::with_seed(22);
        for _ in 0..300 {
            let results = random.u64(1..200);
            let stratum = Stratum { results, agreed: random.u64(..=results), ..Stratum::default() };
            let found = random.u64(..=stratum.agreed);
            let chance = |count| Hypergeometric::new(results, count, stratum.agreed).unwrap().cdf(found);
            let most = stratum.most(found, ALPHA);
            assert!(chance(most) > ALPHA / 2.0 - 1e-6 && (most == results || chance(most + 1) < ALPHA / 2.0 + 1e-6));
        }
    }

    #[test]
    fn labelling_everything_leaves_no_doubt() {
        let results = run(&mut fastrand::Rng::with_seed(21), 0.7, [0.3, 0.1], 1);
        let Share { estimate, interval } = audit(&results, 1000, |_| false).corrected_rate(ALPHA).unwrap();
        let truth = share(&results, |[_, truth]| *truth);
        assert!([estimate, interval[0], interval[1]].iter().all(|rate| (rate - truth).abs() < 1e-9));
    }
}
