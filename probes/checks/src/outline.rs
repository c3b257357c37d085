//! The headings, tables and code blocks of a text.

use std::ops::Range;
use std::sync::OnceLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::name::Name;
use super::prose::{self, LineKind};
use super::unit::pattern;

/// Informal headings rank below Markdown's six levels, in this order: a line such as `一、概述`, a bold line, a caption
/// such as `Summary:`, and any short line.
const ORDINAL_LEVEL: u8 = 7;
const BOLD_LEVEL: u8 = 8;
pub(super) const CAPTION_LEVEL: u8 = 9;
pub(super) const LABEL_LEVEL: u8 = 10;
const LONGEST_LABEL: usize = 80;

#[derive(Default)]
pub(super) struct Outline {
    pub sections: Vec<Section>,
    pub tables: Vec<Table>,
    pub code: Vec<Code>,
}

pub(super) struct Section {
    pub level: u8,
    pub name: Name,
    pub start: usize,
    pub heading: Range<usize>,
    /// The text after the heading, including subsections.
    pub body: Range<usize>,
}

#[derive(Default)]
pub(super) struct Table {
    pub range: Range<usize>,
    pub is_markdown: bool,
    pub header: Vec<Cell>,
    pub names: Vec<Name>,
    pub rows: Vec<Row>,
    /// The last row, if it is labelled as a total. It is not included in `rows`.
    pub total: Option<Row>,
}

#[derive(Default)]
pub(super) struct Row {
    pub range: Range<usize>,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub(super) struct Cell {
    pub range: Range<usize>,
    pub text: String,
}

pub(super) struct Code {
    pub range: Range<usize>,
    pub content: Range<usize>,
    pub language: String,
    pub json: OnceLock<Result<Value, serde_json::Error>>,
}

impl Outline {
    pub fn new(text: &str) -> Self {
        let mut outline = Self::default();
        let start = match fenced(text) {
            Some(("markdown" | "md", inside)) => prose::range_in(text, inside).unwrap_or_default(),
            _ => 0..text.len(),
        };
        let mut from = start.start;
        for to in crowded_tables(text, start.clone()).into_iter().chain([start.end]) {
            outline.read_markdown(text, std::mem::replace(&mut from, to)..to);
        }
        outline.read_plain_headings(text, start);
        outline.close_sections(text);
        if outline.tables.is_empty() {
            let blocks = outline.code.iter().filter(|code| matches!(code.language.as_str(), "" | "csv" | "tsv"));
            let places =
                blocks.map(|code| code.content.clone()).chain(outline.code.is_empty().then_some(0..text.len()));
            outline.tables = places.filter_map(|place| Table::from_csv(text, place)).collect();
        }
        outline
    }

    fn read_markdown(&mut self, text: &str, within: Range<usize>) {
        let (mut rows, mut in_cell, mut in_code) = (Vec::<Row>::new(), false, false);
        for (event, range) in Parser::new_ext(&text[within.clone()], Options::ENABLE_TABLES).into_offset_iter() {
            let range = range.start + within.start..range.end + within.start;
            let cell = rows.last_mut().and_then(|row| row.cells.last_mut()).filter(|_| in_cell);
            match (event, cell) {
                (Event::Start(Tag::Heading { level, .. }), _) => {
                    // Treat several lines above `---` as a paragraph and a rule, although Markdown makes them a
                    // heading.
                    let mut lines = text[range.clone()].lines();
                    let title = lines.next().unwrap_or_default().trim_matches(['#', ' ', '\t']);
                    if lines.count() == 0
                        || title.len() <= LONGEST_LABEL
                            && !title.ends_with(['.', '。'])
                            && text[range.clone()].lines().count() == 2
                    {
                        self.sections.push(Section::new(text, level as u8, range.start, title, range.end));
                    }
                }
                (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), _) => {
                    let (content, language) = (range.end..range.end, language.trim().to_lowercase());
                    self.code.push(Code { range, content, language, json: OnceLock::new() });
                    in_code = true;
                }
                (Event::End(TagEnd::CodeBlock), _) => in_code = false,
                (Event::Start(Tag::TableHead | Tag::TableRow), _) => rows.push(Row { range, cells: Vec::new() }),
                (Event::Start(Tag::TableCell), _) => {
                    rows.last_mut()
                        .into_iter()
                        .for_each(|row| row.cells.push(Cell { range: range.clone(), text: String::new() }));
                    in_cell = true;
                }
                (Event::End(TagEnd::TableCell), _) => in_cell = false,
                (Event::End(TagEnd::Table), _) => {
                    // A line of prose directly after a table is not one of its rows.
                    rows.retain(|row| text[row.range.clone()].contains('|'));
                    self.tables.push(Table::new(range, true, std::mem::take(&mut rows)));
                }
                (Event::Text(part) | Event::Code(part), Some(cell)) => cell.text += &part,
                (Event::InlineHtml(_), Some(cell)) => cell.text.push(' '),
                (Event::Text(_), None) if in_code => {
                    self.code
                        .last_mut()
                        .into_iter()
                        .for_each(|code| code.content = code.content.start.min(range.start)..range.end);
                }
                _ => {}
            }
        }
    }

