//! Converts a spreadsheet's cells to rows, dropping any title, repeated headers, row of units and row of totals.

use std::collections::HashMap;
use std::mem;
use std::path::{Path, PathBuf};

use serde_json::Value;
use specprobe_messages::tr;
use specprobe_types::{Problem, text};

use super::row::{Row, Rows};
use crate::native::keys::{self, Key};

/// The number of leading rows that are searched for the header.
pub const HEADER_SEARCH: usize = 20;
const TOTALS: [&str; 9] = ["total", "totals", "grand total", "sum", "合计", "总计", "共计", "汇总", "合計"];

/// A row's line number and its cells.
pub type Cells = (u32, Vec<String>);
/// Tests whether a cell names a column that the reader looks for.
pub type Known<'a> = &'a dyn Fn(&str) -> bool;

pub fn is_blank(cells: &[String]) -> bool {
    filled(cells).next().is_none()
}

fn filled(cells: &[String]) -> impl Iterator<Item = &str> {
    cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
}

/// Returns the index of the first row that names the most known columns, if any row names one.
pub fn named_header(rows: &[Cells], known: Known) -> Option<usize> {
    let mut widest_above = 0;
    let score = |(index, (_, cells)): (usize, &Cells)| {
        let (named, width) = (filled(cells).filter(|cell| known(cell)).count(), filled(cells).count());
        // Below a row that is just as wide, a single "case" or "prompt" is more likely to be a value.
        let is_header = named > usize::from(width <= widest_above && !filled(cells).next().is_some_and(known));
        widest_above = widest_above.max(width);
        is_header.then_some(((named, width), std::cmp::Reverse(index)))
    };
    rows.iter().take(HEADER_SEARCH).enumerate().filter_map(score).max().map(|(_, index)| index.0)
}

/// Returns the index of the header row. If no row names a known column, it is the first row that fills more than one
/// cell, since a title fills only one.
pub fn header(rows: &[Cells], known: Known) -> usize {
    let first_wide = || rows.iter().take(HEADER_SEARCH).position(|(_, cells)| filled(cells).count() > 1);
    named_header(rows, known).or_else(first_wide).unwrap_or(0)
}

/// The rows below a header, which may arrive in several batches.
pub struct Body {
    path: PathBuf,
    names: Vec<String>,
    /// For each named column, the index of the first column with that name.
    firsts: Vec<Option<usize>>,
    has_several_columns: bool,
    may_have_units: bool,
    /// The latest row, held back because the last one may be a total.
    held: Option<Cells>,
    /// The number of rows above the held one, and the sums of their columns.
    above: usize,
    sums: Vec<f64>,
}

impl Body {
    /// Removes the header, and any title above it, from the opening rows of a table.
    ///
    /// Columns that share a name become one list, as Jira's `Labels` do. It is an error to repeat a column in `single`.
    pub fn below_header(path: &Path, rows: &mut Vec<Cells>, known: Known, single: &[Key]) -> Result<Self, Problem> {
        let (line, names) = rows.drain(..rows.len().min(header(rows, known) + 1)).next_back().unwrap_or_default();
        let names: Vec<_> = names.iter().map(|name| name.trim().to_owned()).collect();
        let (mut seen, mut firsts) = (HashMap::new(), Vec::new());
        for (position, name) in names.iter().enumerate() {
            let first = (!name.is_empty()).then(|| *seen.entry(text::fold(name)).or_insert(position));
            if first.is_some_and(|first| first < position) && keys::recognise(name, single).is_some() {
                return Err(Problem::new(path, tr!(table_column_twice, name)).on_line(line));
            }
            firsts.push(first);
        }
        let (path, has_several_columns, sums) = (path.into(), seen.len() > 1, Vec::new());
        Ok(Self { path, names, firsts, has_several_columns, may_have_units: true, held: None, above: 0, sums })
    }

    /// Converts the next batch to rows of named cells.
    pub fn rows(&mut self, mut rows: Vec<Cells>, is_last: bool) -> Rows {
        if self.has_several_columns {
            self.keep_data(&mut rows, is_last);
        }
        rows.into_iter().map(|cells| self.row(cells)).collect()
    }

