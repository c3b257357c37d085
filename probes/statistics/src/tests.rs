use fastrand::Rng;

use super::*;

fn marks(base: &str, new: &str) -> Marks {
    let side = |marks: &str| marks.chars().map(|mark| (mark != '?').then_some(mark == '1')).collect();
    Marks { base: side(base), new: side(new) }
}

fn counted(base: [usize; 2], new: [usize; 2]) -> Marks {
    let side = |[passes, failures]: [usize; 2]| "1".repeat(passes) + &"0".repeat(failures);
    marks(&side(base), &side(new))
}

fn cases(suite: &[Vec<Marks>]) -> Vec<Case<'_>> {
    suite.iter().map(|case| case.iter().collect()).collect()
}

fn flips(drops: usize, gains: usize, steady: usize) -> Vec<Vec<Marks>> {
    let some = |count, base, new| vec![vec![marks(base, new)]; count];
    [some(drops, "1", "0"), some(gains, "0", "1"), some(steady, "1", "1")].concat()
}

fn estimate(suite: &[Vec<Marks>], confidence: &Confidence) -> Estimate {
    Estimate::of(&cases(suite), &Test::of(&cases(suite)), confidence)
}

#[track_caller]
fn assert_p(suite: &[Vec<Marks>], expected: f64, tolerance: f64) {
    let p = Test::of(&cases(suite)).p;
    assert!((p / expected - 1.0).abs() < tolerance, "{p} is not {expected}");
}

/// Each expected value comes from the scipy call named next to it.
#[test]
fn p_values_agree_with_scipy() {
    // binomtest(gains, drops + gains); the last is large enough for the normal curve.
    assert_p(&flips(12, 3, 25), 0.03515625, 1e-9);
    assert_p(&flips(550, 450, 0), 0.0017305360849763027, 1e-9);
    assert_p(&flips(6150, 5850, 0), 0.006340998986834722, 1e-3);
    // Twice fisher_exact([base, new], alternative="greater").
    assert_p(&[vec![counted([28, 2], [17, 13])]], 0.002128557265634993, 1e-9);
    assert_p(&[vec![counted([990, 10], [17, 3])]], 0.003259547463502231, 1e-9);

    // permutation_test on the sum of the new scores, with every permutation: of one case's outputs, then paired.
    let case = |base: &[usize], new: &[usize]| {
        let side = |scores: &[usize], nth| scores.iter().map(|&score| Some(score > nth)).collect();
        (0..3).map(|nth| Marks { base: side(base, nth), new: side(new, nth) }).collect::<Vec<_>>()
    };
    assert_p(&[case(&[3, 3, 2, 3, 1, 3], &[1, 0, 2, 2, 0])], 0.05627705627705628, 1e-9);
    let pairs = [3, 3, 2, 3, 1, 3, 2, 3].into_iter().zip([1, 0, 2, 2, 2, 1, 0, 2]);
    assert_p(&pairs.map(|(base, new)| case(&[base], &[new])).collect::<Vec<_>>(), 0.0625, 1e-9);
}

#[test]
fn criteria_that_fail_together_are_one_piece_of_evidence() {
    assert_p(&vec![vec![marks("1", "0"); 20]; 3], 0.25, 1e-9);
}

#[test]
fn unscored_outputs_do_not_look_like_failures() {
    assert_p(&vec![vec![marks("1111", "1111"), marks("1111", "1???")]; 50], 1.0, 1e-9);
}

#[test]
fn tests_too_small_to_alarm_cost_nothing() {
    let mut tests = vec![Test::of(&cases(&flips(8, 0, 0)))];
    tests.extend(vec![Test::of(&cases(&flips(1, 1, 5))); 500]);
    assert_eq!(Correction::of(&tests, 0.05).adjusted[WHOLE], tests[WHOLE].p);
}

#[test]
fn a_few_cases_that_agree_prove_little() {
    let confidence = Confidence::new(0.05);
    let low = |suite: &[Vec<Marks>]| estimate(suite, &confidence).interval_for_other_cases[0];
    for count in [2, 10, 50, 500] {
        assert!(low(&flips(0, 0, count)) <= 0.05f64.powf(1.0 / count as f64) - 1.0, "{count}");
    }
    assert!(low(&flips(0, 0, 70)) > -0.05);
    assert_eq!(low(&vec![vec![counted([50, 0], [50, 0])]; 5]), low(&flips(0, 0, 5)));
}

