//! The sentences and figures that the terminal, the page and Markdown share. All of it is plain text.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use specprobe_running::plan::NO_JUDGE;
use specprobe_statistics::compare::{
    Change, Comparison, Conclusion, Confirmation, Direction, LeftOut, MustFailure, Reason, Results, Subject, Witness,
    must_failures,
};
use specprobe_types::effort::Effort;
use specprobe_types::record::{Run, Tally, Trial, Verdict};
use specprobe_types::text::is_han;

use crate::text::{counted, line, percent};

const REASONS_SHOWN: usize = 5;

pub fn run_name(run: &Run) -> String {
    format!("{} (#{})", run.label, run.id)
}

/// The model, or else the file of saved outputs.
pub fn run_subject(run: &Run) -> &str {
    run.setup.model.as_deref().or(run.setup.outputs.as_deref()).unwrap_or_default()
}

/// What follows a case's name, for any output but its first.
pub fn repeat(trial: &Trial) -> String {
    if trial.repeat > 0 { format!(", repeat {}", u64::from(trial.repeat) + 1) } else { String::new() }
}

pub fn local_time(time: Timestamp) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}

/// A criterion within a sentence. Chinese ones often have quotation marks of their own.
pub fn quoted(text: &str, width: usize) -> String {
    let text = line(text, width);
    if text.contains('“') && text.contains(is_han) { format!("「{text}」") } else { format!("“{text}”") }
}

pub fn rate(rate: f64) -> String {
    percent(Some(rate))
}

/// A difference in rates as percentage points, with its sign.
pub fn points(difference: f64) -> String {
    match format!("{:.1}", difference.abs() * 100.0) {
        size if size == "0.0" => size,
        size => format!("{}{size}", if difference < 0.0 { '−' } else { '+' }),
    }
}

pub fn interval([low, high]: [f64; 2]) -> String {
    format!("{} to {}", points(low), points(high))
}

pub fn p_value(p: f64) -> String {
    match p {
        ..0.001 => "<0.001".into(),
        ..0.1 => format!("{p:.3}"),
        _ => format!("{p:.2}"),
    }
}

/// A share in hundredths with no needless digits, such as `5` or `97.5`.
pub fn hundredths(share: f64) -> f64 {
    (share * 1e6).round() / 1e4
}

pub fn interval_heading(comparison: &Comparison) -> String {
    format!("{}% interval", hundredths(1.0 - comparison.rules.alpha))
}

pub fn capitalised(text: &str) -> String {
    let mut rest = text.chars();
    rest.next().into_iter().flat_map(char::to_uppercase).chain(rest).collect()
}

/// `1 more case`, `2 more criteria`.
pub fn more(count: usize, noun: &str) -> String {
    counted(count, noun).replacen(' ', " more ", 1)
}

pub fn run_headline(Results { run, trials }: Results) -> String {
    let tally = Tally::of(trials);
    let lead = if run.finished.is_none() { "The run did not finish. So far, " } else { "" };
    match tally.pass_rate() {
        Some(share) => format!(
            "{lead}{} of {} passed ({}).",
            tally.pass,
            counted(tally.scored() as usize, "scored result"),
            rate(share)
        ),
        None => capitalised(&format!("{lead}nothing was scored.")),
    }
}

pub fn run_remarks(Results { run, trials }: Results) -> Vec<String> {
    let musts = must_failure(&must_failures(trials)).map(|failure| capitalised(&failure) + ".");
    let shard = run.setup.shard.as_ref().map(|shard| format!("This is only shard {shard} of the suite."));
    let unscored =
        unscored_reasons(trials).into_iter().map(|(reason, count)| format!("{count} unscored: {}", line(reason, 200)));
    musts.into_iter().chain(shard).chain(unscored).collect()
}

fn must_failure(failures: &[MustFailure]) -> Option<String> {
    let (MustFailure { text, spec, case, .. }, others) = failures.split_first()?;
    let others =
        if others.is_empty() { String::new() } else { format!(", with {}", more(others.len(), "such failure")) };
    Some(format!("the must criterion {} failed in {spec} / {case}{others}", quoted(text, 100)))
}

fn subject(subject: &Subject) -> String {
    match (subject.spec.as_deref(), subject.text.as_deref()) {
        (Some(spec), Some(text)) => format!("{} in {spec}", quoted(text, 100)),
        (Some(spec), None) => format!("the spec {spec}"),
        (None, _) => "the pass rate".into(),
    }
}

