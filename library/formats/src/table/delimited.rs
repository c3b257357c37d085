//! Reads rows from CSV and other delimited text.

use std::borrow::Cow;
use std::iter;

use regex::Regex;
use specprobe_messages::tr;
use specprobe_types::Problem;

use super::grid::{self, Body, Cells, HEADER_SEARCH, Known};
use super::row::Batches;
use crate::file::Window;
use crate::native::keys::Key;

const DELIMITERS: [u8; 3] = *b",;\t";
const WIDE_DELIMITERS: [char; 2] = ['，', '；'];
/// Replaces a full-width delimiter, since the csv crate splits only on a single byte. It is also the delimiter of a
/// table that has none.
const STAND_IN: &str = "\x1f";

pub fn batches(mut window: Window, known: Known, single: &[Key]) -> Result<Batches, Problem> {
    window.extend_until(|text| {
        text.lines().nth(HEADER_SEARCH).is_some() && DELIMITERS.iter().all(|&delimiter| holds_opening(text, delimiter))
    })?;
    let wide = wide_delimiter(&window.text, known);
    let delimiter = best_delimiter(&window.text, known).filter(|_| wide.is_none()).unwrap_or(STAND_IN.as_bytes()[0]);
    let dialect = Dialect { delimiter, wide, well_quoted: well_quoted(delimiter) };
    window.extend_until(|text| holds_opening(&dialect.with_stand_ins(text), delimiter))?;
    // A title is free text, so its quotes are not checked.
    let titles = grid::header(&opening(&dialect.with_stand_ins(&window.text), delimiter), known);
    let mut rows = dialect.take_rows(&mut window, titles)?;
    let mut body = Body::below_header(&window.path, &mut rows, known, single)?;
    let first = body.rows(rows, window.is_at_end());
    window.extend()?;
    let rest = window.batches(move |window| Ok(body.rows(dialect.take_rows(window, 0)?, window.is_at_end())));
    Ok(Box::new(iter::once(Ok(first)).chain(rest)))
}

/// How one file separates its cells.
struct Dialect {
    delimiter: u8,
    /// The full-width delimiter that `delimiter` stands in for.
    wide: Option<char>,
    well_quoted: Regex,
}

impl Dialect {
    fn with_stand_ins<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.wide.map_or(text.into(), |wide| text.replace(wide, STAND_IN).into())
    }

    /// Takes the complete rows in the window. Quoting is not checked in the first `titles` rows.
    fn take_rows(&self, window: &mut Window, titles: usize) -> Result<Vec<Cells>, Problem> {
        if let Cow::Owned(text) = self.with_stand_ins(&window.text) {
            window.text = text;
        }
        let mut records: Vec<_> = records(&window.text, self.delimiter, window.line).collect();
        // Leave the last record, which may be incomplete. Also leave the line break before it, since the csv crate
        // drops a byte order mark at the start of its input.
        let taken = match window.is_at_end() {
            true => window.text.len(),
            false => records.pop().map_or(0, |(start, _)| start.saturating_sub(1)),
        };
        records.retain(|(_, (_, cells))| !grid::is_blank(cells));
        let is_misquoted = |(start, _): &&(usize, Cells)| !self.well_quoted.is_match(&window.text[*start..]);
        if let Some((_, (line, _))) = records.iter().skip(titles).find(is_misquoted) {
            let problem = Problem::new(&window.path, tr!(table_unclosed_quote));
            return Err(problem.on_line(*line).help(tr!(table_unclosed_quote_help)));
        }
        window.consume(taken);
        let mut rows: Vec<_> = records.into_iter().map(|(_, cells)| cells).collect();
        if let Some(wide) = self.wide.map(String::from) {
            rows.iter_mut().flat_map(|(_, cells)| cells).for_each(|cell| *cell = cell.replace(STAND_IN, &wide));
        }
        Ok(rows)
    }
}

/// Splits a text into records, each with the offset at which it starts.
fn records(text: &str, delimiter: u8, first_line: u32) -> impl Iterator<Item = (usize, Cells)> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let located = move |record: csv::StringRecord| {
        let (byte, line) = record.position().map_or((0, 1), |place| (place.byte() as usize, place.line() as u32));
        // The reported position is where the previous record ended, before any blank lines.
        let start = text.len() - text[byte..].trim_start_matches(['\r', '\n']).len();
        let line = first_line + line - 1 + text[byte..start].matches('\n').count() as u32;
        (start, (line, record.iter().map(String::from).collect()))
    };
    reader.into_records().flatten().map(located)
}

fn filled_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Cells> {
    records(text, delimiter, 1).map(|(_, row)| row).filter(|(_, cells)| !grid::is_blank(cells))
}

/// Returns the leading rows that are searched for the header.
fn opening(text: &str, delimiter: u8) -> Vec<Cells> {
    filled_rows(text, delimiter).take(HEADER_SEARCH).collect()
}

/// Returns whether `text`, the start of a file, includes all of the file's [`opening`].
fn holds_opening(text: &str, delimiter: u8) -> bool {
    filled_rows(text, delimiter).nth(HEADER_SEARCH).is_some()
}

/// Picks the delimiter that makes the best header. If none does, the table has one column, whatever its rows hold.
fn best_delimiter(text: &str, known: Known) -> Option<u8> {
    let quality = |delimiter: u8| {
        let opening = opening(text, delimiter);
        let is_named = grid::named_header(&opening, known).is_some();
        let (titles, rows) = opening.split_at(grid::header(&opening, known));
        let width = rows.first()?.1.len();
        (width > 1 && (is_named || is_below_title(titles, rows))).then_some(((is_named, width), delimiter))
    };
    DELIMITERS.into_iter().rev().filter_map(quality).max_by_key(|&(quality, _)| quality).map(|(_, delimiter)| delimiter)
}

/// Returns whether the first of `rows` is a header below `titles`, rather than a sentence in a one-column table.
fn is_below_title(titles: &[Cells], rows: &[Cells]) -> bool {
    let [(_, header), body @ ..] = rows else { return false };
    let is_name = |cell: &String| !cell.starts_with(' ') && !cell.ends_with(['.', '?', '!', '。', '？', '！']);
    let as_wide = body.iter().filter(|(_, cells)| cells.len() == header.len()).count();
    // A spreadsheet pads a title to the width of the table.
    titles.iter().all(|(_, cells)| cells.len() > 1) || (header.iter().all(is_name) && 2 * as_wide > body.len())
}

/// Detects a full-width delimiter. Chinese prose is full of them, so one is used only if no ASCII delimiter gives a
/// header with a known column.
fn wide_delimiter(text: &str, known: Known) -> Option<char> {
    if DELIMITERS.iter().any(|&delimiter| grid::named_header(&opening(text, delimiter), known).is_some()) {
        return None;
    }
    let splits = |&wide: &char| text.lines().take(HEADER_SEARCH).any(|line| line.split(wide).any(known));
    WIDE_DELIMITERS.into_iter().find(splits)
}

/// Builds a pattern for a correctly quoted row at the start of a text. The csv crate would silently drop a stray quote,
/// or swallow the rows after it.
fn well_quoted(delimiter: u8) -> Regex {
    let delimiter = format!(r"\x{delimiter:02x}");
    let cell = format!(r#"(?:"(?:[^"]|"")*" *|[^"{delimiter}\r\n][^{delimiter}\r\n]*)?"#);
    Regex::new(&format!(r"^{cell}(?:{delimiter}{cell})*(?:[\r\n]|$)")).expect("the pattern is valid")
}
