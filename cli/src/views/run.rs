//! A run's results on the terminal.

use std::cell::OnceCell;
use std::collections::HashMap;

use console::style;
use specprobe_app::Result;
use specprobe_messages::tr;
use specprobe_report::transcript::{Transcript, outline_of};
use specprobe_report::wording::{evidence, read_as, subset_remark, unscored_reasons, with_next_step, with_repeat};
use specprobe_statistics::compare::Results;
use specprobe_store::Library;
use specprobe_types::record::{Answer, Outcome, Run, Tally, Trial, Unscored, Verdict};

use super::breakdown::print_breakdowns;
use super::room::Room;
use crate::terminal::{self, Column, line, mark, percent, plain, say, say_wrapped, table};

const CRITERIA_SHOWN: usize = 40;
const FAILURES_SHOWN: usize = 10;
/// The most bytes that are shown of one message or passage.
const LONGEST_ENTRY: usize = 4000;

/// A failure that may be listed. Repeats of a case that fail with the same evidence are listed once.
struct Failure<'a> {
    trial: &'a Trial,
    /// The position of its criterion in the trial's rubric.
    at: usize,
    rank: (bool, u64, usize, usize),
    count: usize,
    /// Read on demand, to compare repeats.
    evidence: OnceCell<Option<String>>,
}

impl Failure<'_> {
    /// Adds the failure to the first ones of its criterion, or counts it with an identical one.
    fn add_to(self, firsts: &mut Vec<Self>) {
        let is_alike = |first: &Self| first.trial.case == self.trial.case && first.evidence() == self.evidence();
        match firsts.iter().position(is_alike) {
            Some(alike) => firsts[alike].count += 1,
            None if firsts.len() < FAILURES_SHOWN => firsts.push(self),
            None => {}
        }
    }

    fn evidence(&self) -> &Option<String> {
        let read = || self.trial.with_evidence().outcome(self.at).deciding().map(|answer| answer.evidence.clone());
        self.evidence.get_or_init(read)
    }
}

/// Prints every criterion of one output, with its evidence.
pub fn print_trial(trial: &Trial) {
    print_outcomes(trial);
    say("");
    print_totals(std::slice::from_ref(trial), false);
}

/// Prints a few outputs whole, each with its conversation, its context and every criterion.
pub fn print_in_full(library: &Library, Results { run, trials }: Results) -> Result<()> {
    for trial in trials {
        let name = with_repeat(&terminal::place(&trial.spec, &trial.case), trial);
        let tags = line(&trial.rubric.tags.join(", "), 100);
        say_wrapped(format!("{}  {}", style(name).bold(), style(tags).dim()).trim_end());
        for (heading, text) in library.sample(trial)?.map(Transcript::from).iter().flat_map(Transcript::entries) {
            let shown = &text[..text.floor_char_boundary(LONGEST_ENTRY)];
            let rest = if shown.len() < text.len() { "…" } else { "" };
            say(format_args!("  {}", style(heading).dim()));
            say_wrapped(format_args!("    {}{rest}", plain(shown).replace('\n', "\n    ")));
        }
        print_outcomes(trial);
        say("");
    }
    print_summary(run, trials);
    Ok(())
}

fn print_outcomes(trial: &Trial) {
    for outcome in trial.with_evidence().outcomes() {
        let verdict = outcome.verdict();
        say_wrapped(format_args!("{} {}", mark(verdict), criterion_text(&outcome, 200)));
        let mut shown = Vec::new();
        for answer in outcome.answers.iter().filter(|answer| answer.verdict == verdict || verdict == Verdict::Unscored)
        {
            if !shown.contains(&&answer.evidence) {
                print_evidence(answer, outcome.reading_for(answer), 400);
                shown.push(&answer.evidence);
            }
        }
    }
}

