//! Rows of named cells, from JSON Lines, JSON, CSV or a workbook.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::native::keys::{self, Key};
use crate::text::{self, Encoding, TABLE_LIMIT};
use crate::{Problem, workbook};

const DELIMITERS: [u8; 3] = *b",;\t";
/// How far down a header may stand below a title.
const HEADER_SEARCH: usize = 20;

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u32,
    pub cells: Vec<(String, Value)>,
}

/// A grid's row: its line and its cells.
pub type Cells = (u32, Vec<String>);

impl Row {
    /// Removes the cell with this key. An empty cell is the empty text; only JSON has `null`.
    pub fn take(&mut self, key: Key) -> Option<Value> {
        let exact = self.cells.iter().position(|(name, _)| name == key[0]);
        let index =
            exact.or_else(|| self.cells.iter().position(|(name, _)| keys::recognise(name, &[key]).is_some()))?;
        Some(self.cells.remove(index).1).filter(|value| !value.is_null())
    }

    /// As [`Self::take`], for a name or id.
    pub fn take_label(&mut self, key: Key) -> Option<String> {
        Some(cell_text(self.take(key)?).trim().to_owned()).filter(|label| !label.is_empty())
    }
}

pub fn cell_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Each row is good or not on its own. `expected` names columns by which the header can be told from a title.
pub fn read(path: &Path, encoding: Encoding, expected: &[Key]) -> Result<Vec<Result<Row, Problem>>, Problem> {
    let extension = text::extension(path);
    if workbook::EXTENSIONS.contains(&extension.as_str()) {
        let mut sheets: Vec<_> = workbook::read(path)?.into_iter().filter(|sheet| !sheet.rows.is_empty()).collect();
        if sheets.len() > 1 {
            sheets.retain(|sheet| named_header(&sheet.rows, expected).is_some());
        }
        return match <[_; 1]>::try_from(sheets) {
            Ok([sheet]) => grid_rows(path, sheet.rows, expected),
            Err(_) => Err(Problem::new(path, format!("needs exactly one sheet with a column `{}`", expected[0][0]))),
        };
    }
    let text = text::read(path, encoding, TABLE_LIMIT)?;
    match (extension.as_str(), text.trim_start().chars().next()) {
        ("csv" | "tsv", _) => grid_rows(path, delimited(path, &text, expected)?, expected),
        (_, Some('[')) => json_array(path, &text),
        (_, Some('{') | None) | ("jsonl" | "ndjson", _) => Ok(json_lines(path, &text)),
        ("json", _) => json_array(path, &text),
        _ => Err(Problem::new(path, "is not a table").help("use JSON Lines, JSON, .csv, .tsv or .xlsx")),
    }
}

fn json_problem(path: &Path, error: &serde_json::Error, first_line: u32) -> Problem {
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    Problem::new(path, format!("invalid JSON: {message}")).on_line(first_line + (error.line() as u32).saturating_sub(1))
}

fn json_row(path: &Path, json: &str, line: u32) -> Result<Row, Problem> {
    let object: Map<String, Value> = serde_json::from_str(json).map_err(|error| json_problem(path, &error, line))?;
    Ok(Row { line, cells: object.into_iter().collect() })
}

fn json_lines(path: &Path, text: &str) -> Vec<Result<Row, Problem>> {
    // One object may be laid out over many lines.
    if text.trim_start().lines().next().is_some_and(|first| first.trim() == "{") {
        return vec![json_row(path, text, 1)];
    }
    let lines: Vec<_> = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).collect();
    lines.into_par_iter().map(|(line, number)| json_row(path, line, number)).collect()
}

