//! Rows of named cells, from JSON Lines, JSON, CSV or a workbook. Text is read in batches, so memory stays small.

mod delimited;
pub(crate) mod grid;
mod json;
mod row;
#[cfg(test)]
mod tests;

use std::iter;
use std::path::Path;

use specprobe_messages::{UiText, tr};
use specprobe_types::{Problem, text};

use self::grid::{Body, Known};
pub(crate) use self::row::Batches;
pub use self::row::{Row, Rows, cell_text};
use crate::file::{BATCH_SIZE, Encoding, TABLE_LIMIT, Window};
use crate::native::keys::{self, Key};
use crate::workbook;

pub(crate) const EXTENSIONS: [&str; 7] = ["csv", "tsv", "json", "jsonl", "ndjson", "xlsx", "xlsm"];
const OTHER_SPREADSHEETS: [&str; 5] = ["xls", "xlsb", "et", "ods", "numbers"];

/// What a reader expects of a table.
#[derive(Clone, Copy)]
pub(crate) struct Expected<'a> {
    /// The columns that distinguish the header from a title.
    pub known: Known<'a>,
    /// The columns that may not be repeated.
    pub single: &'a [Key],
}

/// Reads a table in batches of rows.
///
/// An `Err` instead of a batch applies to the whole file. It is the last item, and invalidates the earlier batches.
pub(crate) fn batches(path: &Path, encoding: Encoding, expected: Expected) -> Result<Batches, Problem> {
    open(path, encoding, expected, BATCH_SIZE)
}

/// Reads a whole table. `columns` are those that distinguish its header from a title.
pub fn read(path: &Path, encoding: Encoding, columns: &[Key]) -> Result<Rows, Problem> {
    joined(with_columns(path, encoding, columns)?)
}

/// Reads a table in batches, as [`read`] does whole.
pub(crate) fn with_columns(path: &Path, encoding: Encoding, columns: &[Key]) -> Result<Batches, Problem> {
    let known = &|name: &str| keys::recognise(name, columns).is_some();
    batches(path, encoding, Expected { known, single: columns })
}

pub(crate) fn joined(batches: impl Iterator<Item = Result<Rows, Problem>>) -> Result<Rows, Problem> {
    Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn open(path: &Path, encoding: Encoding, expected: Expected, batch_size: usize) -> Result<Batches, Problem> {
    let Expected { known, single } = expected;
    let not_a_table = || Problem::new(path, tr!(table_unknown_kind)).help(tr!(table_unknown_kind_help));
    let extension = text::extension(path);
    match extension.as_str() {
        kind if workbook::EXTENSIONS.contains(&kind) => {
            let mut rows = only_sheet(path, known)?;
            let mut body = Body::below_header(path, &mut rows, known, single)?;
            return Ok(Box::new(iter::once(Ok(body.rows(rows, true)))));
        }
        kind if OTHER_SPREADSHEETS.contains(&kind) => return Err(not_a_table()),
        "parquet" | "pq" => return Err(Problem::new(path, tr!(table_is_parquet)).help(tr!(table_is_parquet_help))),
        "gz" | "zip" | "zst" | "bz2" | "xz" => {
            return Err(Problem::new(path, tr!(table_is_compressed)).help(tr!(table_is_compressed_help)));
        }
        _ => {}
    }
    let mut window = Window::open(path, encoding, TABLE_LIMIT, batch_size)?;
    remove_fence(&mut window)?;
    window.extend_until(|text| !text.trim_start().is_empty())?;
    match (extension.as_str(), window.text.trim_start().chars().next()) {
        ("csv" | "tsv", _) => delimited::batches(window, known, single),
        (_, Some('[' | '{') | None) | ("json" | "jsonl" | "ndjson", _) => json::batches(window),
        // Excel's "Unicode Text".
        ("txt", _) => delimited::batches(window, known, single),
        _ => Err(not_a_table()),
    }
}

/// Picks the only non-empty sheet, or else the only one with a known column.
fn only_sheet(path: &Path, known: Known) -> Result<Vec<grid::Cells>, Problem> {
    let mut sheets = workbook::read(path)?;
    sheets.retain(|sheet| !sheet.rows.is_empty());
    let has_header = |sheet: &workbook::Sheet| grid::named_header(&sheet.rows, known).is_some();
    if sheets.iter().any(has_header) {
        sheets.retain(has_header);
    }
    if sheets.len() > 1 {
        let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
        return Err(Problem::new(path, tr!(table_several_sheets, sheets = UiText::names(&names)))
            .help(tr!(table_several_sheets_help)));
    }
    Ok(sheets.pop().map(|sheet| sheet.rows).unwrap_or_default())
}

/// Removes the code fence around a table that was pasted from a chat. Line numbers are preserved.
///
/// Only the end of a table shows whether it is fenced, so one that starts with a fence is read whole.
fn remove_fence(window: &mut Window) -> Result<(), Problem> {
    const FENCE: &str = "```";
    window.extend_until(|text| text.len() >= FENCE.len() && !text.starts_with(FENCE))?;
    if window.text.starts_with(FENCE)
        && let Some(inside) = window.text.trim_end().strip_suffix("\n```")
    {
        window.text = inside.trim_start_matches(|c| c != '\n').into();
    }
    Ok(())
}
