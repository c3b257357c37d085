//! Describes a comparison for every format: the reason for its verdict, and the remarks that go with it.

use specprobe_app::Status;
use specprobe_app::runs::gate::comparison_status;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::Outlook;
use specprobe_statistics::compare::{
    Change, Comparison, Conclusion, Confirmation, Direction, Finding, Gap, LeftOut, Reason, RescoreCause, Rescored,
    Stopped, Subject, Watch, Witness,
};
use specprobe_statistics::confusion::Class;
use specprobe_types::record::Run;

use crate::text::line;
use crate::wording::{
    self, flags, hundredths, listed, local_date, must_failure, points, quoted, rate, run_name, verdict_word,
};
use crate::{rises, sides};

pub fn conclusion(comparison: &Comparison) -> UiText {
    let conclusion = match comparison.verdict {
        _ if is_quiet(comparison) => "quiet",
        _ if comparison.complete && !suspected(comparison).is_empty() => "suspected",
        verdict => verdict.name(),
    };
    tr!(conclusion_word, conclusion)
}

/// Lists the drops that a series of nights has yet to prove.
fn suspected(comparison: &Comparison) -> &[Change] {
    comparison.watch.as_ref().map_or(&[], |watch| &watch.suspected)
}

/// Tells whether everything was compared, nothing fell, and equivalence was not required.
pub fn is_quiet(comparison: &Comparison) -> bool {
    match comparison.verdict {
        Conclusion::Equivalent => true,
        Conclusion::Inconclusive => comparison_status(comparison) == Status::Done && suspected(comparison).is_empty(),
        Conclusion::Improved | Conclusion::Regressed => false,
    }
}

/// Tells whether the verdict is good news. Finding no regression is not, if the suite is too small to detect one.
pub fn is_reassuring(comparison: &Comparison) -> bool {
    let is_too_dear = comparison.rises.iter().any(|rise| rise.is_over());
    let can_detect = comparison.changes.outlook.as_ref().is_some_and(|outlook| outlook.detectable_drop.is_some());
    comparison.verdict <= Conclusion::Equivalent || (is_quiet(comparison) && can_detect && !is_too_dear)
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
        (None, None) if subject.tag.is_some() => "tag",
        (None, None) => "all",
    };
    let direction = if estimate.difference < 0.0 { "fell" } else { "rose" };
    let spec = subject.spec.as_deref().unwrap_or_default();
    let criterion = quoted(subject.text.as_deref().unwrap_or_default(), 100);
    let tag = quoted(subject.tag.as_deref().unwrap_or_default(), 60);
    let (base, new) = (rate(estimate.base), rate(estimate.new));
    match position {
        Position::Opening => tr!(change_opening, of, direction, spec, criterion, tag, base, new),
        Position::Within => tr!(change_within, of, direction, spec, criterion, tag, base, new),
    }
}

/// States a drop, with the count of `worst`, the criterion that fell most within it.
pub(crate) fn counted_drop(drop: &Change, worst: Option<&Change>, position: Position) -> UiText {
    let change = movement(drop, position);
    let Some(Change { subject, estimate, .. }) = worst else { return change };
    let ([base_failed, failed], [base_replies, replies]) = (estimate.failed, estimate.results);
    let count = tr!(failed_replies, failed, replies, base_failed, base_replies);
    if drop.subject.criterion.is_some() {
        return tr!(drop_with_count, change, count);
    }
    let criterion = quoted(subject.text.as_deref().unwrap_or_default(), 100);
    tr!(drop_with_worst_criterion, change, criterion, spec = subject.spec.as_deref().unwrap_or_default(), count)
}

/// States a drop that has lasted for several nights.
pub(crate) fn lasting_drop(Finding { change, nights, since, worst }: &Finding) -> UiText {
    tr!(
        drop_over_nights,
        nights = *nights,
        since = local_date(*since),
        change = counted_drop(change, worst.as_ref(), Position::Within)
    )
}

/// Lists the drops that earlier nights had a part in.
pub fn lasting_drops(comparison: &Comparison) -> impl Iterator<Item = &Finding> {
    let is_tonights = |alarm: &Finding| alarm.nights == 1 && comparison.changes.drops().next().is_some();
    comparison.watch.iter().flat_map(|watch| &watch.alarms).filter(move |alarm| !is_tonights(alarm))
}

