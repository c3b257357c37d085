//! Simulated series of nights, and simulated runs that may stop early.

use std::convert::Infallible;
use std::sync::Arc;

use fastrand::Rng;
use jiff::Timestamp;
use rayon::prelude::*;
use specprobe_types::record::*;

use super::*;
use crate::tags::below_floor;

const RULES: Rules = Rules {
    alpha: Rules::ALPHA,
    margin: Rules::MARGIN,
    max_unscored: 0.0,
    checks_only: false,
    require_equivalent: false,
    max_cost_rise: None,
    max_latency_rise: None,
    drop_share: None,
};

/// A simulated suite in which most cases nearly always pass and a few are hard.
struct Suite {
    rng: Rng,
    ease: Vec<f64>,
    /// One rubric per case.
    rubrics: Vec<Arc<Rubric>>,
    runs: i64,
}

impl Suite {
    fn new(seed: u64, cases: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let ease = (0..cases).map(|_| *[0.75, 0.5, 0.25].get(rng.usize(..10)).unwrap_or(&0.97)).collect();
        let (id, question, family) = Default::default();
        let probes = vec![RubricProbe { id, kind: ProbeKind::Check, question, family, body: None }];
        let criteria = vec![RubricCriterion { probes, ..Default::default() }.into()];
        let rubric = Rubric { criteria, ..Default::default() };
        Self { rng, ease, rubrics: std::iter::repeat_n(Arc::new(rubric), cases).collect(), runs: 0 }
    }

    /// Gives each case up to three out of `tags` tags, of which a few are common and most are rare.
    fn tagged(mut self, tags: usize) -> Self {
        for rubric in &mut self.rubrics {
            let mut own: Vec<_> =
                (0..3).map(|_| ((self.rng.f64().powi(2) * tags as f64) as usize).to_string()).collect();
            own.sort();
            own.dedup();
            Arc::make_mut(rubric).tags = own;
        }
        self
    }

    /// Compares two runs whose times vary like real calls: by case, by call, and occasionally tenfold. Costs are
    /// proportional to times.
    fn rises(mut self, repeats: [u32; 2], factor: f64) -> Vec<Rise> {
        let mut runs = repeats.map(|repeats| self.run(repeats, 0.0));
        for (run, factor) in runs.iter_mut().zip([1.0, factor]) {
            for trial in &mut run.trials {
                let usual = 1.0 + trial.case.parse::<f64>().unwrap() % 7.0;
                let amount = factor * usual * (0.5 + self.rng.f64()) * if self.rng.u8(..20) == 0 { 10.0 } else { 1.0 };
                (trial.activity.seconds, trial.activity.cost) = (Some(amount), Some(amount));
            }
        }
        let rules = Rules { max_cost_rise: Some(0.2), max_latency_rise: Some(0.2), ..RULES };
        Comparison::of((&runs[0]).into(), (&runs[1]).into(), rules).rises
    }

    fn raises_alarm(mut self, repeats: [u32; 2]) -> bool {
        let [base, new] = repeats.map(|repeats| self.run(repeats, 0.0));
        Comparison::of((&base).into(), (&new).into(), RULES).verdict == Conclusion::Regressed
    }

    /// Returns whether a tag is reported below a floor that every case just reaches, with identical repeats.
    fn has_low_tag(mut self, repeats: u32) -> bool {
        self.ease.fill(0.85);
        let once = self.run(1, 0.0).trials;
        let trials: Vec<_> =
            (0..repeats).flat_map(|repeat| once.iter().map(move |it| Trial { repeat, ..it.clone() })).collect();
        !below_floor(&trials, |trial| Tally::of(std::slice::from_ref(trial)), 0.85, Rules::ALPHA).is_empty()
    }

