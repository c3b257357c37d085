//! Parses Markdown into a flat list of blocks with line numbers. The only markup kept in text is backticks and `**`.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use specprobe_types::text::is_han;

use super::topics::{self, Topic};
use super::typed;
use super::wording::{self, StepKeyword};
use crate::import::newlines::unix_lines;

/// The width in columns below which a line is assumed not to have been wrapped.
const SHORT_LINE: usize = 60;

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub text: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    /// A list item, with its nesting depth.
    Item(usize),
    Code,
    Header(Vec<String>),
    Row(Vec<String>),
    Rule,
}

/// Returns the YAML between the opening `---` lines, and the offset at which the Markdown starts.
pub fn front_matter(text: &str) -> (&str, usize) {
    let Some(first) = text.split_inclusive('\n').next().filter(|line| line.trim_end() == "---") else { return ("", 0) };
    let mut end = first.len();
    for line in text[end..].split_inclusive('\n') {
        if line.trim_end() == "---" {
            let matter = &text[first.len()..end];
            let opens_with_key = matter.lines().next().is_some_and(|line| line.contains(':') && !line.starts_with('*'));
            return if opens_with_key { (matter, end + line.len()) } else { ("", 0) };
        }
        end += line.len();
    }
    ("", 0)
}

pub fn parse(text: &str) -> Vec<Block> {
    let text = unix_lines(text);
    let (before, source) = text.split_at(front_matter(&text).1);
    let source = &typed::to_markdown(source);
    let line = before.matches('\n').count() as u32 + 1;
    let mut reader =
        Reader { source, blocks: Vec::new(), items: Vec::new(), open: None, counted: (0, line), in_criteria: false };
    for (event, range) in Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter() {
        reader.read(event, range);
    }
    for block in &mut reader.blocks {
        block.text.truncate(block.text.trim_end().len());
    }
    reader.blocks
}

