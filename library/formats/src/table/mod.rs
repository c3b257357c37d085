//! Rows of named cells, from JSON Lines, JSON, CSV or a workbook.

mod delimited;
pub(crate) mod grid;
mod json;

use std::path::Path;

use serde_json::Value;
use specprobe_types::{Problem, text};

use self::grid::Known;
use crate::file::{self, Encoding, TABLE_LIMIT};
use crate::native::keys::{self, Key};
use crate::workbook;

pub(crate) const EXTENSIONS: [&str; 7] = ["csv", "tsv", "json", "jsonl", "ndjson", "xlsx", "xlsm"];
const OTHER_SPREADSHEETS: [&str; 5] = ["xls", "xlsb", "et", "ods", "numbers"];

#[derive(Clone, Debug)]
pub struct Row {
    pub line: u32,
    pub cells: Vec<(String, Value)>,
}

/// Each is good or not on its own.
pub type Rows = Vec<Result<Row, Problem>>;

impl Row {
    pub(crate) fn position(&self, key: Key) -> Option<usize> {
        let exact = self.cells.iter().position(|(name, _)| name == key[0]);
        exact.or_else(|| self.cells.iter().position(|(name, _)| keys::recognise(name, &[key]).is_some()))
    }

    /// Removes the cell with this key. An empty cell is the empty text; only JSON has `null`.
    pub fn take(&mut self, key: Key) -> Option<Value> {
        Some(self.cells.remove(self.position(key)?).1).filter(|value| !value.is_null())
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

/// `expected` names columns by which the header can be told from a title.
pub fn read(path: &Path, encoding: Encoding, expected: &[Key]) -> Result<Rows, Problem> {
    read_knowing(path, encoding, &|name| keys::recognise(name, expected).is_some())
}

pub(crate) fn read_knowing(path: &Path, encoding: Encoding, known: Known) -> Result<Rows, Problem> {
    let not_a_table =
        || Problem::new(path, "is not a table that can be read").help("save it as JSON Lines, .csv, .tsv or .xlsx");
    let extension = text::extension(path);
    if workbook::EXTENSIONS.contains(&extension.as_str()) {
        return grid::rows(path, only_sheet(path, known)?, known);
    }
    if OTHER_SPREADSHEETS.contains(&extension.as_str()) {
        return Err(not_a_table());
    }
    let mut text = file::read(path, encoding, TABLE_LIMIT)?;
    remove_fence(&mut text);
    match (extension.as_str(), text.trim_start().chars().next()) {
        ("csv" | "tsv", _) => delimited::rows(path, &text, known),
        (_, Some('[' | '{') | None) | ("json" | "jsonl" | "ndjson", _) => json::rows(path, &text),
        // Excel's "Unicode Text".
        ("txt", _) => delimited::rows(path, &text, known),
        _ => Err(not_a_table()),
    }
}

/// The one that holds anything, or else the one with a known column.
fn only_sheet(path: &Path, known: Known) -> Result<Vec<grid::Cells>, Problem> {
    let mut sheets = workbook::read(path)?;
    sheets.retain(|sheet| !sheet.rows.is_empty());
    let has_header = |sheet: &workbook::Sheet| grid::named_header(&sheet.rows, known).is_some();
    if sheets.iter().any(has_header) {
        sheets.retain(has_header);
    }
    if sheets.len() > 1 {
        let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        return Err(Problem::new(path, format!("any of these sheets could be the table: {}", names.join(", ")))
            .help("keep one of them, and hide or move the others"));
    }
    Ok(sheets.pop().map(|sheet| sheet.rows).unwrap_or_default())
}

/// A table that is pasted from a chat has ``` lines around it. Every other line stays where it is.
fn remove_fence(text: &mut String) {
    if let Some(inside) = text.trim_end().strip_suffix("\n```").filter(|inside| inside.starts_with("```")) {
        *text = inside.trim_start_matches(|c| c != '\n').into();
    }
}
