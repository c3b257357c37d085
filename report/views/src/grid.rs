//! Each criterion's pass rate in each run.

use std::collections::HashMap;

use specprobe_messages::tr;
use specprobe_statistics::compare::{Change, Comparison, Direction, Results};
use specprobe_types::record::Tally;

use crate::text::percent;
use crate::wording::points;

pub struct Grid<'a> {
    /// Significant drops first, then the criteria that differ most between runs, then those that fail most.
    pub rows: Vec<Row<'a>>,
    /// The totals, one per run.
    pub totals: Vec<Cell>,
}

pub struct Row<'a> {
    pub spec: &'a str,
    pub criterion: &'a str,
    pub text: &'a str,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub rate: Option<f64>,
    /// The counts behind the rate, or its difference from the base's rate.
    pub note: String,
    pub significant: Option<Direction>,
}

impl<'a> Grid<'a> {
    /// Makes a grid with one column per run.
    pub fn of_runs(runs: &[Results<'a>]) -> Self {
        let mut tallies = Vec::new();
        let mut positions = HashMap::new();
        for (column, Results { trials, .. }) in runs.iter().enumerate() {
            for (trial, outcome) in trials.iter().flat_map(|trial| trial.outcomes().map(move |it| (trial, it))) {
                let position = *positions.entry((&trial.spec, &outcome.criterion.id)).or_insert(tallies.len());
                if position == tallies.len() {
                    tallies.push((trial, outcome.criterion, vec![Tally::default(); runs.len()]));
                }
                tallies[position].2[column].count(outcome.verdict());
            }
        }
        let rows = tallies.into_iter().map(|(trial, criterion, tallies)| Row {
            spec: &trial.spec,
            criterion: &criterion.id,
            text: &criterion.text,
            cells: tallies.into_iter().map(Cell::of).collect(),
        });
        Self::sorted(rows.collect(), runs.iter().map(|results| Cell::of(Tally::of(results.trials))).collect())
    }

    /// Makes a grid with a column for the shared base and one per new run. The rates cover only what was compared.
    pub fn of_comparisons(comparisons: &'a [Comparison]) -> Self {
        let blank = vec![Cell::default(); comparisons.len() + 1];
        let (mut rows, mut totals) = (Vec::new(), blank.clone());
        let mut positions = HashMap::new();
        for (column, Comparison { changes, .. }) in (1..).zip(comparisons) {
            changes.overall.iter().for_each(|overall| Cell::fill(&mut totals, column, overall));
            for change in &changes.criteria {
                let subject = &change.subject;
                let [spec, criterion, text] =
                    [&subject.spec, &subject.criterion, &subject.text].map(|name| name.as_deref().unwrap_or_default());
                let position = *positions.entry((spec, criterion)).or_insert(rows.len());
                if position == rows.len() {
                    rows.push(Row { spec, criterion, text, cells: blank.clone() });
                }
                Cell::fill(&mut rows[position].cells, column, change);
            }
        }
        Self::sorted(rows, totals)
    }

    fn sorted(mut rows: Vec<Row<'a>>, totals: Vec<Cell>) -> Self {
        rows.sort_by_cached_key(|row| {
            let rates = row.cells.iter().filter_map(|cell| cell.rate).map(|rate| (rate * 1e6) as i64);
            let (lowest, highest) = (rates.clone().min().unwrap_or(i64::MAX), rates.max().unwrap_or(i64::MAX));
            (row.cells.iter().all(|cell| cell.significant != Some(Direction::Drop)), lowest - highest, lowest)
        });
        Self { rows, totals }
    }
}

impl Cell {
    pub(crate) fn of(tally: Tally) -> Self {
        let (passed, scored) = (tally.pass, tally.scored());
        let note = match tally.unscored {
            0 => format!("{passed}/{scored}"),
            unscored => tr!(cell_with_unscored, passed, scored, unscored).into(),
        };
        Self { rate: tally.pass_rate(), note, significant: None }
    }

    /// Writes a change into a row, whose first cell is the base's.
    pub(crate) fn fill(cells: &mut [Self], column: usize, Change { estimate, significant, .. }: &Change) {
        cells[0].rate.get_or_insert(estimate.base);
        cells[column] = Self { rate: Some(estimate.new), note: points(estimate.difference), significant: *significant };
    }

    pub(crate) fn with_note(&self) -> String {
        if self.note.is_empty() { self.figure() } else { format!("{} ({})", self.figure(), self.note) }
    }

    pub fn figure(&self) -> String {
        format!("{} {}", arrow(self.significant), percent(self.rate))
    }
}

pub fn arrow(significant: Option<Direction>) -> &'static str {
    match significant {
        Some(Direction::Drop) => "▼",
        Some(Direction::Gain) => "▲",
        None => "",
    }
}
