//! A lazily parsed output, and the pieces of it that checks select.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use serde_json::Value;
use specprobe_types::text::Language;
use specprobe_types::{Sample, without_reasoning};

use super::Unit;
use super::exchange::{Exchange, Origin};
use super::finding::{Finding, Found};
use super::fold::{Folded, Needle};
use super::outline::{Code, LABEL_LEVEL, Outline, Row, Section, Table};
use super::prose::{self, range_in};

/// An output, parsed once for all of its checks.
pub struct Document<'a> {
    pub sample: &'a Sample,
    whole: Source<'a>,
}

pub(super) struct Source<'a> {
    pub name: Cow<'a, str>,
    pub text: Cow<'a, str>,
    pub files: Vec<Source<'a>>,
    pub origin: Origin,
    /// Set only for the whole output.
    pub sample: Option<&'a Sample>,
    pub exchange: OnceLock<Box<Exchange>>,
    folded: OnceLock<Folded>,
    outline: OnceLock<Outline>,
    json: OnceLock<Result<Value, serde_json::Error>>,
}

/// The byte ranges of the parts of a text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// Each section, including its heading and subsections.
    pub sections: Vec<Range<usize>>,
    /// The data rows of Markdown and CSV tables.
    pub rows: Vec<Range<usize>>,
    /// The non-empty cells of those rows.
    pub cells: Vec<Range<usize>>,
    /// List items, each with its marker.
    pub items: Vec<Range<usize>>,
}

impl Layout {
    pub fn of(text: &str) -> Self {
        let outline = Outline::new(text);
        let sections = outline.sections.iter().filter(|section| section.level < LABEL_LEVEL);
        let rows = || outline.tables.iter().flat_map(|table| &table.rows);
        let cells = rows().flat_map(|row| &row.cells).filter(|cell| !cell.text.is_empty() && !cell.range.is_empty());
        let item =
            |(first, own): (prose::Line, &str)| Some(range_in(text, first.whole)?.start..range_in(text, own)?.end);
        Self {
            sections: sections.map(|section| section.start..section.body.end).collect(),
            rows: rows().map(|row| row.range.clone()).collect(),
            cells: cells.map(|cell| cell.range.clone()).collect(),
            items: prose::items(text).into_iter().filter_map(item).collect(),
        }
    }
}

impl<'a> Document<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        let reply = without_reasoning(sample.answer());
        let file = |file: &'a specprobe_types::OutputFile| {
            Source::new(file.name.as_str().into(), without_reasoning(file.text.as_deref().unwrap_or_default()).into())
        };
        let files: Vec<_> = sample.files.iter().map(file).collect();
        let texts = std::iter::once(reply).chain(files.iter().map(|file| &*file.text)).filter(|text| !text.is_empty());
        let text = if files.is_empty() { reply.into() } else { texts.collect::<Vec<_>>().join("\n\n").into() };
        Self { sample, whole: Source { files, sample: Some(sample), ..Source::new("".into(), text) } }
    }

    /// Counts a unit in the whole output, using the same rules as a check.
    pub fn count(&self, unit: &Unit) -> Option<usize> {
        Some(unit.count(self.root(), Language::English).ok()?.0)
    }

    /// Counts a unit in each paragraph, item or other `part`, using the same rules as a check.
    pub fn count_in_each(&self, unit: &Unit, part: &Unit) -> Option<Vec<usize>> {
        let pieces = part.pieces(self.root(), Language::English).ok()?;
        pieces.into_iter().map(|piece| Some(unit.count(piece, Language::English).ok()?.0)).collect()
    }

    pub(super) fn root(&self) -> Piece<'_> {
        self.whole.piece()
    }
}

impl<'a> Source<'a> {
    fn new(name: Cow<'a, str>, text: Cow<'a, str>) -> Self {
        let (files, sample, exchange, folded, outline, json) = Default::default();
        Self { name, text, files, origin: Origin::Output, sample, exchange, folded, outline, json }
    }

    /// Creates a source for text other than the output, such as a tool call or a retrieved passage.
    pub fn aside(origin: Origin, name: &str, text: &str) -> Self {
        Self { origin, ..Self::new(name.to_owned().into(), text.to_owned().into()) }
    }