/// Names the row of the overall change, so that it is not mistaken for a change over several nights.
pub fn overall_name(comparison: &Comparison) -> UiText {
    if lasting_drops(comparison).next().is_some() { tr!(row_tonight_alone) } else { tr!(row_overall) }
}

/// Names a lasting drop in a table.
pub fn lasting_name(Finding { change, nights, .. }: &Finding) -> String {
    let Subject { spec, text, tag, .. } = &change.subject;
    let name = tag.as_deref().map(tag_name).or(text.as_deref().map(wording::criterion)).or(spec.clone());
    let name = name.map_or_else(|| tr!(row_overall).into(), |name| line(&name, 38));
    tr!(row_over_nights, name, nights = *nights).into()
}

/// Names a tag in a table whose other rows are not tags.
pub fn tag_name(tag: &str) -> String {
    tr!(row_tag, tag).into()
}

/// Follows a sentence about `drop` with the tag that fell most among `drops`, unless the sentence has named it.
fn with_tag<'a>(first: UiText, drop: &Change, drops: impl Iterator<Item = &'a Change>) -> UiText {
    let tags: Vec<_> = drops.filter(|it| it.subject.tag.is_some() && it.subject.ids() != drop.subject.ids()).collect();
    let Some(worst) = tags.iter().min_by(|a, b| a.estimate.difference.total_cmp(&b.estimate.difference)) else {
        return first;
    };
    tr!(headline_with_tag, first, change = movement(worst, Position::Opening), others = tags.len() - 1)
}

/// States the first of the lasting drops, and the tag that fell most among them.
fn first_lasting_drop(comparison: &Comparison) -> Option<UiText> {
    let first = lasting_drops(comparison).next()?;
    Some(with_tag(lasting_drop(first), &first.change, lasting_drops(comparison).map(|alarm| &alarm.change)))
}

/// States the first of the suspected drops.
fn suspicion(comparison: &Comparison) -> Option<UiText> {
    let drop = suspected(comparison).first()?;
    Some(tr!(headline_suspected, change = counted_drop(drop, comparison.changes.worst_in(drop), Position::Opening)))
}

/// Says in one sentence why the verdict is what it is.
pub fn headline(comparison: &Comparison) -> UiText {
    let Comparison { changes, must_failures, .. } = comparison;
    let fallen = changes.drops().filter(|drop| drop.subject.criterion.is_some()).count();
    let opening = |change| movement(change, Position::Opening);
    let is_withdrawn = comparison.confirmation == Some(Confirmation::NotRepeated);
    match (must_failure(must_failures.iter().cloned()), changes.drops().next(), &changes.overall) {
        (Some(failure), ..) => failure,
        (_, drop, _)
            if (drop.is_none() || is_withdrawn)
                && let Some(cause) = first_lasting_drop(comparison).or_else(|| excess(comparison)) =>
        {
            cause
        }
        (_, Some(drop), _) if is_withdrawn => {
            tr!(headline_drop_not_repeated, change = opening(drop))
        }
        (_, Some(drop), _) => {
            let change = counted_drop(drop, changes.worst_in(drop), Position::Opening);
            with_tag(tr!(headline_drop, change, others = fallen.saturating_sub(1)), drop, changes.drops())
        }
        (.., Some(overall)) if comparison.stopped.is_some() => {
            tr!(
                headline_drop,
                change = counted_drop(overall, changes.worst_in(overall), Position::Opening),
                others = 0u32
            )
        }
        _ if !comparison.complete => match unfinished_run(comparison) {
            Some(run) => tr!(headline_run_unfinished, run = run_name(run)),
            None if comparison.has_outdated() => tr!(headline_outdated),
            None if comparison.gap == Some(Gap::OtherJudge) => tr!(headline_other_judge),
            None if let Some(gap) = unmatched(comparison) => gap,
            None => tr!(headline_probes_lost, share = lost_share(comparison)),
        },
        _ if let Some(suspicion) = suspicion(comparison) => suspicion,
        (.., None) => tr!(headline_nothing_in_common),
        (.., Some(overall)) => match comparison.verdict {
            Conclusion::Improved => tr!(headline_improved, change = opening(overall)),
            _ if is_quiet(comparison) => detectable(comparison),
            _ => {
                let [low, high] = overall.estimate.interval_for_other_cases.map(points);
                tr!(headline_inconclusive, low, high)
            }
        },
    }
}

