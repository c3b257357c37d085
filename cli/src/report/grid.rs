//! Each criterion's pass rate in each of several runs.

use std::collections::HashMap;

use specprobe_library::record::{RubricCriterion, Tally};
use specprobe_probes::compare::{Comparison, Direction, Results};

pub struct Grid<'a> {
    /// Significant drops first, then the criteria that differ most between runs, then those that fail most.
    pub rows: Vec<Row<'a>>,
    /// For each run.
    pub totals: Vec<Tally>,
}

pub struct Row<'a> {
    pub spec: &'a str,
    pub criterion: &'a RubricCriterion,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub tally: Tally,
    /// Against the first run.
    pub significant: Option<Direction>,
}

impl<'a> Grid<'a> {
    /// `comparisons` are of each later run with the first.
    pub fn of(runs: &[Results<'a>], comparisons: &[Comparison<'a>]) -> Self {
        let mut rows = Vec::new();
        let mut positions = HashMap::new();
        for (column, results) in runs.iter().enumerate() {
            for trial in results.trials {
                for outcome in trial.outcomes() {
                    let (spec, criterion) = (trial.spec.as_str(), outcome.criterion);
                    let position = *positions.entry((Some(spec), Some(criterion.id.as_str()))).or_insert_with(|| {
                        rows.push(Row { spec, criterion, cells: vec![Cell::default(); runs.len()] });
                        rows.len() - 1
                    });
                    rows[position].cells[column].tally.count(outcome.verdict());
                }
            }
        }
        for (column, comparison) in (1..).zip(comparisons) {
            for change in &comparison.changes.criteria {
                let position = positions[&(change.subject.spec, change.subject.criterion)];
                rows[position].cells[column].significant = change.significant;
            }
        }
        rows.sort_by_cached_key(|row| {
            let rates = row.cells.iter().filter_map(|cell| cell.tally.pass_rate()).map(|rate| (rate * 1e6) as i64);
            let (lowest, highest) = (rates.clone().min().unwrap_or(i64::MAX), rates.max().unwrap_or(i64::MAX));
            (row.cells.iter().all(|cell| cell.significant != Some(Direction::Drop)), lowest - highest, lowest)
        });
        Self { rows, totals: runs.iter().map(|results| Tally::of(results.trials)).collect() }
    }
}

pub fn arrow(significant: Option<Direction>) -> &'static str {
    match significant {
        Some(Direction::Drop) => "▼",
        Some(Direction::Gain) => "▲",
        None => "",
    }
}