    pub fn piece(&self) -> Piece<'_> {
        Piece { source: self, text: &self.text, shape: Shape::Text, label: &self.name, position: 0 }
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.text))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'d> {
    pub source: &'d Source<'d>,
    /// Empty if the piece is a JSON value other than a string.
    pub text: &'d str,
    pub shape: Shape<'d>,
    /// The piece's heading, key or file name, or an empty string.
    pub label: &'d str,
    /// The piece's position, for ordering it among pieces of the same kind.
    pub position: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Shape<'d> {
    Text,
    Table(&'d Table),
    Row(&'d Table, &'d Row),
    /// A column, whose text is its header.
    Column(&'d Table, usize),
    /// A cell, given by its row and column index. The row may be too short to have that cell.
    Cell(&'d Table, &'d Row, usize),
    Json(&'d Value),
}

/// Returns the items that start inside `range`. `items` must be sorted by start.
fn starting_in<T>(items: &[T], range: Option<Range<usize>>, start: impl Fn(&T) -> usize) -> &[T] {
    let range = range.unwrap_or_default();
    &items
        [items.partition_point(|item| start(item) < range.start)..items.partition_point(|item| start(item) < range.end)]
}

impl<'d> Piece<'d> {
    pub fn slice(self, text: &'d str) -> Self {
        let position = range_in(&self.source.text, text).map_or(0, |range| range.start);
        Self { text, shape: Shape::Text, label: "", position, ..self }
    }

    pub fn at(self, range: &Range<usize>) -> Self {
        self.slice(&self.source.text[range.clone()])
    }

    pub fn section(self, section: &Section) -> Self {
        Self { label: self.at(&section.heading).text, position: section.start, ..self.at(&section.body) }
    }

    pub fn value(self, value: &'d Value, position: usize) -> Self {
        Self { text: value.as_str().unwrap_or_default(), shape: Shape::Json(value), label: "", position, ..self }
    }

    pub fn row(self, table: &'d Table, row: &'d Row) -> Self {
        let label = row.cells.first().map_or("", |cell| &cell.text);
        Self { shape: Shape::Row(table, row), label, ..self.at(&row.range) }
    }

    pub fn cell(self, table: &'d Table, row: &'d Row, column: usize) -> Self {
        let text = row.cells.get(column).map_or("", |cell| cell.text.trim());
        Self { text, shape: Shape::Cell(table, row, column), position: column, ..self.row(table, row) }
    }

    /// Returns the piece's text, serializing it if it is a JSON value other than a string.
    pub fn readable(&self) -> Cow<'d, str> {
        match self.shape {
            Shape::Json(value) if !value.is_string() => value.to_string().into(),
            _ => self.text.into(),
        }
    }

    /// Returns the piece's text with its markup, so that a link in a cell includes its target.
    pub fn marked_up(&self) -> Cow<'d, str> {
        match self.shape {
            Shape::Cell(table, row, column) if table.is_markdown => {
                row.cells.get(column).map_or("", |cell| self.at(&cell.range).text.trim()).into()
            }
            _ => self.readable(),
        }
    }

    /// Returns the passage of the output to quote for this piece.
    pub fn passage(&self) -> &'d str {
        match self.shape {
            Shape::Cell(_, row, _) => self.at(&row.range).text,
            _ => self.range().map_or("", |_| self.text),
        }
    }

    fn range(&self) -> Option<Range<usize>> {
        range_in(&self.source.text, self.text)
    }

    pub fn is_whole(&self) -> bool {
        std::ptr::eq(self.text, &*self.source.text) && matches!(self.shape, Shape::Text)
    }

    pub fn files(&self) -> impl Iterator<Item = Piece<'d>> + use<'d> {
        let files = if self.is_whole() { self.source.files.as_slice() } else { &[] };
        files.iter().map(Source::piece)
    }

    /// Calls `use_folded` with this piece's text and its folded form.
    pub fn with_folded<T>(&self, use_folded: impl FnOnce(&str, &Folded) -> T) -> T {
        if self.is_whole() {
            return use_folded(self.text, self.source.folded.get_or_init(|| Folded::new(self.text)));
        }
        let text = self.marked_up();
        use_folded(&text, &Folded::new(&text))
    }

    /// Counts the occurrences of `needle`, up to `limit`. Also returns the offset and original text of the first.
    pub fn search(&self, needle: &Needle, whole_words: bool, limit: usize) -> (usize, Option<(usize, String)>) {
        if needle.is_markup {
            let text = self.marked_up();
            return (
                needle.find_in(&text, false).take(limit).count(),
                text.find(&needle.text).map(|at| (at, needle.text.clone())),
            );
        }
        self.with_folded(|text, folded| {
            let mut found = needle.find_in(&folded.text, whole_words).take(limit);
            let first = found.next().map(|range| folded.passage(text, range));
            let first =
                first.map(|passage| (range_in(text, passage).map_or(0, |range| range.start), passage.to_owned()));
            (usize::from(first.is_some()) + found.count(), first)
        })
    }

    /// Returns every heading and label in the piece, at any depth.
    pub fn headings(&self) -> &'d [Section] {
        starting_in(&self.source.outline().sections, self.range(), |section| section.start)
    }

    pub fn code(&self) -> &'d [Code] {
        starting_in(&self.source.outline().code, self.range(), |code| code.range.start)
    }

    pub fn tables(self) -> Vec<(Self, &'d Table)> {
        match self.shape {
            Shape::Table(table) => vec![(self, table)],
            Shape::Text if self.files().next().is_some() => self.files().flat_map(Self::tables).collect(),
            Shape::Text => {
                let tables = starting_in(&self.source.outline().tables, self.range(), |table| table.range.start);
                tables
                    .iter()
                    .map(|table| (Self { shape: Shape::Table(table), ..self.at(&table.range) }, table))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// Returns the piece's JSON. This may be the whole piece, a fenced block, the text between its outermost brackets,
    /// or one of its files.
    pub fn json(&self, language: Language) -> Found<&'d Value> {
        if let Shape::Json(value) = self.shape {
            return Ok(value);
        }
        if let Some(value) = self.files().find_map(|file| file.json(language).ok()) {
            return Ok(value);
        }
        let (source, text) = (self.source, self.text.trim());
        let bare = |text: &str| source.json.get_or_init(|| serde_json::from_str(text));
        let parsed = if self.is_whole() && text.starts_with(['{', '[']) && text.ends_with(['}', ']']) {
            Some(bare(text))
        } else {
            let holds_json = |code: &&Code| {
                code.language.starts_with("json")
                    || code.language.is_empty() && self.at(&code.content).text.trim_start().starts_with(['{', '['])
            };
            let block = self.code().iter().find(holds_json);
            let block = block.map(|code| code.json.get_or_init(|| serde_json::from_str(self.at(&code.content).text)));
            block.or_else(|| bracketed(text).filter(|_| self.is_whole()).map(bare))
        };
        match parsed {
            Some(Ok(value)) => Ok(value),
            Some(Err(error)) if error.to_string().starts_with("recursion limit") => Err(Finding::unknown(say!(
                language,
                "the JSON is nested deeper than 128 levels",
                "JSON 嵌套超过 128 层"
            ))),
            Some(Err(error)) => {
                Err(Finding::missing(say!(language, "not valid JSON: {error}", "不是有效的 JSON：{error}")))
            }
            None => Err(Finding::missing(say!(language, "no JSON found", "没有找到 JSON"))),
        }
    }
}

/// Returns the text from the first bracket that could open JSON to the last that could close it.
fn bracketed(text: &str) -> Option<&str> {
    let opens = |&(at, _): &(usize, &str)| text[at + 1..].trim_start().starts_with(['"', '{']);
    let (start, bracket) = text.match_indices(['{', '[']).find(opens)?;
    let end =
        text.rfind(if bracket == "{" { '}' } else { ']' }).filter(|&end| end > start).map_or(text.len(), |end| end + 1);
    Some(&text[start..end])
}