/// States the first limit on cost or latency that is exceeded.
fn excess(comparison: &Comparison) -> Option<UiText> {
    comparison.rises.iter().find(|rise| rise.significant).map(rises::standing)
}

/// Says which drop the comparison would have caught.
fn detectable(Comparison { changes, watch, .. }: &Comparison) -> UiText {
    match changes.outlook.as_ref().and_then(|outlook| outlook.detectable_drop) {
        _ if watch.iter().flat_map(|watch| watch.small_suite).any(|suite| !suite.can_alarm) => tr!(remark_cannot_alarm),
        Some(drop) => tr!(remark_detectable_drop, points = (drop * 100.0).ceil()),
        None => tr!(remark_suite_too_small),
    }
}

fn unfinished_run(comparison: &Comparison) -> Option<&Run> {
    [&comparison.new.run, &comparison.base.run].into_iter().find(|run| run.finished.is_none())
}

/// Describes the new run's results that have no counterpart in the base, if that is the comparison's gap.
fn unmatched(comparison: &Comparison) -> Option<UiText> {
    match comparison.gap? {
        Gap::StoppedShort => Some(tr!(gap_stopped_short)),
        Gap::UnmatchedFailures => Some(tr!(gap_unmatched_failures, count = comparison.unmatched_failures)),
        Gap::Unrecorded => comparison.rises.iter().find(|rise| !rise.complete).map(rises::unrecorded),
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
    let mut remarks = Vec::from_iter(comparison.only.iter().map(|only| tr!(remark_subset, flags = flags(only))));
    remarks.extend(crate::labelling::comparison_remarks(comparison));
    if let Some(drop) = changes.drops().next().filter(|_| !comparison.must_failures.is_empty()) {
        let change = counted_drop(drop, changes.worst_in(drop), Position::Within);
        remarks.push(with_tag(tr!(remark_also_dropped, change), drop, changes.drops()));
    }
    remarks.extend(worst_label(comparison));
    if let Some(Stopped { outputs, planned }) = comparison.stopped {
        remarks.push(tr!(remark_stopped_early, outputs, planned));
    } else if !comparison.complete && (changes.drops().next().is_some() || *verdict == Conclusion::Regressed) {
        remarks.push(match unfinished_run(comparison) {
            Some(run) => tr!(remark_run_unfinished, run = run_name(run)),
            None if comparison.has_outdated() => tr!(remark_outdated),
            None if comparison.gap == Some(Gap::OtherJudge) => tr!(headline_other_judge),
            None if let Some(gap) = unmatched(comparison) => gap,
            None => tr!(remark_probes_lost, share = lost_share(comparison)),
        });
    }
    let said: Vec<_> = remarks.iter().chain([&headline(comparison)]).map(UiText::to_string).collect();
    for rise in &comparison.rises {
        let unrecorded = (!rise.complete && rise.amounts.is_some()).then(|| rises::unrecorded(rise));
        remarks
            .extend([rises::standing(rise)].into_iter().chain(unrecorded).filter(|it| !said.contains(&it.to_string())));
    }
    for &Rescored { run, outputs, cause } in &comparison.rescored {
        let side = if run == comparison.base.run.id { &comparison.base } else { &comparison.new };
        remarks.push(match cause {
            RescoreCause::Judges => tr!(remark_rescored_for_judges, run = run_name(&side.run)),
            RescoreCause::Grader => tr!(remark_regraded, run = run_name(&side.run), count = outputs),
            RescoreCause::Version => tr!(remark_rescored, run = run_name(&side.run), count = outputs),
        });
    }
    remarks.extend(match comparison.confirmation {
        Some(Confirmation::Confirmed) => Some(tr!(remark_drop_confirmed)),
        Some(Confirmation::Incomplete) => Some(tr!(remark_second_sample_incomplete)),
        Some(Confirmation::NotRepeated) | None => None,
    });
    if let Some(overall) = changes.overall.as_ref().filter(|_| *verdict == Conclusion::Equivalent) {
        let [low, high] = overall.estimate.interval_for_other_cases.map(points);
        remarks.push(tr!(remark_equivalent, low, high, margin = hundredths(comparison.rules.margin)));
    }
    remarks.extend(comparison.watch.iter().flat_map(|watch| series_remarks(comparison, watch)));
    let gained = |change: &&Change| change.significant == Some(Direction::Gain);
    if let Some(gain) = changes.criteria.iter().rfind(gained).filter(|_| *verdict != Conclusion::Improved) {
        remarks.push(tr!(remark_meanwhile_gained, change = movement(gain, Position::Within)));
    }
    if let Some(outlook) = changes.outlook.as_ref().filter(|_| *verdict == Conclusion::Inconclusive) {
        if comparison.confirmation.is_some() || !is_quiet(comparison) {
            remarks.extend(comparison.complete.then(|| detectable(comparison)));
        }
        let is_asked = comparison.watch.is_none() || comparison.rules.require_equivalent;
        // The outlook covers only pass rates, so it is no help if something else is also in doubt.
        let is_only_doubt =
            comparison.complete && !comparison.has_other_judge() && !comparison.rises.iter().any(|rise| rise.is_over());
        remarks.extend(how_to_settle(outlook).filter(|_| is_asked && is_only_doubt));
    }
    let small_suite = comparison.watch.as_ref().and_then(|watch| watch.small_suite);
    if let Some(suite) = small_suite.filter(|_| *verdict != Conclusion::Regressed) {
        remarks.push(tr!(remark_size_needed, cases = suite.cases_needed, repeats = suite.repeats_needed));
    }
    remarks.extend(comparison.differences.iter().map(sides::difference));
    let [before, after] = [&comparison.base, &comparison.new].map(|side| &side.effort.served_models);
    let same_name = comparison.base.run.setup.model == comparison.new.run.setup.model;
    if same_name && before != after && !before.is_empty() && !after.is_empty() {
        remarks.push(tr!(remark_served_model_changed, before = listed(before), after = listed(after)));
    }
    remarks
}

/// Names the label that lost the most correct answers, in the first criterion that fell and has expected labels.
fn worst_label(comparison: &Comparison) -> Option<UiText> {
    let mut fallen = comparison.changes.drops().filter_map(|drop| comparison.changes.worst_in(drop));
    let new = fallen.find_map(|change| {
        comparison.new.confusion.iter().find(|it| change.subject.ids() == (Some(&it.spec), Some(&it.criterion), None))
    })?;
    let base = new.among(&comparison.base.confusion)?;
    let lost = |[before, class]: &[&Class; 2]| (before.recall - class.recall) * class.expected as f64;
    let pairs = new.labels.iter().filter_map(|class| Some([base.class(&class.label)?, class]));
    let [before, class] = pairs.filter(|pair| lost(pair) > 0.0).max_by(|a, b| lost(a).total_cmp(&lost(b)))?;
    let (label, correct, expected) = (quoted(&class.label, 60), class.correct(), class.expected);
    Some(tr!(
        remark_label_fell,
        label,
        correct,
        expected,
        base_correct = before.correct(),
        base_expected = before.expected
    ))
}

/// Says where the series stands, and states the lasting or suspected drop that the headline does not.
fn series_remarks(comparison: &Comparison, watch: &Watch) -> Vec<UiText> {
    let headline = headline(comparison).to_string();
    let first = first_lasting_drop(comparison).or_else(|| suspicion(comparison));
    let (night, pinned) = (watch.night, local_date(watch.pinned));
    let standing = match watch.alarms.is_empty() {
        true => tr!(remark_series_quiet, night, pinned, next = watch.next_pooled),
        false => tr!(remark_series_alarmed, night, pinned),
    };
    let mended = watch.mended.then(|| tr!(remark_series_mended));
    first.filter(|first| first.to_string() != headline).into_iter().chain(mended).chain([standing]).collect()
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
        Some(evidence) => {
            tr!(left_out_example_with_evidence, criterion, spec, case, evidence = line(&evidence.to_string(), 100))
        }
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
pub fn flip([base, new]: &[Witness; 2]) -> String {
    let side = |witness: &Witness| match (witness.passed, witness.outputs) {
        (_, 1) => verdict_word(witness.answer.verdict).into(),
        (passed, outputs) => format!("{passed}/{outputs}"),
    };
    format!("{} → {}", side(base), side(new))
}
