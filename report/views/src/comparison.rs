//! A comparison in words, for every format: why its verdict is what it is, and what else a reader needs.

use specprobe_messages::{UiText, tr};
use specprobe_statistics::Outlook;
use specprobe_statistics::compare::{
    Change, Comparison, Conclusion, Confirmation, Direction, Flip, Gap, LeftOut, Reason, Rescored, Witness,
};
use specprobe_types::record::Run;

use crate::text::line;
use crate::wording::{hundredths, listed, must_failure, points, quoted, rate, run_name, verdict_word};

pub fn conclusion(comparison: &Comparison) -> UiText {
    tr!(conclusion_word, conclusion = comparison.verdict.name())
}

/// Where a statement stands in its sentence.
#[derive(Clone, Copy)]
pub(crate) enum Position {
    Opening,
    Within,
}

/// States how a pass rate changed.
pub(crate) fn movement(Change { subject, estimate, .. }: &Change, position: Position) -> UiText {
    let of = match (&subject.spec, &subject.text) {
        (Some(_), Some(_)) => "criterion",
        (Some(_), None) => "spec",
        (None, Some(_)) => "everywhere",
        (None, None) => "all",
    };
    let direction = if estimate.difference < 0.0 { "fell" } else { "rose" };
    let spec = subject.spec.as_deref().unwrap_or_default();
    let criterion = quoted(subject.text.as_deref().unwrap_or_default(), 100);
    let (base, new) = (rate(estimate.base), rate(estimate.new));
    match position {
        Position::Opening => tr!(change_opening, of, direction, spec, criterion, base, new),
        Position::Within => tr!(change_within, of, direction, spec, criterion, base, new),
    }
}

/// Says in one sentence why the verdict is what it is.
pub fn headline(comparison: &Comparison) -> UiText {
    let Comparison { changes, must_failures, rules, .. } = comparison;
    let fallen = changes.drops().filter(|drop| drop.subject.criterion.is_some()).count();
    let opening = |change| movement(change, Position::Opening);
    match (must_failure(must_failures), changes.drops().next(), &changes.overall) {
        (Some(failure), ..) => failure,
        (_, Some(drop), _) if comparison.confirmation == Some(Confirmation::NotRepeated) => {
            tr!(headline_drop_not_repeated, change = opening(drop))
        }
        (_, Some(drop), _) => tr!(headline_drop, change = opening(drop), others = fallen.saturating_sub(1)),
        _ if !comparison.complete => match unfinished_run(comparison) {
            Some(run) => tr!(headline_run_unfinished, run = run_name(run)),
            None if comparison.has_outdated() => tr!(headline_outdated),
            None if comparison.gap == Some(Gap::OtherJudge) => tr!(headline_other_judge),
            None if let Some(gap) = unmatched(comparison) => gap,
            None => tr!(headline_probes_lost, share = lost_share(comparison)),
        },
        (.., None) => tr!(headline_nothing_in_common),
        (.., Some(overall)) => match comparison.verdict {
            Conclusion::Improved => tr!(headline_improved, change = opening(overall)),
            Conclusion::Equivalent => tr!(headline_equivalent, margin = hundredths(rules.margin)),
            _ => {
                let [low, high] = overall.estimate.interval.map(points);
                tr!(headline_inconclusive, low, high)
            }
        },
    }
}

fn unfinished_run(comparison: &Comparison) -> Option<&Run> {
    [&comparison.new.run, &comparison.base.run].into_iter().find(|run| run.finished.is_none())
}

/// Says what the new run did that the base has nothing to compare with, if that is the comparison's gap.
fn unmatched(comparison: &Comparison) -> Option<UiText> {
    match comparison.gap? {
        Gap::StoppedShort => Some(tr!(gap_stopped_short)),
        Gap::UnmatchedFailures => Some(tr!(gap_unmatched_failures, count = comparison.unmatched_failures)),
        _ => None,
    }
}

/// Writes the share of probes that were lost, which must not round to zero.
fn lost_share(comparison: &Comparison) -> String {
    rate(comparison.lost.max(0.001))
}