/// Prints the criteria with their rates, worst first when they are many, then some failures with their evidence.
pub fn print_run(library: &Library, results @ Results { run, trials }: Results) -> Result<()> {
    let mut criteria = Vec::<(&str, Outcome, Tally)>::new();
    let (mut positions, mut failures) = (HashMap::new(), HashMap::<_, Vec<Failure>>::new());
    let mut unlisted = 0;
    for (order, trial) in trials.iter().enumerate() {
        for (at, outcome) in trial.outcomes().enumerate() {
            let position = *positions.entry((&trial.spec, &outcome.criterion.id)).or_insert_with(|| {
                criteria.push((&trial.spec, outcome, Tally::default()));
                criteria.len() - 1
            });
            let (tally, verdict) = (&mut criteria[position].2, outcome.verdict());
            tally.count(verdict);
            if verdict == Verdict::Fail {
                // List must criteria first, then one failure per criterion before any second failure.
                let rank = (!outcome.criterion.must, tally.fail, order, at);
                Failure { trial, at, rank, count: 1, evidence: OnceCell::new() }
                    .add_to(failures.entry((position, rank.0)).or_default());
                unlisted += 1;
            }
        }
    }
    let hidden = criteria.len().saturating_sub(CRITERIA_SHOWN);
    if hidden > 0 {
        criteria.sort_by_key(|(_, _, tally)| std::cmp::Reverse((tally.fail, tally.unscored)));
        criteria.truncate(CRITERIA_SHOWN);
    }
    let mut last_spec = "";
    let rows = criteria.iter().map(|(spec, outcome, tally)| {
        let spec = if std::mem::replace(&mut last_spec, spec) == *spec { "" } else { spec };
        let passed = if tally.scored() > 0 { format!("{}/{}", tally.pass, tally.scored()) } else { "–".into() };
        vec![line(spec, 40), format!("{} {}", mark(worst(tally)), criterion_text(outcome, 70)), passed]
    });
    let columns = [
        Column::Text(tr!(screen_column_spec)),
        Column::Text(tr!(screen_column_criterion)),
        Column::Number(tr!(screen_column_passed)),
    ];
    table(&columns, rows);
    if hidden > 0 {
        say(style(tr!(run_more_criteria, count = hidden)).dim());
    }

    let mut failures = Vec::from_iter(failures.into_values().flatten());
    failures.sort_by_key(|failure| failure.rank);
    say("");
    print_breakdowns(&[results], &[], Room::new(false));
    for &Failure { trial, at, count, .. } in failures.iter().take(FAILURES_SHOWN) {
        unlisted -= count;
        let trial = trial.with_evidence();
        let outcome = &trial.outcome(at);
        let times = if count > 1 { format!("  {}", tr!(run_failure_times, count)) } else { String::new() };
        let place = style(terminal::place(&trial.spec, &trial.case)).bold();
        say_wrapped(format_args!("{} {place}  {}{times}", mark(Verdict::Fail), criterion_text(outcome, 70)));
        outcome.deciding().inspect(|answer| print_evidence(answer, outcome.reading(), 200));
        print_outline(library, trials, trial.name())?;
    }
    if unlisted > 0 {
        say(style(tr!(run_more_failures, count = unlisted)).dim());
    }
    if !failures.is_empty() {
        say("");
    }
    print_summary(run, trials);
    Ok(())
}

fn print_summary(run: &Run, trials: &[Trial]) {
    let outputs = trials.iter().filter(|trial| trial.activity.missing.is_none()).count();
    let label = style(plain(&run.label)).bold().to_string();
    say(tr!(run_summary_line, label, id = run.id, outputs));
    print_totals(trials, run.setup.checks_only);
    subset_remark(run).into_iter().for_each(say_wrapped);
}

/// Prints an answer's evidence in at most `width` columns, below how its criterion was read if it failed.
pub fn print_evidence(answer: &Answer, reading: Option<&str>, width: usize) {
    let lines = reading.map(|reading| read_as(reading).into()).into_iter().chain([evidence(answer, width)]);
    lines.for_each(print_detail);
}

/// Prints an outline of the named output's turns, tool calls and context, if it has any.
pub fn print_outline(library: &Library, trials: &[Trial], name: (&str, &str, u32)) -> Result<()> {
    outline_of(library, trials, name)?.into_iter().for_each(print_detail);
    Ok(())
}

fn print_detail(text: String) {
    say_wrapped(format_args!("    {}", style(text).dim()));
}

fn worst(tally: &Tally) -> Verdict {
    let counts = [(tally.fail, Verdict::Fail), (tally.unscored, Verdict::Unscored), (tally.pass, Verdict::Pass)];
    counts.iter().find(|(count, _)| *count > 0).map_or(Verdict::Skipped, |(_, verdict)| *verdict)
}

fn criterion_text(outcome: &Outcome, width: usize) -> String {
    let text = line(&outcome.criterion.text, width);
    if outcome.criterion.must { format!("{text} {}", style(tr!(must_mark)).bold()) } else { text }
}

fn print_totals(trials: &[Trial], checks_only: bool) {
    let tally = Tally::of(trials);
    let totals =
        tr!(run_totals, passed = tally.pass, failed = tally.fail, unscored = tally.unscored, skipped = tally.skipped);
    say(match tally.pass_rate() {
        None => totals,
        rate => tr!(run_totals_with_rate, totals, rate = percent(rate)),
    });
    specprobe_report::labelling::overrides(trials).into_iter().for_each(say_wrapped);
    for (reason, count) in unscored_reasons(trials) {
        let is_left_out = checks_only && reason.reason == Some(Unscored::NoJudge);
        let reason = if is_left_out { tr!(reason_checks_only).into() } else { with_next_step(reason, 200) };
        say_wrapped(format_args!("  {} {}", mark(Verdict::Unscored), tr!(run_unscored_for_reason, count, reason)));
    }
}
