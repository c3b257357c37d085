//! Pass rates by tag.

use std::collections::HashMap;

use specprobe_messages::tr;
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::tags::by_tag;

use super::table::{Entry, Heading, Table, entry};
use crate::grid::Cell;
use crate::sides;

/// One row per tag, in order of first appearance, with one column per run.
struct Rows<'a> {
    runs: usize,
    rows: Vec<(&'a str, usize, Vec<Cell>)>,
    positions: HashMap<&'a str, usize>,
}

pub fn of_runs(runs: &[Results]) -> Table {
    let mut rows = Rows::new(runs.len());
    for (column, results) in runs.iter().enumerate() {
        by_tag(results.trials).into_iter().for_each(|it| rows.cells(it.tag, it.cases)[column] = Cell::of(it.tally));
    }
    rows.table(match runs {
        [_] => vec![Heading::Number(tr!(column_pass_rate))],
        _ => sides::labels(runs, &[]).into_iter().map(Heading::Named).collect(),
    })
}

/// Makes the table for several comparisons. A single comparison lists tags with its other changes, so it gets no rows.
pub fn of_comparisons(runs: &[Results], comparisons: &[Comparison]) -> Table {
    let mut rows = Rows::new(runs.len());
    let of_each = (1..).zip(comparisons).filter(|_| comparisons.len() > 1);
    let mut changes: Vec<_> = of_each.flat_map(|(at, each)| each.changes.tags.iter().map(move |it| (at, it))).collect();
    changes.sort_by_key(|(_, change)| (!change.is_drop(), (change.estimate.difference * 1e6) as i64));
    for (column, change) in changes {
        let tag = change.subject.tag.as_deref().unwrap_or_default();
        Cell::fill(rows.cells(tag, change.estimate.cases), column, change);
    }
    rows.table(sides::labels(runs, comparisons).into_iter().map(Heading::Named).collect())
}

impl<'a> Rows<'a> {
    fn new(runs: usize) -> Self {
        Self { runs, rows: Vec::new(), positions: HashMap::new() }
    }

    fn cells(&mut self, tag: &'a str, cases: usize) -> &mut [Cell] {
        let position = *self.positions.entry(tag).or_insert(self.rows.len());
        if position == self.rows.len() {
            self.rows.push((tag, cases, vec![Cell::default(); self.runs]));
        }
        &mut self.rows[position].2
    }

    fn table(self, runs: Vec<Heading>) -> Table {
        let figure = |cell: Cell| Entry { text: cell.with_note(), significant: cell.significant };
        let row = |(tag, cases, cells): (&str, usize, Vec<Cell>)| {
            [entry(tag), entry(cases)].into_iter().chain(cells.into_iter().map(figure)).collect()
        };
        let first = [Heading::Text(tr!(column_tag)), Heading::Number(tr!(column_cases))];
        let (headings, rows) = (first.into_iter().chain(runs).collect(), self.rows.into_iter().map(row).collect());
        Table { title: tr!(section_tags), headings, rows, note: None, is_by_tag: true }
    }
}
