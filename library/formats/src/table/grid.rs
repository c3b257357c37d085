//! A spreadsheet's cells → rows, without what stands around the data: a title, repeated headers, units and a total.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;
use specprobe_types::{Problem, text};

use super::{Row, Rows};

/// How far down a header may stand below a title.
pub const HEADER_SEARCH: usize = 20;
const TOTALS: [&str; 9] = ["total", "totals", "grand total", "sum", "合计", "总计", "共计", "汇总", "合計"];

/// A row's line and its cells.
pub type Cells = (u32, Vec<String>);
/// Whether a cell names a column that the reader looks for.
pub type Known<'a> = &'a dyn Fn(&str) -> bool;

pub fn is_blank(cells: &[String]) -> bool {
    filled(cells).next().is_none()
}

fn filled(cells: &[String]) -> impl Iterator<Item = &str> {
    cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
}

/// The row that names most of the known columns, the first of them if several do.
pub fn named_header(rows: &[Cells], known: Known) -> Option<usize> {
    let mut widest_above = 0;
    let score = |(index, (_, cells)): (usize, &Cells)| {
        let (named, width) = (filled(cells).filter(|cell| known(cell)).count(), filled(cells).count());
        // Below a row as wide as its own, a lone "case" or "prompt" is more likely a value.
        let is_header = named > usize::from(width <= widest_above && !filled(cells).next().is_some_and(known));
        widest_above = widest_above.max(width);
        is_header.then_some(((named, width), std::cmp::Reverse(index)))
    };
    rows.iter().take(HEADER_SEARCH).enumerate().filter_map(score).max().map(|(_, index)| index.0)
}

/// A title fills one cell, so failing names, the header is the first row that fills more.
pub fn header(rows: &[Cells], known: Known) -> usize {
    let first_wide = || rows.iter().take(HEADER_SEARCH).position(|(_, cells)| filled(cells).count() > 1);
    named_header(rows, known).or_else(first_wide).unwrap_or(0)
}

pub fn rows(path: &Path, mut rows: Vec<Cells>, known: Known) -> Result<Rows, Problem> {
    let Some((line, names)) = rows.drain(..rows.len().min(header(&rows, known) + 1)).next_back() else {
        return Ok(Vec::new());
    };
    let names: Vec<_> = names.iter().map(|name| name.trim()).collect();
    let mut seen = HashSet::new();
    if let Some(twice) = names.iter().find(|name| !name.is_empty() && !seen.insert(text::fold(name))) {
        return Err(Problem::new(path, format!("two columns are named `{twice}`")).on_line(line));
    }
    let has_several = seen.len() > 1;
    if has_several {
        // Files that were joined end to end repeat the header, with its byte order mark.
        rows.retain(|(_, cells)| {
            !cells.iter().map(|cell| cell.trim_start_matches('\u{feff}').trim()).eq(names.iter().copied())
        });
        if rows.first().is_some_and(|(_, cells)| is_units(cells)) {
            rows.remove(0);
        }
        if rows.split_last().is_some_and(|((_, last), above)| is_total(last, above)) {
            rows.pop();
        }
    }
    let row = |(line, cells): Cells| {
        let problem = |message: String, help: &str| Err(Problem::new(path, message).on_line(line).help(help));
        if !is_blank(cells.get(names.len()..).unwrap_or_default()) {
            let message = format!("this row has {} cells, and the header {}", cells.len(), names.len());
            return problem(message, "put double quotes around a cell that holds the delimiter or a line break");
        }
        if has_several && cells.len() == 1 {
            let message = format!("this row has 1 cell, and the header {}", names.len());
            return problem(message, "part its cells with the header's delimiter, or delete it if it is a note");
        }
        let named = names.iter().zip(cells).filter(|(name, _)| !name.is_empty());
        Ok(Row { line, cells: named.map(|(name, cell)| (name.to_string(), Value::String(cell))).collect() })
    };
    Ok(rows.into_iter().map(row).collect())
}

/// As in `,,$,(kg)`.
fn is_units(cells: &[String]) -> bool {
    let is_unit = |cell: &str| {
        ["%", "$", "€", "£", "¥", "￥", "元"].contains(&cell)
            || (cell.len() <= 12 && cell.starts_with(['(', '（']) && cell.ends_with([')', '）']))
    };
    cells[0].trim().is_empty() && filled(cells).all(is_unit)
}

/// A case may be called "total", so the row must also hold only figures, and leave a gap or add up a column.
fn is_total(cells: &[String], above: &[Cells]) -> bool {
    let number = |cell: &str| cell.replace([',', ' ', '$', '€', '£', '¥', '￥', '%', '元'], "").parse::<f64>().ok();
    let adds_up = |(column, cell): (usize, &String)| {
        let sum: f64 = above.iter().filter_map(|(_, cells)| number(cells.get(column)?)).sum();
        number(cell).is_some_and(|total| above.len() > 1 && (total - sum).abs() < 0.01)
    };
    let filled: Vec<_> = filled(cells).collect();
    let [label, _, ..] = filled.as_slice() else { return false };
    TOTALS.contains(&text::fold(label).trim_end_matches(':'))
        && filled[1..].iter().all(|cell| number(cell).is_some())
        && (filled.len() < cells.len() || cells.iter().enumerate().any(adds_up))
}