pub fn movement(change: &Change) -> String {
    let verb = if change.estimate.difference < 0.0 { "fell" } else { "rose" };
    format!("{} {verb} from {} to {}", subject(&change.subject), rate(change.estimate.base), rate(change.estimate.new))
}

/// Why the verdict is what it is, in one sentence.
pub fn headline(comparison: &Comparison) -> String {
    let Comparison { changes, must_failures, rules, .. } = comparison;
    let fallen = changes.drops().filter(|drop| drop.subject.criterion.is_some()).count();
    let reason = match (must_failure(must_failures), changes.drops().next(), &changes.overall) {
        (Some(failure), ..) => failure,
        (_, Some(drop), _) if comparison.confirmation == Some(Confirmation::NotRepeated) => {
            format!("{}, but fresh outputs did not repeat the drop", movement(drop))
        }
        (_, Some(drop), _) if fallen > 1 => {
            format!("{}, and {} fell too", movement(drop), more(fallen - 1, "criterion"))
        }
        (_, Some(drop), _) => movement(drop),
        _ if !comparison.complete => incompleteness(comparison),
        _ if comparison.has_other_judge() => {
            "the runs had different judges, so their questions cannot be compared until one run is rescored".into()
        }
        (.., None) => "the runs scored nothing in common".into(),
        (.., Some(overall)) => match comparison.verdict {
            Conclusion::Improved => format!("{}, and nothing fell by more than chance explains", movement(overall)),
            Conclusion::Equivalent => format!(
                "the pass rate is within {} points of what it was, and nothing fell by more than chance explains",
                hundredths(rules.margin)
            ),
            _ => format!(
                "nothing fell by more than chance explains, but the true change could be anything from {} points",
                interval(overall.estimate.interval)
            ),
        },
    };
    capitalised(&reason) + "."
}

fn incompleteness(comparison: &Comparison) -> String {
    match [&comparison.new.run, &comparison.base.run].into_iter().find(|run| run.finished.is_none()) {
        Some(run) => format!("the run {} did not finish", run_name(run)),
        None => format!(
            "the new run lacks, or left unscored, {} of the probes that the base scored",
            rate(comparison.lost.max(0.001))
        ),
    }
}

/// What else a reader needs before acting on the verdict.
pub fn remarks(comparison: &Comparison) -> Vec<String> {
    let Comparison { changes, verdict, .. } = comparison;
    let mut remarks = Vec::new();
    if let Some(drop) = changes.drops().next().filter(|_| !comparison.must_failures.is_empty()) {
        remarks.push(format!("Also, {}.", movement(drop)));
    }
    if !comparison.complete && (changes.drops().next().is_some() || *verdict == Conclusion::Regressed) {
        remarks.push(format!("The comparison is incomplete: {}.", incompleteness(comparison)));
    }
    remarks.extend(match comparison.confirmation {
        Some(Confirmation::Confirmed) => Some("Fresh outputs for the suspect cases showed a drop again.".into()),
        Some(Confirmation::Incomplete) => Some("The second sample is incomplete, so the alarm stands.".into()),
        Some(Confirmation::NotRepeated) | None => None,
    });
    let is_unsized = |overall: &Change| {
        let [low, high] = overall.estimate.interval;
        overall.significant.is_some() && low < 0.0 && high > 0.0
    };
    if changes.overall.as_ref().is_some_and(is_unsized) {
        remarks.push(
            "The overall change is clear on these cases. Its interval is for others like them, and spans zero.".into(),
        );
    }
    let gained = |change: &&Change| change.significant == Some(Direction::Gain);
    if let Some(gain) = changes.criteria.iter().rfind(gained).filter(|_| *verdict != Conclusion::Improved) {
        remarks.push(format!("Meanwhile {}.", movement(gain)));
    }
    if let Some(outlook) = changes.outlook.as_ref().filter(|_| *verdict == Conclusion::Inconclusive) {
        remarks.push(match outlook.detectable_drop {
            Some(drop) => {
                format!("This suite can detect an overall drop of about {:.0} points.", (drop * 100.0).ceil())
            }
            None => "This suite is too small to detect a drop reliably.".into(),
        });
        let cases = outlook.more_cases.map(|cases| counted(cases as usize, "more case"));
        let repeats = outlook.repeats.map(|repeats| format!("{repeats} repeats of each case"));
        let ways: Vec<_> = cases.into_iter().chain(repeats).collect();
        if comparison.complete && !comparison.has_other_judge() && !ways.is_empty() {
            remarks.push(format!("About {} would settle it.", ways.join(" or ")));
        }
    }
    let [before, after] = [&comparison.base, &comparison.new].map(|side| &side.effort.served_models);
    let same_name = comparison.base.run.setup.model == comparison.new.run.setup.model;
    if same_name && before != after && !before.is_empty() && !after.is_empty() {
        remarks.push(format!("The model behind the name changed from {} to {}.", listed(before), listed(after)));
    }
    remarks
}

