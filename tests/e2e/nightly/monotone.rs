//! If a gate stops a run, it also stops every worse version of that run.

use std::sync::Arc;

use fastrand::Rng;
use specprobe_app::Status;
use specprobe_app::runs::gate::{Gate, comparison_status};
use specprobe_statistics::compare::{Comparison, Results, Rules};
use specprobe_types::record::{Answer, ProbeKind, Rubric, RubricCriterion, RubricProbe, Run, Trial, Unscored, Verdict};

fn rubric(random: &mut Rng) -> Rubric {
    let probe = |id: String, kind| RubricProbe { id, kind, question: String::new(), family: String::new(), body: None };
    let criterion = |number| {
        let kinds = [&[ProbeKind::Check][..], &[ProbeKind::Question], &[ProbeKind::Check, ProbeKind::Question]];
        let probes = kinds[random.usize(..3)].iter().map(|&kind| probe(format!("{number} {kind:?}"), kind)).collect();
        RubricCriterion { id: format!("c{number}"), must: random.u8(..30) == 0, probes, ..RubricCriterion::default() }
    };
    Rubric { criteria: (0..3).map(criterion).map(Into::into).collect(), ..Rubric::default() }
}

/// Makes random trials with failures, skips, unscored results and each way of not answering, each at its own rate.
fn trials(random: &mut Rng, rubric: &Rubric, cases: usize) -> Vec<Trial> {
    let mut rubric = rubric.clone();
    rubric.criteria.truncate(if random.u8(..10) == 0 { 2 } else { 3 });
    let (rubric, repeats) = (Arc::new(rubric), [1, 1, 3][random.usize(..3)]);
    let [fail, skip, unscored, blank, cut_off] =
        [0.5, 0.9, 0.05, 0.1, 0.1].map(|most| most * random.f64() * f64::from(random.bool()));
    let cases = cases - usize::from(random.u8(..10) == 0);
    let trial = |number: usize| {
        let is_cut_off = random.f64() < cut_off;
        let mut answer = |probe: &RubricProbe| match probe.kind {
            _ if is_cut_off => Answer::unscored(Unscored::CutOff),
            ProbeKind::Question if random.f64() < unscored => Answer::unscored(Unscored::JudgeFailed),
            ProbeKind::Question if random.f64() < skip => Answer::new(Verdict::Skipped, ""),
            _ => Answer::new(if random.f64() < fail { Verdict::Fail } else { Verdict::Pass }, ""),
        };
        let answers =
            rubric.criteria.iter().map(|criterion| criterion.probes.iter().map(&mut answer).collect()).collect();
        let (case, repeat) = (number / repeats, (number % repeats) as u32);
        let (spec, case) = (format!("s{}", case % 2).into(), case.to_string().into());
        let mut trial = Trial { spec, case, repeat, rubric: rubric.clone(), answers, ..Trial::default() };
        trial.activity.missing = is_cut_off.then_some(Unscored::CutOff);
        trial.activity.blank = !is_cut_off && random.f64() < blank;
        trial
    };
    (0..cases * repeats).map(trial).collect()
}

/// Turns some passes into failures, blanks, cut-off replies or unscored results.
fn worsen(random: &mut Rng, trials: &mut [Trial]) {
    let (share, way) = ([0.02, 0.1, 0.5, 1.0][random.usize(..4)], random.u8(..5));
    for trial in trials {
        let way = if way == 4 { random.u8(..4) } else { way };
        let passes_all = trial.answers.iter().flatten().all(|answer| answer.verdict == Verdict::Pass);
        if way >= 2 && passes_all && random.f64() < share {
            trial.activity.blank = way == 2;
            if way == 3 {
                trial.activity.missing = Some(Unscored::CutOff);
                trial.answers.iter_mut().flatten().for_each(|answer| *answer = Answer::unscored(Unscored::CutOff));
            }
        }
        let worse = if way == 0 { Answer::new(Verdict::Fail, "") } else { Answer::unscored(Unscored::JudgeFailed) };
        let passes = trial.answers.iter_mut().flatten().filter(|answer| way < 2 && answer.verdict == Verdict::Pass);
        passes.filter(|_| random.f64() < share).for_each(|answer| *answer = worse.clone());
    }
}

#[test]
fn turning_passes_into_anything_worse_never_turns_a_failing_exit_into_zero() {
    let run = Run { finished: Some(Default::default()), ..Run::default() };
    let (mut stopped, mut passed) = (0, 0);
    for seed in 0..2000 {
        let mut random = Rng::with_seed(seed);
        let (rubric, cases) = (rubric(&mut random), [2, 8, 30][random.usize(..3)]);
        let (base, mut new) = (trials(&mut random, &rubric, cases), trials(&mut random, &rubric, cases));
        let (max_unscored, checks_only) = ([0.0, 0.0, 0.05, 0.5][random.usize(..4)], random.u8(..5) == 0);
        let rules = Rules {
            drop_share: None,
            max_cost_rise: None,
            max_latency_rise: None,
            alpha: Rules::ALPHA,
            margin: Rules::MARGIN,
            max_unscored,
            checks_only,
            require_equivalent: false,
        };
        let gate = Gate { rules, min_pass: (random.u8(..4) == 0).then_some(0.8) };
        // The statuses of `run`, of `run --against` and of `compare`.
        let statuses = |new: &[Trial]| {
            let comparison =
                Comparison::of(Results { run: &run, trials: &base }, Results { run: &run, trials: new }, rules);
            let [alone, against] = [None, Some(&comparison)].map(|base| gate.evaluate(new, None, base).status);
            [alone, against, comparison_status(&comparison)]
        };
        let before = statuses(&new);
        worsen(&mut random, &mut new);
        for (before, after) in before.into_iter().zip(statuses(&new)) {
            assert!(before == Status::Done || after != Status::Done, "seed {seed}: {before:?} became {after:?}");
            *(if before == Status::Done { &mut passed } else { &mut stopped }) += 1;
        }
    }
    assert!(stopped > 500 && passed > 500, "{stopped} were stopped and {passed} passed");
}
