//! Precision, recall and the confusion table. With few labels it is a matrix, and with many a list of the worst.

use std::cmp::Reverse;

use specprobe_messages::{UiText, tr};
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::confusion::{Class, Confusion, Other};
use specprobe_types::record::Run;

use super::table::{Entry, Heading, Table, entry};
use crate::text::{line, percent};
use crate::wording::quoted;

/// The maximum width of a label in a heading.
const LABEL_WIDTH: usize = 20;
const MISTAKES_LISTED: usize = 3;

pub fn of_runs(runs: &[Results], room: usize) -> Vec<Table> {
    let checks = runs.iter().flat_map(|it| Confusion::all(it.trials).into_iter().map(|confusion| (it.run, confusion)));
    checks.map(|(run, confusion)| table(&confusion, None, (runs.len() > 1).then_some(run), room)).collect()
}

pub fn of_comparisons(comparisons: &[Comparison], room: usize) -> Vec<Table> {
    let checks = comparisons.iter().flat_map(|each| each.new.confusion.iter().map(move |new| (each, new)));
    checks.map(|(each, new)| table(new, new.among(&each.base.confusion), Some(&each.new.run), room)).collect()
}

fn table(confusion: &Confusion, base: Option<&Confusion>, run: Option<&Run>, room: usize) -> Table {
    let Confusion { spec, labels, others, .. } = confusion;
    let before = |class: &Class| base?.class(&class.label);
    let names: Vec<_> = labels.iter().map(|class| line(&class.label, LABEL_WIDTH)).collect();
    let is_matrix = names.iter().map(|name| console::measure_text_width(name) + 2).sum::<usize>() <= room;
    let row = |class: &Class| {
        let rates = [
            changed(before(class).map(|before| Some(before.recall)), Some(class.recall)),
            changed(before(class).map(|before| before.precision), class.precision),
        ];
        let mut row = vec![entry(&class.label)];
        if is_matrix {
            let counts = labels.iter().map(|given| class.taken_for.get(&given.label).copied().unwrap_or(0));
            let counts = counts.chain((!others.is_empty()).then_some(class.other));
            row.extend(counts.map(|count| if count > 0 { entry(count) } else { entry("·") }).chain(rates));
        } else {
            row.extend([entry(class.expected)].into_iter().chain(rates).chain([entry(mistakes(class))]));
        }
        row
    };
    let mut classes: Vec<_> = labels.iter().collect();
    let mut headings = vec![Heading::Text(tr!(column_expected))];
    let rates = [tr!(column_recall), tr!(column_precision)].map(Heading::Number);
    if is_matrix {
        let other = (!others.is_empty()).then(|| Heading::Number(tr!(column_no_label)));
        headings.extend(names.iter().cloned().map(Heading::Named).chain(other).chain(rates));
    } else {
        // Sort by correct answers lost since the base, then by the number of misses.
        let lost = |class: &Class| before(class).map_or(0.0, |it| (it.recall - class.recall) * class.expected as f64);
        classes.sort_by_key(|class| Reverse((lost(class).round() as i64, class.expected - class.correct())));
        headings.push(Heading::Number(tr!(column_outputs)));
        headings.extend(rates.into_iter().chain([Heading::Text(tr!(column_taken_for))]));
    }
    let criterion = quoted(&confusion.text, 60);
    let title = match run {
        Some(run) => tr!(section_confusion_in_run, criterion, spec, run = &run.label),
        None => tr!(section_confusion, criterion, spec),
    };
    Table { title, headings, rows: classes.into_iter().map(row).collect(), note: commonest(others), is_by_tag: false }
}

/// Formats a rate, preceded by the base's rate if that differs.
fn changed(base: Option<Option<f64>>, new: Option<f64>) -> Entry {
    let new = percent(new);
    entry(base.map(percent).filter(|base| *base != new).map_or(new.clone(), |base| format!("{base} → {new}")))
}

/// Lists what a label was most often mistaken for.
fn mistakes(class: &Class) -> String {
    let wrong = class.taken_for.iter().filter(|(label, _)| **label != class.label);
    let other = (class.other > 0).then(|| (tr!(mistaken_for_no_label).into(), class.other));
    let mut mistakes: Vec<_> = wrong.map(|(label, &count)| (line(label, 30), count)).chain(other).collect();
    mistakes.sort_by_key(|&(_, count)| Reverse(count));
    let rest = (mistakes.len() > MISTAKES_LISTED).then(|| "…".into());
    let counted = mistakes.into_iter().take(MISTAKES_LISTED).map(|(name, count)| tr!(name_with_count, name, count));
    Vec::from_iter(counted.map(String::from).chain(rest)).join(", ")
}

fn commonest(others: &[Other]) -> Option<UiText> {
    let counted = others.iter().take(MISTAKES_LISTED).map(|Other { output, count }| {
        let name = output.as_ref().map_or_else(|| tr!(output_is_nothing).into(), |output| quoted(output, 40));
        String::from(tr!(name_with_count, name, count = *count))
    });
    (!others.is_empty()).then(|| tr!(confusion_others, outputs = Vec::from_iter(counted).join(", ")))
}