struct Reader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    /// The list items that enclose the current event.
    items: Vec<usize>,
    /// The block that text is being appended to.
    open: Option<usize>,
    /// The offset up to which lines have been counted, and its line number.
    counted: (usize, u32),
    /// Whether the latest heading or label introduces acceptance criteria.
    in_criteria: bool,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, range: Range<usize>) {
        let in_item = !self.items.is_empty();
        match event {
            Event::Start(Tag::Item) => {
                self.start(BlockKind::Item(self.items.len()), range.start);
                self.items.extend(self.open);
            }
            Event::End(TagEnd::Item) => {
                self.items.pop();
                self.open = self.items.last().copied();
            }
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::TableHead | Tag::TableRow)
                if in_item =>
            {
                let goes_on = self.text().is_some_and(|text| !text.is_empty() && !text.ends_with('\n'));
                self.push(if goes_on { "\n" } else { "" });
            }
            Event::Start(Tag::Paragraph) => self.start(BlockKind::Paragraph, range.start),
            Event::Start(Tag::Heading { level, .. }) => self.start(BlockKind::Heading(level as u8), range.start),
            Event::Start(Tag::CodeBlock(_)) => self.start(BlockKind::Code, range.start),
            Event::Start(Tag::TableHead) => self.start(BlockKind::Header(Vec::new()), range.start),
            Event::Start(Tag::TableRow) => self.start(BlockKind::Row(Vec::new()), range.start),
            Event::End(TagEnd::TableCell) => match self.open.map(|open| &mut self.blocks[open]) {
                Some(Block { kind: BlockKind::Header(cells) | BlockKind::Row(cells), text, .. }) => {
                    cells.push(std::mem::take(text))
                }
                _ => self.push(" | "),
            },
            Event::Rule if !in_item => self.start(BlockKind::Rule, range.start),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => {
                // `__init__` is a name, not emphasis.
                let written = &self.source[range];
                self.push(if written.len() < 40 && written.bytes().all(|b| b == b'_' || b.is_ascii_lowercase()) {
                    "__"
                } else {
                    "**"
                });
            }
            // The stars in `2*3*4` are not emphasis either.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if self.source[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '/') =>
            {
                self.push(&self.source[range.start..=range.start]);
            }
            Event::Text(text) => self.push(&text),
            Event::Code(code) => self.push(&format!("`{code}`")),
            Event::InlineHtml(html) if html.starts_with("<br") => self.push(" "),
            Event::InlineHtml(html) if !html.starts_with("<!--") => self.push(&html),
            Event::SoftBreak | Event::HardBreak => self.line_break(range.end),
            _ => {}
        }
    }

    /// Handles a line break. A labelled line such as `**Status**: Draft` starts a new block, although Markdown joins it
    /// to the line above.
    fn line_break(&mut self, next: usize) {
        let next_line = self.source[next..].split('\n').next().unwrap_or_default();
        let Some(open) = self.open.map(|open| &self.blocks[open]) else { return };
        let is_free = open.kind == BlockKind::Paragraph
            || (matches!(open.kind, BlockKind::Item(_)) && next_line.starts_with("**"));
        let follows_label =
            open.kind == BlockKind::Paragraph && wording::label(&open.text).is_some_and(|(_, rest)| rest.is_empty());
        let next_line = next_line.trim_start_matches([' ', '>']);
        let is_another =
            open.kind == BlockKind::Paragraph && self.in_criteria && self.is_another_criterion(next, next_line);
        if follows_label || is_another || (is_free && stands_alone(next_line)) {
            return self.start(BlockKind::Paragraph, next);
        }
        let is_wide = |c: char| is_han(c) || "，。；：、）".contains(c);
        if !(open.text.ends_with(is_wide) && next_line.starts_with(is_wide)) {
            self.push(" ");
        }
    }

    /// Returns whether the next line starts a new criterion, since criteria are often typed one per line. A wrapped
    /// sentence fills its line and rarely continues with a capital.
    fn is_another_criterion(&self, next: usize, next_line: &str) -> bool {
        let above = self.source[..next].trim_end_matches([' ', '>', '\n']).rsplit('\n').next().unwrap_or_default();
        let [above, next_line] = [above, next_line].map(|line| wording::plain(line.trim_start_matches([' ', '>'])));
        let width: usize = above.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
        match wording::step(&next_line) {
            Some(StepKeyword::Given) => wording::has_outcome(&above) || wording::step(&above) == Some(StepKeyword::And),
            Some(StepKeyword::When) => wording::has_outcome(&above),
            Some(StepKeyword::Then | StepKeyword::And) => false,
            None => {
                width < SHORT_LINE
                    && wording::step(&above).is_none()
                    && !above.ends_with([',', '，', '、', ':', '：'])
                    && next_line.starts_with(|c: char| c.is_uppercase() || is_han(c))
            }
        }
    }

    fn start(&mut self, kind: BlockKind, offset: usize) {
        let name = self.blocks.last().and_then(|last| match last.kind {
            BlockKind::Heading(_) => Some(last.text.as_str()),
            BlockKind::Paragraph => Some(wording::label(&last.text)?.0),
            _ => None,
        });
        if let Some(name) = name {
            self.in_criteria = topics::mentions_acceptance(name) && topics::of_heading(name) == Some(Topic::Acceptance);
        }
        let (from, line) = self.counted;
        let passed = self.source.as_bytes().get(from..offset).unwrap_or_default();
        self.counted = (from.max(offset), line + passed.iter().filter(|&&b| b == b'\n').count() as u32);
        self.open = Some(self.blocks.len());
        self.blocks.push(Block { kind, text: String::new(), line: self.counted.1 });
    }

    fn text(&mut self) -> Option<&mut String> {
        self.open.map(|open| &mut self.blocks[open].text)
    }

    fn push(&mut self, more: &str) {
        if let Some(text) = self.text() {
            text.push_str(more);
        }
    }
}

/// Returns whether a line starts something new, even in the middle of a paragraph.
fn stands_alone(line: &str) -> bool {
    if line.starts_with("**") && wording::label(line).is_some() {
        return true;
    }
    let line = wording::plain(&line[..line.floor_char_boundary(wording::LONGEST_LABEL)]);
    let is_numbered = wording::number(&line, true).is_some_and(|(number, rest)| {
        number.starts_with(char::is_alphabetic) && line[number.len()..].starts_with([':', '：'])
            || wording::step(rest).is_some()
    });
    is_numbered || topics::of_heading(line.trim_end()).is_some() && line.trim_end().ends_with([':', '：'])
}