    /// Makes the next run, whose pass rate is lower by `drop`.
    fn run(&mut self, repeats: u32, drop: f64) -> RunResults {
        self.runs += 1;
        let started = Timestamp::from_second(self.runs).unwrap();
        let kept = 1.0 - drop * self.ease.len() as f64 / self.ease.iter().sum::<f64>();
        let trial = |(case, repeat): (usize, u32)| {
            let verdict = if self.rng.f64() < self.ease[case] * kept { Verdict::Pass } else { Verdict::Fail };
            let (rubric, answers) = (self.rubrics[case].clone(), vec![vec![Answer::new(verdict, "")].into()]);
            Trial { case: case.to_string().into(), repeat, rubric, answers: answers.into(), ..Trial::default() }
        };
        let outputs = (0..self.ease.len()).flat_map(|case| (0..repeats).map(move |repeat| (case, repeat)));
        let trials = outputs.map(trial).collect();
        RunResults { run: Run { started, finished: Some(started), ..Run::default() }, trials }
    }

    /// Simulates one night per entry of `drops`, and returns whether each is a regression.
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

    /// Returns the number of outputs after which a run stops early, if it does, and whether it ends as a regression.
    /// Failures arrive first.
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
fn small_suites_have_few_false_alarms_too() {
    for cases in [5, 8, 12] {
        let coin_tosses = |suite: Suite| Suite { ease: vec![0.5; cases], ..suite }.watch(1, [0.0; 30]);
        let red = share(&seeded(200, cases, coin_tosses), |nights| nights.contains(&true));
        assert!(red <= 0.05, "{red} of the months with {cases} cases");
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

#[test]
fn many_tags_raise_no_more_false_alarms() {
    for tags in [5, 100] {
        let rates = [
            share(&seeded(200, 150, |suite| suite.tagged(tags).raises_alarm([3, 1])), |&it| it),
            share(&seeded(200, 150, |suite| suite.tagged(tags).has_low_tag(3)), |&it| it),
            share(&seeded(60, 100, |suite| suite.tagged(tags).stop_early([1, 1], 0.0)), |it| it.1),
            share(&seeded(20, 40, |suite| suite.tagged(tags).watch(1, [0.0; 30])), |it| it.contains(&true)),
        ];
        assert!(rates.iter().all(|&rate| rate <= 0.05), "{rates:?} with {tags} tags");
    }
}

#[test]
fn cost_and_latency_at_their_limits_seldom_raise_an_alarm_and_well_above_them_do() {
    for (cases, repeats) in [(40, [1, 1]), (40, [1, 5]), (40, [5, 1]), (1, [20, 2])] {
        let rises = seeded(200, cases, |suite| suite.rises(repeats, 1.2));
        let alarms = share(&rises, |rises| rises.iter().any(|rise| rise.significant));
        assert!(alarms <= 0.05, "{alarms} for {cases} cases and {repeats:?}");
    }
    let rises = seeded(20, 100, |suite| suite.rises([3, 3], 2.0));
    assert!(share(&rises, |rises| rises.iter().all(|rise| rise.significant)) >= 0.8);
}

/// Prints how often tags, and limits on cost and latency, raise an alarm.
#[test]
#[expect(clippy::print_stdout, reason = "its figures are for a person to read")]
#[ignore = "takes a minute"]
fn figures_of_tags_and_rises() {
    for tags in [5, 100] {
        let alarms =
            [[1, 1], [3, 1]].map(|it| share(&seeded(1000, 200, |suite| suite.tagged(tags).raises_alarm(it)), |&it| it));
        let floor = share(&seeded(1000, 200, |suite| suite.tagged(tags).has_low_tag(1)), |&it| it);
        let months = share(&seeded(100, 100, |suite| suite.tagged(tags).watch(3, [0.0; 30])), |it| it.contains(&true));
        println!("{tags} tags: comparisons {alarms:?}, floors {floor}, months {months}");
    }
    for (repeats, factor) in [([1, 1], 1.2), ([1, 5], 1.2), ([5, 1], 1.2), ([1, 1], 1.8), ([3, 3], 1.8)] {
        let rises = seeded(1000, 100, |suite| suite.rises(repeats, factor));
        println!(
            "{repeats:?} × {factor}: cost and latency {:?}",
            [0, 1].map(|at| share(&rises, |it| it[at].significant))
        );
    }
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