/// Lists what else a reader needs before acting on the verdict.
pub fn remarks(comparison: &Comparison) -> Vec<UiText> {
    let Comparison { changes, verdict, .. } = comparison;
    let mut remarks = Vec::new();
    if let Some(drop) = changes.drops().next().filter(|_| !comparison.must_failures.is_empty()) {
        remarks.push(tr!(remark_also_dropped, change = movement(drop, Position::Within)));
    }
    if !comparison.complete && (changes.drops().next().is_some() || *verdict == Conclusion::Regressed) {
        remarks.push(match unfinished_run(comparison) {
            Some(run) => tr!(remark_run_unfinished, run = run_name(run)),
            None if comparison.has_outdated() => tr!(remark_outdated),
            None if comparison.gap == Some(Gap::OtherJudge) => tr!(headline_other_judge),
            None if let Some(gap) = unmatched(comparison) => gap,
            None => tr!(remark_probes_lost, share = lost_share(comparison)),
        });
    }
    for &Rescored { run, outputs, for_judges } in &comparison.rescored {
        let side = if run == comparison.base.run.id { &comparison.base } else { &comparison.new };
        remarks.push(match for_judges {
            true => tr!(remark_rescored_for_judges, run = run_name(&side.run)),
            false => tr!(remark_rescored, run = run_name(&side.run), count = outputs),
        });
    }
    remarks.extend(match comparison.confirmation {
        Some(Confirmation::Confirmed) => Some(tr!(remark_drop_confirmed)),
        Some(Confirmation::Incomplete) => Some(tr!(remark_second_sample_incomplete)),
        Some(Confirmation::NotRepeated) | None => None,
    });
    let is_unsized = |overall: &Change| {
        let [low, high] = overall.estimate.interval;
        overall.significant.is_some() && low < 0.0 && high > 0.0
    };
    if changes.overall.as_ref().is_some_and(is_unsized) {
        remarks.push(tr!(remark_interval_spans_zero));
    }
    let gained = |change: &&Change| change.significant == Some(Direction::Gain);
    if let Some(gain) = changes.criteria.iter().rfind(gained).filter(|_| *verdict != Conclusion::Improved) {
        remarks.push(tr!(remark_meanwhile_gained, change = movement(gain, Position::Within)));
    }
    if let Some(outlook) = changes.outlook.as_ref().filter(|_| *verdict == Conclusion::Inconclusive) {
        remarks.push(match outlook.detectable_drop {
            Some(drop) => tr!(remark_detectable_drop, points = (drop * 100.0).ceil()),
            None => tr!(remark_suite_too_small),
        });
        remarks.extend(how_to_settle(outlook).filter(|_| comparison.complete && !comparison.has_other_judge()));
    }
    let [before, after] = [&comparison.base, &comparison.new].map(|side| &side.effort.served_models);
    let same_name = comparison.base.run.setup.model == comparison.new.run.setup.model;
    if same_name && before != after && !before.is_empty() && !after.is_empty() {
        remarks.push(tr!(remark_served_model_changed, before = listed(before), after = listed(after)));
    }
    remarks
}

fn how_to_settle(outlook: &Outlook) -> Option<UiText> {
    match (outlook.more_cases, outlook.repeats) {
        (Some(cases), Some(repeats)) => Some(tr!(remark_settle_with_either, cases, repeats)),
        (Some(cases), None) => Some(tr!(remark_settle_with_cases, cases)),
        (None, Some(repeats)) => Some(tr!(remark_settle_with_repeats, repeats)),
        (None, None) => None,
    }
}

pub fn left_out(LeftOut { reason, spec, case, text, probes, evidence, .. }: &LeftOut) -> UiText {
    let (count, criterion) = (*probes, quoted(text, 60));
    let example = match evidence {
        Some(evidence) => tr!(left_out_example_with_evidence, criterion, spec, case, evidence = line(evidence, 100)),
        None => tr!(left_out_example, criterion, spec, case),
    };
    match reason {
        Reason::Outdated => tr!(left_out_outdated, count, example),
        Reason::MissingCase => tr!(left_out_missing_case, count, example),
        Reason::UnscoredInNew => tr!(left_out_unscored_in_new, count, example),
        Reason::ChangedProbe => tr!(left_out_changed_probe, count, example),
        Reason::OtherJudge => tr!(left_out_other_judge, count, example),
        Reason::UnscoredInBase => tr!(left_out_unscored_in_base, count, example),
        Reason::UnscoredInBoth => tr!(left_out_unscored_in_both, count, example),
        Reason::NewCase => tr!(left_out_new_case, count, example),
        Reason::NewProbe => tr!(left_out_new_probe, count, example),
        Reason::Skipped => tr!(left_out_skipped, count, example),
    }
}

/// Writes a flip as `pass → fail`, or with repeats as `3/5 → 1/5`.
pub fn flip(flip: &Flip) -> String {
    let side = |witness: &Witness| match (witness.passed, witness.outputs) {
        (_, 1) => verdict_word(witness.answer.verdict).into(),
        (passed, outputs) => format!("{passed}/{outputs}"),
    };
    format!("{} → {}", side(&flip.base), side(&flip.new))
}
