//! CSV and its kin → rows.

use std::borrow::Cow;
use std::path::Path;

use regex::Regex;
use specprobe_types::Problem;

use super::Rows;
use super::grid::{self, Cells, HEADER_SEARCH, Known};

const DELIMITERS: [u8; 3] = *b",;\t";
const WIDE_DELIMITERS: [char; 2] = ['，', '；'];
/// Stands in for a full-width delimiter, since the csv crate splits only at a byte.
const STAND_IN: &str = "\x1f";

pub fn rows(path: &Path, text: &str, known: Known) -> Result<Rows, Problem> {
    let wide = wide_delimiter(text, known);
    let (text, delimiter) = match wide {
        Some(wide) => (Cow::from(text.replace(wide, STAND_IN)), STAND_IN.as_bytes()[0]),
        None => (Cow::from(text), best_delimiter(text, known)),
    };
    let (starts, mut rows): (Vec<_>, Vec<_>) = records(&text, delimiter).unzip();
    let well_quoted = well_quoted(delimiter);
    for (&start, (line, _)) in starts.iter().zip(&rows).skip(grid::header(&rows, known)) {
        if !well_quoted.is_match(&text[start..]) {
            return Err(Problem::new(path, "a quote opens a cell in this row, and does not close at the cell's end")
                .on_line(*line)
                .help("put double quotes around the whole cell, and write each one inside it twice"));
        }
    }
    if let Some(wide) = wide.map(String::from) {
        rows.iter_mut().flat_map(|(_, cells)| cells).for_each(|cell| *cell = cell.replace(STAND_IN, &wide));
    }
    grid::rows(path, rows, known)
}

/// The rows that hold anything, each with the offset at which it starts.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Cells)> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let located = |record: csv::StringRecord| {
        let (byte, line) = record.position().map_or((0, 1), |place| (place.byte() as usize, place.line() as u32));
        // The position is where the last record ended, before any blank lines.
        let start = text.len() - text[byte..].trim_start_matches(['\r', '\n']).len();
        (start, (line + text[byte..start].matches('\n').count() as u32, record.iter().map(String::from).collect()))
    };
    reader.into_records().flatten().map(located).filter(|(_, (_, cells)): &(_, Cells)| !grid::is_blank(cells))
}

fn opening(text: &str, delimiter: u8) -> Vec<Cells> {
    records(text, delimiter).take(HEADER_SEARCH).map(|(_, cells)| cells).collect()
}

/// The one that makes the best header.
fn best_delimiter(text: &str, known: Known) -> u8 {
    let quality = |&delimiter: &u8| {
        let opening = opening(text, delimiter);
        let width = opening.get(grid::header(&opening, known)).map_or(0, |(_, cells)| cells.len());
        (grid::named_header(&opening, known).is_some(), width)
    };
    DELIMITERS.into_iter().rev().max_by_key(quality).unwrap_or(b',')
}

/// Chinese prose is full of these, so one counts only where nothing else splits a known column off the header.
fn wide_delimiter(text: &str, known: Known) -> Option<char> {
    if DELIMITERS.iter().any(|&delimiter| grid::named_header(&opening(text, delimiter), known).is_some()) {
        return None;
    }
    let splits = |&wide: &char| text.lines().take(HEADER_SEARCH).any(|line| line.split(wide).any(known));
    WIDE_DELIMITERS.into_iter().find(splits)
}

/// Matches a row at the start of a text. The csv crate would drop a stray quote, or swallow the rows after it.
fn well_quoted(delimiter: u8) -> Regex {
    let delimiter = format!(r"\x{delimiter:02x}");
    let cell = format!(r#"(?:"(?:[^"]|"")*" *|[^"{delimiter}\r\n][^{delimiter}\r\n]*)?"#);
    Regex::new(&format!(r"^{cell}(?:{delimiter}{cell})*(?:[\r\n]|$)")).expect("the pattern is valid")
}