    /// Drops repeated headers, a first row of units and a last row of totals.
    fn keep_data(&mut self, rows: &mut Vec<Cells>, is_last: bool) {
        // Concatenated files repeat the header, along with its byte order mark.
        rows.retain(|(_, cells)| !cells.iter().map(|cell| cell.trim_start_matches('\u{feff}').trim()).eq(&self.names));
        if !rows.is_empty() && mem::take(&mut self.may_have_units) && is_units(&rows[0].1) {
            rows.remove(0);
        }
        rows.splice(..0, self.held.take());
        self.held = rows.pop();
        rows.iter().for_each(|(_, cells)| self.add_to_sums(cells));
        if is_last {
            rows.extend(self.held.take().filter(|(_, cells)| !self.is_total(cells)));
        }
    }

    fn add_to_sums(&mut self, cells: &[String]) {
        self.above += 1;
        self.sums.resize(self.sums.len().max(cells.len()), 0.0);
        for (sum, cell) in self.sums.iter_mut().zip(cells) {
            *sum += number(cell).unwrap_or(0.0);
        }
    }

    /// Returns whether a row is a total. A case may be called "total", so the row must also hold only numbers, and
    /// either have a blank cell or equal a column's sum.
    fn is_total(&self, cells: &[String]) -> bool {
        let adds_up = |(column, cell): (usize, &String)| {
            let sum = self.sums.get(column).unwrap_or(&0.0);
            number(cell).is_some_and(|total| self.above > 1 && (total - sum).abs() < 0.01)
        };
        let filled: Vec<_> = filled(cells).collect();
        let [label, _, ..] = filled.as_slice() else { return false };
        TOTALS.contains(&text::fold(label).trim_end_matches(':'))
            && filled[1..].iter().all(|cell| number(cell).is_some())
            && (filled.len() < cells.len() || cells.iter().enumerate().any(adds_up))
    }

    fn row(&self, (line, cells): Cells) -> Result<Row, Problem> {
        let problem = |help| {
            let message = tr!(table_row_width, cells = cells.len(), columns = self.names.len());
            Err(Problem::new(&self.path, message).on_line(line).help(help))
        };
        if !is_blank(cells.get(self.names.len()..).unwrap_or_default()) {
            return problem(tr!(table_row_too_wide_help));
        }
        if self.has_several_columns && cells.len() == 1 {
            return problem(tr!(table_row_one_cell_help));
        }
        let mut columns = vec![Vec::new(); cells.len()];
        for (first, cell) in self.firsts.iter().zip(cells).filter_map(|(first, cell)| Some(((*first)?, cell))) {
            columns[first].push(cell);
        }
        let cell = |(name, mut cells): (&String, Vec<String>)| {
            let value = match cells.len() {
                0 | 1 => Value::String(cells.pop()?),
                _ => filled(&cells).collect(),
            };
            Some((name.clone(), value))
        };
        Ok(Row::new(line, self.names.iter().zip(columns).filter_map(cell).collect()))
    }
}

/// Returns whether a row holds only units, as in `,,$,(kg)`.
fn is_units(cells: &[String]) -> bool {
    let is_unit = |cell: &str| {
        ["%", "$", "€", "£", "¥", "￥", "元"].contains(&cell)
            || (cell.len() <= 12 && cell.starts_with(['(', '（']) && cell.ends_with([')', '）']))
    };
    cells[0].trim().is_empty() && filled(cells).all(is_unit)
}

/// Parses a number such as `$1,200`. Every cell is tried, so it gives up at the first character that no float has.
fn number(cell: &str) -> Option<f64> {
    let of_float = |c: char| (c.is_ascii_digit() || "+-.einfaty".contains(c.to_ascii_lowercase())).then_some(c);
    cell.chars().filter(|&c| !", $€£¥￥%元".contains(c)).map(of_float).collect::<Option<String>>()?.parse().ok()
}