/// Simulates marks. `chances` gives a case's pass rate in each run. On average, half of an output's criteria share one
/// random draw, so they are correlated.
fn simulate(
    rng: &mut Rng,
    [cases, repeats, criteria]: [usize; 3],
    chances: impl Fn(&mut Rng) -> [f64; 2],
) -> Vec<Vec<Marks>> {
    let mut case = |_| {
        let [base, new] = chances(rng).map(|chance| {
            let luck: Vec<_> = (0..repeats).map(|_| rng.f64()).collect();
            let mut mark = |luck: &f64| Some(if rng.bool() { *luck } else { rng.f64() } < chance);
            (0..criteria).map(|_| luck.iter().map(&mut mark).collect()).collect::<Vec<_>>()
        });
        base.into_iter().zip(new).map(|(base, new)| Marks { base, new }).collect()
    };
    (0..cases).map(&mut case).collect()
}

#[test]
fn the_interval_covers_the_truth() {
    type Chances = fn(&mut Rng) -> [f64; 2];
    let steady: [(f64, Chances); 3] = [(0.0, |_| [0.5, 0.5]), (-0.3, |_| [0.9, 0.6]), (-0.08, |_| [1.0, 0.92])];
    let by_case: [(f64, Chances); 2] =
        [(-0.1, |rng| [1.0, if rng.f64() < 0.1 { 0.0 } else { 1.0 }]), (0.0, |rng| [rng.f64(), rng.f64()])];
    let (confidence, mut rng) = (Confidence::new(0.05), Rng::with_seed(1));
    for shape in [[1, 5, 1], [1, 30, 3], [3, 10, 2], [8, 1, 1], [10, 5, 2], [40, 1, 1], [60, 1, 3]] {
        for (truth, chances) in steady.iter().chain(by_case.iter().filter(|_| shape[0] > 1)) {
            let covers = |_: &u32| {
                let [low, high] = estimate(&simulate(&mut rng, shape, chances), &confidence).interval_for_other_cases;
                (low..=high).contains(truth)
            };
            let covered = (0..400).filter(covers).count();
            assert!(covered >= 372, "{covered} of 400 for {shape:?} and {truth}");
        }
    }
}

#[test]
fn all_the_tests_together_seldom_raise_a_false_alarm() {
    let mut rng = Rng::with_seed(2);
    for shape in [[30, 1, 6], [6, 4, 6], [1, 20, 6]] {
        let alarms = |_: &u32| {
            let suite = simulate(&mut rng, shape, |rng| [0.4 + rng.f64() / 2.0; 2]);
            let criterion =
                |at: usize| Test::of(&suite.iter().map(|case| Case::from_iter([&case[at]])).collect::<Vec<_>>());
            let tests: Vec<_> = [Test::of(&cases(&suite))].into_iter().chain((0..shape[2]).map(criterion)).collect();
            Correction::of(&tests, 0.05).adjusted.iter().any(|&p| p <= 0.05)
        };
        let alarms = (0..500).filter(alarms).count();
        assert!((3..=32).contains(&alarms), "{alarms} of 500 for {shape:?}");
    }
}

#[test]
fn the_detectable_drop_is_mostly_detected() {
    let mut rng = Rng::with_seed(3);
    for shape in [[100, 1, 1], [10, 8, 1], [1, 80, 1]] {
        let quiet = simulate(&mut rng, shape, |_| [0.85; 2]);
        let outlook = Outlook::of(&cases(&quiet), &Test::of(&cases(&quiet)), 0.05, 0.05, &Confidence::new(0.05));
        let drop = outlook.detectable_drop.unwrap();
        let finds = |_: &u32| Test::of(&cases(&simulate(&mut rng, shape, |_| [0.85, 0.85 - drop]))).p <= 0.05;
        let found = (0..200).filter(finds).count();
        assert!((130..=196).contains(&found), "{found} of 200 for {shape:?} and {drop}");
    }
}

#[test]
fn the_tests_interval_agrees_with_the_test_and_covers_the_suites_change() {
    let (confidence, mut rng) = (Confidence::new(0.05), Rng::with_seed(4));
    for ([cases_count, base_repeats, new_repeats], chances) in
        [[1, 30, 30], [12, 1, 1], [40, 3, 1], [40, 1, 7], [10, 5, 5]]
            .into_iter()
            .flat_map(|shape| [[0.5, 0.5], [0.95, 0.65], [1.0, 0.92], [0.6, 0.9]].map(|chances| (shape, chances)))
    {
        let covers = |_: &u32| {
            let mut side = |repeats, chance| (0..repeats).map(|_| Some(rng.f64() < chance)).collect();
            let case = |_| vec![Marks { base: side(base_repeats, chances[0]), new: side(new_repeats, chances[1]) }];
            let suite: Vec<_> = (0..cases_count).map(case).collect();
            let [low, high] = estimate(&suite, &confidence).interval;
            assert_eq!(low > 0.0 || high < 0.0, Test::of(&cases(&suite)).p <= 0.05, "{suite:?}");
            (low..=high).contains(&(chances[1] - chances[0]))
        };
        let covered = (0..200).filter(covers).count();
        assert!(covered >= 182, "{covered} of 200 for {cases_count}, {base_repeats}, {new_repeats} and {chances:?}");
    }
}