    /// Finds informal headings, since models often mark a section without Markdown's `#`.
    fn read_plain_headings(&mut self, text: &str, within: Range<usize>) {
        let marked = self.sections.len();
        for line in prose::lines(&text[within]).filter(|line| matches!(line.kind, LineKind::Plain | LineKind::Numbered))
        {
            let Some(range) = prose::range_in(text, line.whole) else { continue };
            if self.sections[..marked].binary_search_by_key(&range.start, |section| section.start).is_err()
                && let Some((level, title, rest)) = plain_heading(line.content, line.kind, has_body(&text[range.end..]))
            {
                self.sections.push(Section::new(text, level, range.start, title, range.end - rest.len()));
            }
        }
        self.sections.sort_by_key(|section| section.start);
    }

    fn close_sections(&mut self, text: &str) {
        let mut open = Vec::<usize>::new();
        for index in 0..self.sections.len() {
            let (level, start) = (self.sections[index].level, self.sections[index].start);
            while let Some(earlier) = open.pop_if(|earlier| self.sections[*earlier].level >= level) {
                self.sections[earlier].body.end = start.max(self.sections[earlier].body.start);
            }
            open.push(index);
        }
        // A label such as `Subject: Hello` covers only the rest of its line.
        for section in self.sections.iter_mut().filter(|section| section.level == LABEL_LEVEL) {
            let line = text[section.body.clone()].lines().next().unwrap_or_default();
            if !line.trim().is_empty() {
                section.body.end = section.body.start + line.len();
            }
        }
    }
}

/// Returns the offsets of tables that start directly under a line of text. Markdown would treat them as a continuation
/// of that text.
fn crowded_tables(text: &str, within: Range<usize>) -> Vec<usize> {
    let text_within = &text[within];
    let lines: Vec<_> = if text_within.contains('|') { prose::lines(text_within).collect() } else { Vec::new() };
    let start = |lines: &[prose::Line]| {
        let [above, header, rule] = lines else { return None };
        let is_crowded = matches!(above.kind, LineKind::Plain | LineKind::Numbered | LineKind::Bullet)
            && matches!(header.kind, LineKind::Row | LineKind::Plain)
            && header.indent < 4;
        let is_rule = rule.kind == LineKind::Gap && rule.whole.contains('|') && rule.whole.contains('-');
        prose::range_in(text, header.whole).filter(|_| is_crowded && is_rule && !header.whole.starts_with('>'))
    };
    lines.windows(3).filter_map(start).map(|header| header.start).collect()
}

/// Returns whether body text follows a line. This distinguishes a numbered heading from a numbered list item.
fn has_body(rest: &str) -> bool {
    prose::lines(rest)
        .find(|line| line.kind != LineKind::Gap)
        .is_some_and(|line| !matches!(line.kind, LineKind::Numbered | LineKind::Heading))
}

