//! The figures, names and sentences about a run that every format shares. All of it is plain text.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Comparison, MustFailure, Results, must_failures};
use specprobe_types::effort::Effort;
use specprobe_types::record::{Answer, Outcome, RubricCriterion, Run, Subset, Tally, Trial, Unscored, Verdict};
use specprobe_types::text::is_han;

use crate::text::{line, percent};

const REASONS_SHOWN: usize = 5;
/// The maximum width of a reading in columns, since a variable may hold a whole document.
const READING_WIDTH: usize = 300;

pub fn run_name(run: &Run) -> String {
    format!("{} (#{})", run.label, run.id)
}

/// Returns the model, or else the file of saved outputs.
pub fn run_subject(run: &Run) -> &str {
    run.setup.model.as_deref().or(run.setup.outputs.as_deref()).unwrap_or_default()
}

/// Adds the number of the repeat to a name, for any output but a case's first.
pub fn with_repeat(name: &str, trial: &Trial) -> String {
    repeat_name(name, trial).into()
}

pub(crate) fn repeat_name(name: &str, trial: &Trial) -> UiText {
    match trial.repeat {
        0 => UiText::verbatim(name),
        repeat => tr!(name_with_repeat, name, repeat = u64::from(repeat) + 1),
    }
}

/// Returns a criterion's text. The built-in criterion that comparisons add is translated into the reader's language.
pub fn criterion(text: &str) -> String {
    if text == RubricCriterion::answering().text { tr!(criterion_answers).into() } else { text.into() }
}

pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

pub fn local_date(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).date().to_string()
}

/// Quotes a criterion for use within a sentence. Chinese ones often have quotation marks of their own.
pub fn quoted(text: &str, width: usize) -> String {
    let text = line(&criterion(text), width);
    if text.contains('“') && text.contains(is_han) { format!("「{text}」") } else { format!("“{text}”") }
}

pub fn rate(rate: f64) -> String {
    percent(Some(rate))
}

/// Writes a difference in rates as percentage points, with its sign.
pub fn points(difference: f64) -> String {
    match format!("{:.1}", difference.abs() * 100.0) {
        size if size == "0.0" => size,
        size => format!("{}{size}", if difference < 0.0 { '−' } else { '+' }),
    }
}

/// Formats an interval in points. A nonzero end is never rounded to zero.
pub fn interval(ends: [f64; 2]) -> UiText {
    let [low, high] = ends.map(|end| points(if end == 0.0 { end } else { end.abs().max(0.001).copysign(end) }));
    tr!(interval_range, low, high)
}

pub fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".into(),
        ..0.1 => format!("{p:.3}"),
        _ => format!("{p:.2}"),
    }
}

/// Converts a share to hundredths with no needless digits, such as `5` or `97.5`.
pub fn hundredths(share: f64) -> f64 {
    (share * 1e6).round() / 1e4
}

/// Returns the confidence of a comparison's intervals, in percent.
pub fn confidence(comparison: &Comparison) -> f64 {
    hundredths(1.0 - comparison.rules.alpha)
}

pub fn interval_heading(comparison: &Comparison) -> UiText {
    tr!(interval_heading, percent = confidence(comparison))
}

pub fn verdict_word(verdict: Verdict) -> UiText {
    tr!(verdict_word, verdict = verdict.name())
}

pub fn run_headline(Results { run, trials }: Results) -> UiText {
    let tally = Tally::of(trials);
    let (passed, scored) = (tally.pass, tally.scored());
    match (tally.pass_rate().map(rate), run.finished) {
        (Some(rate), Some(_)) => tr!(run_pass_rate, passed, scored, rate),
        (Some(rate), None) => tr!(run_pass_rate_so_far, passed, scored, rate),
        (None, Some(_)) => tr!(run_nothing_scored),
        (None, None) => tr!(run_nothing_scored_so_far),
    }
}

pub fn run_remarks(Results { run, trials }: Results) -> Vec<UiText> {
    let shard = run.setup.shard.as_ref().map(|shard| tr!(run_is_one_shard, shard = shard.to_string()));
    let unscored = unscored_reasons(trials)
        .into_iter()
        .map(|(reason, count)| tr!(run_unscored_for_reason, count, reason = line(&reason.shown().to_string(), 200)));
    must_failure(must_failures(trials))
        .into_iter()
        .chain(crate::labelling::overrides(trials))
        .chain(subset_remark(run))
        .chain(shard)
        .chain(unscored)
        .collect()
}

/// Says that a run has only some of the cases, if that is so.
pub fn subset_remark(run: &Run) -> Option<UiText> {
    run.setup.only.as_ref().map(|only| tr!(run_is_subset, flags = flags(only)))
}

/// Writes the flags that choose some of the cases.
pub fn flags(only: &Subset) -> String {
    line(&only.to_string(), 120)
}

/// Names the first failure of a `must`, and counts the others.
pub(crate) fn must_failure(mut failures: impl Iterator<Item = MustFailure>) -> Option<UiText> {
    let first = failures.next()?;
    let (spec, case) = first.trial.case_name();
    Some(tr!(run_must_failed, criterion = quoted(&first.criterion().text, 100), spec, case, others = failures.count()))
}

