//! A table for spreadsheets: a run's results, a comparison's changes, or a history's tallies.

use specprobe_app::Result;
use specprobe_messages::UiText;
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::history::History;

use crate::report::{Report, Topic};
use crate::text::plain;

/// Without it, Excel reads Chinese in the machine's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

type Writer = csv::Writer<Vec<u8>>;

pub fn render(report: Report) -> Result<String> {
    let mut out = Writer::from_writer(BYTE_ORDER_MARK.into());
    match report.topic {
        Topic::Run => results(&mut out, report.subjects()),
        Topic::Comparison => changes(&mut out, report.comparisons),
        Topic::History(history) => tallies(&mut out, history),
    }
    .map_err(UiText::verbatim)?;
    let bytes = out.into_inner().map_err(UiText::verbatim)?;
    Ok(String::from_utf8(bytes).map_err(UiText::verbatim)?)
}

/// Text that a spreadsheet will not run as a formula.
fn inert(text: &str) -> String {
    let text = plain(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || text.starts_with('\t') { format!("'{text}") } else { text }
}

fn results(out: &mut Writer, runs: &[Results]) -> csv::Result<()> {
    out.write_record(["run", "spec", "case", "repeat", "criterion", "text", "must", "verdict", "evidence", "quote"])?;
    for Results { run, trials } in runs {
        for (trial, outcome) in trials.iter().flat_map(|trial| trial.outcomes().map(move |outcome| (trial, outcome))) {
            let (criterion, answer) = (outcome.criterion, outcome.deciding());
            let evidence = answer.map_or("", |answer| &answer.evidence);
            let quote = answer.and_then(|answer| answer.quote.as_deref()).unwrap_or_default();
            let place = [&run.label, &trial.spec, &trial.case].map(|text| inert(text));
            let asked = (inert(&criterion.id), inert(&criterion.text), criterion.must);
            out.serialize((place, trial.repeat, asked, outcome.verdict().name(), inert(evidence), inert(quote)))?;
        }
    }
    Ok(())
}

fn changes(out: &mut Writer, comparisons: &[Comparison]) -> csv::Result<()> {
    let names = ["base_run", "new_run", "spec", "criterion", "text", "cases", "base", "new", "difference"];
    out.write_record(names.into_iter().chain(["low", "high", "p", "adjusted_p", "significant", "verdict"]))?;
    for Comparison { base, new, changes, verdict, .. } in comparisons {
        for change in changes.overall.iter().chain(&changes.specs).chain(&changes.criteria) {
            let (subject, estimate) = (&change.subject, &change.estimate);
            out.serialize((
                [base, new].map(|side| inert(&side.run.label)),
                [subject.spec.as_deref(), subject.criterion.as_deref(), subject.text.as_deref()]
                    .map(|text| text.map(inert)),
                (estimate.cases, estimate.base, estimate.new, estimate.difference, estimate.interval),
                (change.p, change.adjusted_p, change.significant, (subject.ids() == (None, None)).then_some(verdict)),
            ))?;
        }
    }
    Ok(())
}

fn tallies(out: &mut Writer, history: &History) -> csv::Result<()> {
    let names = ["id", "run", "started", "spec", "criterion", "text", "pass", "fail", "unscored", "skipped", "rate"];
    out.write_record(names)?;
    for (position, point) in history.runs.iter().enumerate() {
        let run = (point.run.id, inert(&point.run.label), format!("{:.0}", point.run.started));
        for trend in &history.criteria {
            let Some(tally) = trend.tallies[position] else { continue };
            let criterion = [&trend.spec, &trend.criterion, &trend.text].map(|text| inert(text));
            out.serialize((
                &run,
                criterion,
                [tally.pass, tally.fail, tally.unscored, tally.skipped],
                tally.pass_rate(),
            ))?;
        }
    }
    Ok(())
}