pub fn left_out(left_out: &LeftOut) -> String {
    let why = match left_out.reason {
        Reason::MissingCase => "of cases that the new run lacks",
        Reason::UnscoredInNew => "that the new run left unscored, in some or all repeats",
        Reason::ChangedProbe => "changed or removed since the base",
        Reason::OtherJudge => "answered by another judge",
        Reason::UnscoredInBase => "that the base left unscored",
        Reason::UnscoredInBoth => "that neither run scored",
        Reason::NewCase => "of cases that the base lacks",
        Reason::NewProbe => "that the base did not ask",
        Reason::Skipped => "whose condition did not apply in one run or both",
    };
    let evidence = left_out.evidence.as_ref().map_or(String::new(), |evidence| format!(" ({})", line(evidence, 100)));
    let LeftOut { spec, case, text, probes, .. } = left_out;
    let lead = if *probes > 1 { ", such as" } else { ":" };
    format!("{} {why}{lead} {} in {spec} / {case}{evidence}", counted(*probes, "probe"), quoted(text, 60))
}

/// One side of a flip: `pass`, `fail`, or with repeats `3/5`.
pub fn passes(witness: &Witness) -> String {
    match (witness.passed, witness.outputs) {
        (1, 1) => "pass".into(),
        (0, 1) => "fail".into(),
        (passed, outputs) => format!("{passed}/{outputs}"),
    }
}

/// Three significant digits, or the whole number where it has more.
pub fn figure(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).clamp(0.0, 8.0) } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

/// A row for each measure that some run has, and a cell for each run.
pub fn effort_rows(efforts: &[&Effort]) -> Vec<(&'static str, Vec<String>)> {
    fn each(effort: &Effort, total: Option<f64>) -> Option<String> {
        total.map(|total| figure(effort.per_output(total)))
    }
    type Measure = (&'static str, fn(&Effort) -> Option<String>);
    let measures: [Measure; 9] = [
        ("served model", |effort| Some(listed(&effort.served_models)).filter(|models| !models.is_empty())),
        ("cost", |effort| effort.cost.map(figure)),
        ("cost per output", |effort| each(effort, effort.cost)),
        ("judge cost", |effort| effort.judge_cost.map(figure)),
        ("input tokens per output", |effort| each(effort, effort.input_tokens.map(|tokens| tokens as f64))),
        ("output tokens per output", |effort| each(effort, effort.output_tokens.map(|tokens| tokens as f64))),
        ("median latency", |effort| effort.median_seconds.map(|seconds| figure(seconds) + " s")),
        ("95th percentile latency", |effort| effort.p95_seconds.map(|seconds| figure(seconds) + " s")),
        ("agent steps per output", |effort| each(effort, effort.steps.map(|steps| steps as f64))),
    ];
    let row = |(name, measure): Measure| {
        let cells: Vec<_> = efforts.iter().map(|effort| measure(effort)).collect();
        let is_known = cells.iter().any(Option::is_some);
        is_known.then(|| (name, cells.into_iter().map(|cell| cell.unwrap_or_else(|| "–".into())).collect()))
    };
    measures.into_iter().filter_map(row).collect()
}

/// Why something is unscored, in at most `width` columns, and what would mend it.
pub fn with_next_step(reason: &str, width: usize) -> String {
    line(reason, width) + if reason == NO_JUDGE { "; name one with --judge MODEL" } else { "" }
}

/// The commonest, each with its count.
pub fn unscored_reasons(trials: &[Trial]) -> Vec<(&str, usize)> {
    let mut reasons = HashMap::<&str, usize>::new();
    let unscored = trials.iter().flat_map(Trial::outcomes).filter(|outcome| outcome.verdict() == Verdict::Unscored);
    for answer in unscored.filter_map(|outcome| outcome.deciding()) {
        *reasons.entry(&answer.evidence).or_default() += 1;
    }
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.sort_by_key(|&(reason, count)| (std::cmp::Reverse(count), reason));
    reasons.truncate(REASONS_SHOWN);
    reasons
}

pub fn listed(names: &BTreeSet<String>) -> String {
    Vec::from_iter(names.iter().map(String::as_str)).join(", ")
}