/// Writes three significant digits, or the whole number where it has more.
pub fn figure(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).clamp(0.0, 8.0) } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

/// Writes a grader's score, which may be below zero.
pub fn score(score: f64) -> String {
    match score.abs() {
        size @ 1e9.. => format!("{}{size:.2e}", if score < 0.0 { "−" } else { "" }),
        ..5e-9 => "0".into(),
        size => format!("{}{}", if score < 0.0 { "−" } else { "" }, figure(size)),
    }
}

pub fn signed_score(difference: f64) -> String {
    let size = score(difference);
    if difference > 0.0 && size != "0" { format!("+{size}") } else { size }
}

/// Returns an answer's evidence in at most `width` columns, with its score if a grader gave one.
pub fn evidence(answer: &Answer, width: usize) -> String {
    with_score(&line(&answer.shown().to_string(), width), answer)
}

pub fn with_score(evidence: &str, answer: &Answer) -> String {
    answer.score.map_or_else(|| evidence.into(), |it| tr!(evidence_with_score, evidence, score = score(it)).into())
}

pub fn seconds(seconds: f64) -> String {
    tr!(amount_in_seconds, amount = figure(seconds)).into()
}

/// Returns a row for each measure that some run has, with a cell for each run.
pub fn effort_rows(efforts: &[&Effort]) -> Vec<(UiText, Vec<String>)> {
    fn each(effort: &Effort, total: Option<f64>) -> Option<String> {
        total.map(|total| figure(effort.per_output(total)))
    }
    type Measure = (UiText, fn(&Effort) -> Option<String>);
    let measures: [Measure; 9] = [
        (tr!(measure_served_model), |effort| Some(listed(&effort.served_models)).filter(|models| !models.is_empty())),
        (tr!(measure_cost), |effort| effort.cost.map(figure)),
        (tr!(measure_cost_per_output), |effort| each(effort, effort.cost)),
        (tr!(measure_judge_cost), |effort| effort.judge_cost.map(figure)),
        (tr!(measure_input_tokens), |effort| each(effort, effort.input_tokens.map(|tokens| tokens as f64))),
        (tr!(measure_output_tokens), |effort| each(effort, effort.output_tokens.map(|tokens| tokens as f64))),
        (tr!(measure_median_latency), |effort| effort.median_seconds.map(seconds)),
        (tr!(measure_p95_latency), |effort| effort.p95_seconds.map(seconds)),
        (tr!(measure_agent_steps), |effort| each(effort, effort.steps.map(|steps| steps as f64))),
    ];
    let row = |(name, measure): Measure| {
        let cells: Vec<_> = efforts.iter().map(|effort| measure(effort)).collect();
        let is_known = cells.iter().any(Option::is_some);
        is_known.then(|| (name, cells.into_iter().map(|cell| cell.unwrap_or_else(|| "–".into())).collect()))
    };
    measures.into_iter().filter_map(row).collect()
}

/// Says why something is unscored, in at most `width` columns, and how to fix that.
pub fn with_next_step(answer: &Answer, width: usize) -> String {
    let shown = line(&answer.shown().to_string(), width);
    if answer.reason == Some(Unscored::NoJudge) { tr!(reason_with_judge_hint, reason = shown).into() } else { shown }
}

/// Says how a criterion that failed was read.
pub fn read_as(reading: &str) -> UiText {
    tr!(criterion_read_as, reading = line(reading, READING_WIDTH))
}

/// Puts an answer's evidence, its score and its criterion's reading on one line.
pub fn with_reading(answer: &Answer, reading: Option<&str>) -> String {
    let evidence = with_score(&answer.shown().to_string(), answer);
    match reading {
        Some(reading) => tr!(evidence_with_reading, evidence, reading = line(reading, READING_WIDTH)).into(),
        None => evidence,
    }
}

/// Puts the evidence for a criterion's verdict and its reading on one line.
pub fn explained(outcome: Outcome) -> String {
    outcome.deciding().map(|answer| with_reading(answer, outcome.reading())).unwrap_or_default()
}

/// Returns the commonest unscored answers, each with its count.
pub fn unscored_reasons(trials: &[Trial]) -> Vec<(&Answer, usize)> {
    let mut reasons = HashMap::new();
    let unscored = trials.iter().flat_map(Trial::outcomes).filter(|outcome| outcome.verdict() == Verdict::Unscored);
    for answer in unscored.filter_map(|outcome| outcome.deciding()) {
        reasons.entry(&answer.evidence).or_insert((answer, 0)).1 += 1;
    }
    let mut reasons: Vec<_> = reasons.into_values().collect();
    reasons.sort_by_key(|&(answer, count)| (std::cmp::Reverse(count), &answer.evidence));
    reasons.truncate(REASONS_SHOWN);
    reasons
}

pub fn listed(names: &BTreeSet<String>) -> String {
    Vec::from_iter(names.iter().map(String::as_str)).join(", ")
}
