//! Simulated series of nights, and simulated runs that may stop early.

use std::convert::Infallible;
use std::sync::Arc;

use fastrand::Rng;
use jiff::Timestamp;
use rayon::prelude::*;
use specprobe_types::record::*;

use super::*;

const RULES: Rules = Rules {
    alpha: Rules::ALPHA,
    margin: Rules::MARGIN,
    max_unscored: 0.0,
    checks_only: false,
    require_equivalent: false,
    drop_share: None,
};

/// Cases of which most nearly always pass, and a few are hard.
struct Suite {
    rng: Rng,
    ease: Vec<f64>,
    rubric: Arc<Rubric>,
    runs: i64,
}

impl Suite {
    fn new(seed: u64, cases: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let ease = (0..cases).map(|_| *[0.75, 0.5, 0.25].get(rng.usize(..10)).unwrap_or(&0.97)).collect();
        let (id, question, family) = Default::default();
        let probes = vec![RubricProbe { id, kind: ProbeKind::Check, question, family, body: None }];
        let rubric = Rubric { criteria: vec![RubricCriterion { probes, ..Default::default() }], ..Default::default() };
        Self { rng, ease, rubric: Arc::new(rubric), runs: 0 }
    }

    /// Makes the next run, whose pass rate is lower by `drop`.
    fn run(&mut self, repeats: u32, drop: f64) -> RunResults {
        self.runs += 1;
        let started = Timestamp::from_second(self.runs).unwrap();
        let kept = 1.0 - drop * self.ease.len() as f64 / self.ease.iter().sum::<f64>();
        let trial = |(case, repeat): (usize, u32)| {
            let verdict = if self.rng.f64() < self.ease[case] * kept { Verdict::Pass } else { Verdict::Fail };
            let (rubric, answers) = (self.rubric.clone(), vec![vec![Answer::new(verdict, "")]]);
            Trial { case: case.to_string(), repeat, rubric, answers, ..Trial::default() }
        };
        let outputs = (0..self.ease.len()).flat_map(|case| (0..repeats).map(move |repeat| (case, repeat)));
        let trials = outputs.map(trial).collect();
        RunResults { run: Run { started, finished: Some(started), ..Run::default() }, trials }
    }

    /// Tells for each night, with its drop, whether it is red.
    fn watch(mut self, base_repeats: u32, drops: impl IntoIterator<Item = f64>) -> Vec<bool> {
        let (base, mut nights, mut last) = (self.run(base_repeats, 0.0), Vec::new(), Night::default());
        let night = |drop| {
            let tonight = self.run(1, drop);
            let runs = [Results::from(&base), Results::from(&tonight)];
            let mut comparison = Comparison::of(runs[0], runs[1], RULES.sharing(night_share(&last)));
            let earlier = || Ok::<_, Infallible>(nights[nights.len().saturating_sub(POOLED_NIGHTS - 1)..].to_vec());
            Ok(last) = comparison.watch(runs, &last, earlier);
            nights.push(tonight);
            comparison.verdict == Conclusion::Regressed
        };
        drops.into_iter().map(night).collect()
    }

    /// Returns after how many outputs a run stops, if it does, and whether it ends as a regression. Failures come back
    /// first.
    fn stop_early(mut self, repeats: [u32; 2], drop: f64) -> (Option<usize>, bool) {
        let (base, mut new) = (self.run(repeats[0], 0.0), self.run(repeats[1], drop));
        let (mut planned, rules) = (new.clone(), RULES.sharing(EarlyStop::SHARE));
        planned.trials.iter_mut().for_each(|trial| trial.activity.pending = true);
        let mut stop = EarlyStop::new((&base).into(), (&planned).into(), rules);
        new.trials.sort_by_cached_key(|trial| (stop.position(trial) / 8, trial.answers[0][0].verdict == Verdict::Pass));
        let stopped = new.trials.iter().position(|trial| {
            stop.observe(trial);
            stop.is_certain()
        });
        let verdict = Comparison::of((&base).into(), (&new).into(), rules).verdict;
        (stopped, stopped.is_some() || verdict == Conclusion::Regressed)
    }
}

fn seeded<T: Send>(count: u64, cases: usize, simulate: impl Fn(Suite) -> T + Sync) -> Vec<T> {
    (0..count).into_par_iter().map(|seed| simulate(Suite::new(seed, cases))).collect()
}

fn share<T>(all: &[T], holds: impl Fn(&T) -> bool) -> f64 {
    all.iter().filter(|it| holds(it)).count() as f64 / all.len() as f64
}

#[test]
fn late_months_have_as_few_false_alarms_as_the_first() {
    let series = seeded(60, 30, |suite| suite.watch(1, [0.0; 90]));
    for month in 0..3 {
        let red = share(&series, |nights| nights[30 * month..][..30].contains(&true));
        assert!(red <= 0.05, "{red} of the series in month {month}");
    }
}

#[test]
fn a_small_drop_that_starts_late_is_found_and_stays_red_until_it_is_mended() {
    let drops = [[0.0; 35].as_slice(), &[0.08; 30], &[0.0; 10]].concat();
    let series = seeded(12, 100, |suite| suite.watch(3, drops.clone()));
    assert!(share(&series, |nights| nights[35..65].contains(&true)) >= 0.8);
    assert!(share(&series, |nights| nights[35..65].is_sorted()) >= 0.8);
    assert!(share(&series, |nights| !nights[74]) >= 0.8);
}

#[test]
fn a_run_that_may_stop_seldom_raises_a_false_alarm_and_soon_a_true_one() {
    for repeats in [[1, 1], [3, 1], [1, 3]] {
        let alarms = share(&seeded(200, 60, |suite| suite.stop_early(repeats, 0.0)), |&(_, is_alarm)| is_alarm);
        assert!(alarms <= 0.05, "{alarms} for {repeats:?}");
    }
    let runs = seeded(20, 400, |suite| suite.stop_early([1, 1], 0.25));
    assert!(share(&runs, |(stopped, _)| stopped.is_some_and(|outputs| outputs < 100)) >= 0.8);
}

/// Prints the figures of `docs/performance.md`.
#[test]
#[expect(clippy::print_stdout, reason = "its figures are for a person to read")]
#[ignore = "takes a minute"]
fn figures() {
    for repeats in [1, 3] {
        let quiet = seeded(200, 100, |suite| suite.watch(repeats, [0.0; 180]));
        let months = (0..6).map(|month| share(&quiet, |nights| nights[30 * month..][..30].contains(&true)));
        println!("{repeats} repeats: months with a red night {:?}", Vec::from_iter(months));
    }
    let drops = [[0.0; 40].as_slice(), &[0.08; 30], &[0.0; 7]].concat();
    let small = seeded(200, 100, |suite| suite.watch(3, drops.clone()));
    let found: Vec<_> = small.iter().filter(|nights| nights[40..70].contains(&true)).collect();
    let (stayed, cleared) = (share(&found, |nights| nights[40..70].is_sorted()), share(&found, |nights| !nights[76]));
    println!("8 points: found {} of 200, stayed red {stayed}, green a week after the mend {cleared}", found.len());
    let large = seeded(200, 100, |suite| suite.watch(3, [[0.0; 40].as_slice(), &[0.25, 0.0]].concat()));
    println!("25 points: found {}, green next night {}", share(&large, |it| it[40]), share(&large, |it| !it[41]));
    let alarms = share(&seeded(2000, 100, |suite| suite.stop_early([1, 1], 0.0)), |&(_, is_alarm)| is_alarm);
    println!("false alarms with stopping {alarms}");
}
