//! Where a conversation left its spec, on the terminal.

use console::{Alignment, pad_str, style};
use specprobe_app::drift::DriftOutcome;
use specprobe_authoring::drift::DriftResult;
use specprobe_messages::tr;
use specprobe_report::wording::with_next_step;
use specprobe_types::record::Verdict;

use crate::terminal::{line, mark, say, say_wrapped};

const KIND_WIDTH: usize = 11;

pub fn print(outcome: &DriftOutcome) {
    outcome.results.iter().for_each(|result| print_result(result, outcome.turns));
}

fn print_result(DriftResult { kind, verdict, first, checks, unscored }: &DriftResult, turns: usize) {
    let unscored = unscored.as_ref().map(|answer| with_next_step(answer, 300));
    let summary = match (first, &unscored) {
        (Some(drift), _) => tr!(drift_found, turn = drift.turn, turns, message = drift.message),
        (_, Some(reason)) if *checks > 0 => tr!(drift_partly_unscored, checks = *checks, reason),
        (_, Some(reason)) => tr!(drift_unscored, reason),
        _ if *verdict == Verdict::Skipped => tr!(drift_no_standard),
        _ => tr!(drift_not_found, turns),
    };
    let name = kind.message().to_string();
    say(format_args!(
        "{} {}  {summary}",
        mark(*verdict),
        style(pad_str(&name, KIND_WIDTH, Alignment::Left, None)).bold()
    ));
    let Some(drift) = first else { return };
    let quote = drift.quote.as_ref().filter(|quote| !drift.evidence.contains(*quote)).map(|quote| format!("“{quote}”"));
    for text in drift.rule.iter().chain([&drift.evidence]).chain(&quote) {
        say_wrapped(format_args!("    {}", line(text, 400)));
    }
    if let Some(reason) = unscored {
        say_wrapped(style(format!("    {}", tr!(drift_may_be_earlier, reason))).dim());
    }
}