/// Parses an informal heading into its level, its title and the rest of its line.
fn plain_heading(line: &str, kind: LineKind, has_body: bool) -> Option<(u8, &str, &str)> {
    let is_short = |title: &str| {
        title.len() <= LONGEST_LABEL && !title.contains(['。', '，', '"', '{']) && !title.ends_with(['.', '!', ','])
    };
    let nothing = &line[line.len()..];
    let title = line.trim_matches(['*', '_', ':', '：', '【', '】']);
    let ordinal = pattern!(
        r"^(?:[一二三四五六七八九十]+、|第[一二三四五六七八九十0-9]+(?:部分|章|节)[：:、 ]|(?:Section|Part|Chapter) [0-9]+[:.] )"
    );
    if ordinal.find(title).is_some_and(|number| !title[number.end()..].contains([':', '：'])) && is_short(title) {
        return Some((ORDINAL_LEVEL, title, nothing));
    }
    if let Some((title, rest)) =
        line.split_once([':', '：']).filter(|(title, rest)| is_short(title) && !rest.starts_with("//"))
    {
        let rest = rest.trim_start_matches(['*', ' ']);
        let is_all_bold = line.starts_with("**") && line.ends_with("**") && line.matches("**").count() == 2;
        if !rest.is_empty() && !is_all_bold {
            return Some((LABEL_LEVEL, title.trim_matches('*'), rest));
        }
    }
    let level = if line.starts_with(['*', '【'])
        && line.trim_end_matches([':', '：']).ends_with(['*', '】'])
        && !title.contains('*')
    {
        BOLD_LEVEL
    } else if kind == LineKind::Plain
        && line.ends_with([':', '：'])
        && prose::word_count(title) <= if title.is_ascii() { 3 } else { 6 }
    {
        CAPTION_LEVEL
    } else if (kind == LineKind::Plain || has_body) && prose::word_count(title) <= 8 && !title.contains(',')
        || line.ends_with([':', '：'])
    {
        LABEL_LEVEL
    } else {
        return None;
    };
    is_short(title).then_some((level, title, nothing))
}

impl Section {
    pub fn is_bold(&self) -> bool {
        self.level == BOLD_LEVEL
    }

    fn new(text: &str, level: u8, start: usize, title: &str, body_start: usize) -> Self {
        let heading = prose::range_in(text, title).unwrap_or(start..start);
        Self { level, name: Name::new(title), start, heading, body: body_start..text.len() }
    }
}

/// Returns the language and contents of a text that is a single fenced block.
pub(super) fn fenced(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim().strip_prefix("```")?.strip_suffix("```")?.trim_matches('`');
    let (language, inside) =
        inside.split_at(inside.len() - inside.trim_start_matches(|c: char| c.is_ascii_alphabetic()).len());
    Some((language, inside))
}

impl Table {
    fn new(range: Range<usize>, is_markdown: bool, mut rows: Vec<Row>) -> Self {
        let header = if rows.is_empty() { Vec::new() } else { rows.remove(0).cells };
        let is_total = |row: &mut Row| {
            let label = row.cells.iter().find(|cell| !cell.text.trim().is_empty());
            label.is_some_and(|cell| {
                Name::new(&cell.text).is(&["total", "grand total", "sum", "合计", "总计", "总额", "共计"])
            })
        };
        let names = header.iter().map(|cell| Name::new(&cell.text)).collect();
        Self { range, is_markdown, names, header, total: rows.pop_if(is_total), rows }
    }

    /// Parses delimited text. Returns `None` unless the first row looks like a header and most rows have its width.
    fn from_csv(text: &str, within: Range<usize>) -> Option<Self> {
        let data = &text[within.clone()];
        let first = data.trim_start().lines().next()?;
        let delimiter =
            [b';', b'\t', b','].into_iter().max_by_key(|&mark| first.bytes().filter(|&byte| byte == mark).count())?;
        if !first.contains(char::from(delimiter))
            || first.starts_with(['{', '[', '#'])
            || first.trim_end().ends_with(['.', '!', ':', ',', '。'])
        {
            return None;
        }
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(data.as_bytes());
        let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
        while reader.read_record(&mut record).ok()? {
            let (start, end) = (record.position()?.byte() as usize, reader.position().byte() as usize);
            let mut rest = data.get(start..end)?;
            let mut cell = |value: &str| {
                // Limit the search, since a value with escaped quotes never appears verbatim.
                let at =
                    rest[..rest.floor_char_boundary(2 * value.len() + 1024)].find(value).filter(|_| !value.is_empty());
                let found = at.map_or(&rest[..0], |at| &rest[at..at + value.len()]);
                rest = &rest[at.map_or(0, |at| at + value.len())..];
                Cell { range: prose::range_in(text, found).unwrap_or_default(), text: value.trim().into() }
            };
            let cells = record.iter().take(WIDEST_TABLE).map(&mut cell).collect();
            rows.push(Row { range: within.start + start..within.start + end, cells });
        }
        let width = rows.first()?.cells.len();
        let regular = rows.iter().filter(|row| row.cells.len() == width).count();
        let least = if first.contains(", ") { 3 } else { 1 };
        let has_header =
            rows[0].cells.iter().all(|cell| cell.text.len() <= LONGEST_LABEL && cell.text.split(' ').count() <= 5);
        (has_header && regular >= least && regular * 2 > rows.len()).then(|| Self::new(within, false, rows))
    }
}

/// The maximum number of columns, which is the same as in a spreadsheet.
const WIDEST_TABLE: usize = 16_384;