fn json_array(path: &Path, text: &str) -> Result<Vec<Result<Row, Problem>>, Problem> {
    let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| json_problem(path, &error, 1))?;
    let (mut line, mut counted) = (1, 0);
    let row = |item: &RawValue| {
        let start = item.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count() as u32;
        counted = start;
        json_row(path, item.get(), line)
    };
    Ok(items.into_iter().map(row).collect())
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Cells)> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let located = |record: csv::StringRecord| {
        let (byte, line) = record.position().map_or((0, 1), |place| (place.byte() as usize, place.line() as u32));
        // The position is where the last record ended, before any blank lines.
        let blank = text.as_bytes()[byte..].iter().take_while(|b| b"\r\n".contains(b)).filter(|&&b| b == b'\n').count();
        (byte, (line + blank as u32, record.iter().map(String::from).collect()))
    };
    reader.into_records().flatten().map(located).filter(|(_, (_, cells)): &(_, Cells)| !is_blank(cells))
}

/// Splits with the delimiter that makes the best header.
fn delimited(path: &Path, text: &str, expected: &[Key]) -> Result<Vec<Cells>, Problem> {
    let quality = |&delimiter: &u8| {
        let opening: Vec<_> = records(text, delimiter).take(HEADER_SEARCH).map(|(_, cells)| cells).collect();
        let width = opening.get(header(&opening, expected)).map_or(0, |(_, cells)| cells.len());
        (named_header(&opening, expected).is_some(), width)
    };
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(quality).unwrap_or(b',');
    let mut last_start = 0;
    let mut rows: Vec<_> =
        records(text, delimiter).inspect(|&(start, _)| last_start = start).map(|(_, cells)| cells).collect();
    // Pasted from a chat, the opening fence passes as a title, and the closing one would be a row.
    rows.pop_if(|(_, cells)| text.starts_with("```") && cells == &["```"]);
    // A quote that never closes swallows the rest of the file, and with it a further line.
    let with_further_line = format!("{}\nend", &text[last_start..]);
    match rows.last() {
        Some((line, _)) if records(&with_further_line, delimiter).count() == 1 => {
            Err(Problem::new(path, "a quote opens in this row and never closes").on_line(*line))
        }
        _ => Ok(rows),
    }
}

pub(crate) fn is_blank(cells: &[String]) -> bool {
    cells.iter().all(|cell| cell.trim().is_empty())
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The row that names most of the expected columns, the first of them if several do.
fn named_header(rows: &[Cells], expected: &[Key]) -> Option<usize> {
    let named = |cells: &[String]| cells.iter().filter(|cell| keys::recognise(cell, expected).is_some()).count();
    let scored = rows.iter().take(HEADER_SEARCH).map(|(_, cells)| (named(cells), filled(cells))).enumerate();
    scored.filter(|(_, (named, _))| *named > 0).rev().max_by_key(|&(_, score)| score).map(|(index, _)| index)
}

/// A title fills one cell, so failing names, the header is the first row that fills more.
pub(crate) fn header(rows: &[Cells], expected: &[Key]) -> usize {
    let first_wide = || rows.iter().take(HEADER_SEARCH).position(|(_, cells)| filled(cells) > 1);
    named_header(rows, expected).or_else(first_wide).unwrap_or(0)
}

fn grid_rows(path: &Path, rows: Vec<Cells>, expected: &[Key]) -> Result<Vec<Result<Row, Problem>>, Problem> {
    let start = header(&rows, expected);
    let mut rows = rows.into_iter().skip(start);
    let Some((line, names)) = rows.next() else { return Ok(Vec::new()) };
    let names: Vec<_> = names.iter().map(|name| name.trim()).collect();
    let mut seen = HashSet::new();
    if let Some(twice) = names.iter().find(|name| !name.is_empty() && !seen.insert(text::fold(name))) {
        return Err(Problem::new(path, format!("two columns are named `{twice}`")).on_line(line));
    }
    let row = |(line, cells): Cells| {
        if !is_blank(cells.get(names.len()..).unwrap_or_default()) {
            return Err(Problem::new(
                path,
                format!("this row has {} cells, and the header {}", cells.len(), names.len()),
            )
            .on_line(line)
            .help("put double quotes around a cell that holds the delimiter or a line break"));
        }
        let named = names.iter().zip(cells).filter(|(name, _)| !name.is_empty());
        Ok(Row { line, cells: named.map(|(name, cell)| (name.to_string(), Value::String(cell))).collect() })
    };
    Ok(rows.map(row).collect())
}
