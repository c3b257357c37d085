//! The parts of Gherkin that are the same in every language: comments, tags, tables and doc strings.

use std::path::Path;

use specprobe_messages::{UiText, tr};
use specprobe_types::Problem;

pub struct Line<'a> {
    pub number: usize,
    pub column: usize,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Language(&'a str),
    Tags(Vec<String>),
    Row(Vec<String>),
    DocString(String),
    /// A heading, a step or a description.
    Text(&'a str),
}

impl Line<'_> {
    pub fn problem(&self, path: &Path, message: UiText) -> Problem {
        Problem::new(path, message).at(self.number as u32, self.column as u32)
    }
}

pub struct Lines<'a> {
    path: &'a Path,
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, rest: text, number: 0 }
    }

    fn advance(&mut self) -> Option<&'a str> {
        let line = self.rest.split_inclusive('\n').next()?;
        self.rest = &self.rest[line.len()..];
        self.number += 1;
        Some(line.trim_end_matches('\n'))
    }

    /// Returns the next line that is neither blank nor a comment. Quotes open a doc string only if `after_step` is set.
    pub fn next(&mut self, after_step: bool) -> Result<Option<Line<'a>>, Problem> {
        loop {
            let Some(raw) = self.advance() else { return Ok(None) };
            let (text, indent) = (raw.trim(), &raw[..raw.len() - raw.trim_start().len()]);
            let column = indent.chars().count() + 1;
            let mut line = Line { number: self.number, column, content: Content::Text(text) };
            let fence = ["\"\"\"", "```"].into_iter().find(|fence| after_step && text.starts_with(fence));
            line.content = match (text.chars().next(), fence) {
                (None, _) => continue,
                (Some('#'), _) => match language(text) {
                    Some(language) => Content::Language(language),
                    None => continue,
                },
                (Some('@'), _) => {
                    Content::Tags(tags(text).ok_or_else(|| line.problem(self.path, tr!(gherkin_tag_with_space)))?)
                }
                (Some('|'), _) => Content::Row(cells(text)),
                (Some('｜'), _) => Content::Row(cells(&text.replace('｜', "|"))),
                (_, Some(fence)) => Content::DocString(
                    self.doc_string(fence, column - 1)
                        .ok_or_else(|| line.problem(self.path, tr!(gherkin_unclosed_doc_string)))?,
                ),
                _ => Content::Text(text),
            };
            return Ok(Some(line));
        }
    }

    fn doc_string(&mut self, fence: &str, indent: usize) -> Option<String> {
        let escaped: String = fence.chars().flat_map(|c| ['\\', c]).collect();
        let mut content = Vec::new();
        loop {
            let line = self.advance()?;
            if line.trim_start().starts_with(fence) {
                return Some(content.join("\n"));
            }
            let margin: usize = line.chars().take(indent).take_while(|c| c.is_whitespace()).map(char::len_utf8).sum();
            content.push(line[margin..].replace(&escaped, fence));
        }
    }
}

fn language(comment: &str) -> Option<&str> {
    let name = comment
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("language")?
        .trim_start()
        .strip_prefix([':', '：'])?
        .trim();
    (!name.contains(' ')).then_some(name)
}

fn tags(line: &str) -> Option<Vec<String>> {
    let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
    let joined: Vec<_> = words.map(|word| word.strip_prefix('@')).collect::<Option<_>>()?;
    Some(joined.iter().flat_map(|word| word.split('@')).filter(|tag| !tag.is_empty()).map(String::from).collect())
}

/// Splits a table row into cells. Text after the last bar is ignored.
fn cells(line: &str) -> Vec<String> {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut chars = line.chars().skip(1);
    while let Some(c) = chars.next() {
        match c {
            '|' => cells.push(std::mem::take(&mut cell).trim_matches(|c: char| c.is_whitespace() && c != '\n').into()),
            '\\' => match chars.next() {
                Some('n') => cell.push('\n'),
                Some(escaped @ ('|' | '\\')) => cell.push(escaped),
                other => cell.extend(['\\'].into_iter().chain(other)),
            },
            _ => cell.push(c),
        }
    }
    cells
}

/// Returns the comments above the feature, where some teams state the requirement.
pub fn opening_comment(text: &str) -> Option<String> {
    let comments = text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with(['#', '@']));
    let comments = comments.filter(|line| line.starts_with('#') && language(line).is_none());
    let comment = comments.map(|line| line.trim_start_matches('#').trim()).collect::<Vec<_>>().join(" ");
    let is_boilerplate =
        ["copyright", "license", "encoding:", "coding:"].iter().any(|word| comment.to_lowercase().contains(word));
    (!comment.trim().is_empty() && !is_boilerplate).then(|| comment.trim().into())
}
