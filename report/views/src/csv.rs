//! A table for spreadsheets: a run's results, a comparison's changes, or a history's tallies.

use std::io::Write;
use std::path::Path;

use specprobe_app::{Error, Result};
use specprobe_formats::file::{unwritable, write_atomically_with};
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::history::History;

use crate::report::{Report, Topic};
use crate::text::plain;
use crate::transcript::Transcript;

/// Without a byte order mark, Excel reads Chinese in the machine's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

type Writer<'a> = csv::Writer<&'a mut dyn Write>;

pub fn write(report: Report, path: &Path) -> Result<()> {
    write_atomically_with(path, |out| {
        let failed = |error: csv::Error| Error::from(unwritable(path, &error.into()));
        out.write_all(BYTE_ORDER_MARK.as_bytes()).map_err(|error| failed(error.into()))?;
        let mut out = Writer::from_writer(out);
        match report.topic {
            Topic::Run => results(&mut out, report, failed)?,
            Topic::Comparison => changes(&mut out, report.comparisons).map_err(failed)?,
            Topic::History(history) => tallies(&mut out, history).map_err(failed)?,
        }
        out.flush().map_err(|error| failed(error.into()))
    })
}

/// Escapes text so that a spreadsheet will not run it as a formula.
fn inert(text: &str) -> String {
    let text = plain(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula || text.starts_with('\t') { format!("'{text}") } else { text }
}

fn results(out: &mut Writer, report: Report, failed: impl Fn(csv::Error) -> Error) -> Result<()> {
    let names = ["run", "spec", "case", "repeat", "criterion", "text", "must", "verdict", "evidence", "quote"];
    let more = ["tags", "score", "expected_label", "given_label", "turns", "tool_calls", "passages"];
    let of_people = ["graded", "label", "labelled_by", "note"];
    out.write_record(names.into_iter().chain(more).chain(of_people)).map_err(&failed)?;
    for (run, trial) in
        report.subjects().iter().flat_map(|Results { run, trials }| trials.iter().map(move |it| (run, it)))
    {
        let place = [run.label.as_str(), &trial.spec, &trial.case].map(inert);
        let tags = inert(&trial.rubric.tags.join(", "));
        let steps = Transcript::if_detailed(report.library, trial)?.as_ref().map(steps).unwrap_or_default();
        for outcome in trial.with_evidence().outcomes() {
            let (criterion, answer) = (outcome.criterion, outcome.deciding());
            let evidence = answer.map_or("", |answer| &answer.evidence);
            let quote = answer.and_then(|answer| answer.quote.as_deref()).unwrap_or_default();
            let asked = (inert(&criterion.id), inert(&criterion.text), criterion.must);
            let found = (outcome.verdict().name(), inert(evidence), inert(quote));
            let labels = answer.and_then(|answer| answer.graded().labels.as_deref());
            let labels = [labels.map(|it| &it.expected), labels.and_then(|it| it.given.as_ref())];
            let labels = labels.map(|label| label.map(|label| inert(label)));
            let said = outcome.label().map(|labelled| &labelled.label);
            let said = said.map(|label| (label.verdict.name(), inert(&label.by), inert(&label.note)));
            let of_people = (outcome.graded().name(), said.unwrap_or_default());
            let row = (&place, trial.repeat, asked, found, &tags, outcome.score(), labels, &steps, of_people);
            out.serialize(row).map_err(&failed)?;
        }
    }
    Ok(())
}

/// Returns the count of a sample's turns, its tool calls as JSON, and the count of its passages.
fn steps(transcript: &Transcript) -> (Option<usize>, Option<String>, Option<usize>) {
    let calls = Some(Vec::from_iter(transcript.tool_calls())).filter(|calls| !calls.is_empty());
    let calls = calls.map(|calls| inert(&serde_json::json!(calls).to_string()));
    (Some(transcript.turns()), calls, transcript.context.as_ref().map(Vec::len))
}

fn changes(out: &mut Writer, comparisons: &[Comparison]) -> csv::Result<()> {
    let names = ["base_run", "new_run", "spec", "criterion", "text", "cases", "base", "new", "difference"];
    let more = ["low", "high", "p", "adjusted_p", "significant", "verdict", "tag", "verdict_without_labels"];
    out.write_record(names.into_iter().chain(more))?;
    for Comparison { base, new, changes, verdict, labels, .. } in comparisons {
        for change in changes.overall.iter().chain(&changes.specs).chain(&changes.criteria).chain(&changes.tags) {
            let (subject, estimate) = (&change.subject, &change.estimate);
            out.serialize((
                [base, new].map(|side| inert(&side.run.label)),
                [subject.spec.as_deref(), subject.criterion.as_deref(), subject.text.as_deref()]
                    .map(|text| text.map(inert)),
                (estimate.cases, estimate.base, estimate.new, estimate.difference, estimate.interval),
                (change.p, change.adjusted_p, change.significant, subject.is_whole().then_some(verdict)),
                subject.tag.as_deref().map(inert),
                labels.filter(|_| subject.is_whole()).map(|labels| labels.verdict_without),
            ))?;
        }
    }
    Ok(())
}

fn tallies(out: &mut Writer, history: &History) -> csv::Result<()> {
    let names = ["id", "run", "started", "spec", "criterion", "text", "pass", "fail", "unscored", "skipped", "rate"];
    out.write_record(names.into_iter().chain(["overridden_in_run"]))?;
    for (position, point) in history.runs.iter().enumerate() {
        let run = (point.run.id, inert(&point.run.label), format!("{:.0}", point.run.started));
        for trend in &history.criteria {
            let Some(tally) = trend.tallies[position] else { continue };
            let criterion = [&trend.spec, &trend.criterion, &trend.text].map(|text| inert(text));
            out.serialize((
                &run,
                criterion,
                [tally.pass, tally.fail, tally.unscored, tally.skipped],
                (tally.pass_rate(), point.summary.overridden),
            ))?;
        }
    }
    Ok(())
}
