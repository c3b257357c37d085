//! What a rule found, and where in the file that is.

use std::ops::Range;

use serde::Serialize;

/// A spec keeps the line on which an item starts; the words in question may come this many lines later.
const REACH: usize = 30;
/// In bytes: enough of a text to find it by, and little enough to be on one line.
const OPENING: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Its message and help are in the spec's language.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub code: &'static str,
    pub rule: &'static str,
    pub severity: Severity,
    pub line: u32,
    /// The words in question; empty where it is about the spec as a whole.
    pub excerpt: String,
    pub message: String,
    pub help: String,
    /// The other item, where the fault lies between two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub line: u32,
    pub excerpt: String,
}

impl Diagnostic {
    pub(super) fn order(&self) -> impl Ord + '_ {
        (self.line, self.code, &self.excerpt)
    }
}

/// The lines of a spec's file.
pub struct SourceText<'a>(pub Vec<&'a str>);

impl<'a> SourceText<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text.lines().collect())
    }

    /// The line that shows `excerpt`, at or soon after `line`, and the bytes of it to underline.
    pub fn find(&self, line: u32, excerpt: &str) -> Option<(u32, Range<usize>)> {
        let first = (line as usize).checked_sub(1).filter(|&first| first < self.0.len())?;
        let excerpt = excerpt.lines().next().unwrap_or_default();
        let opening = &excerpt[..excerpt.floor_char_boundary(OPENING)];
        let is_comment = |text: &str| text.trim_start().starts_with("# ");
        let in_line = |(text, number): (&&str, u32)| {
            let whole = text.find(excerpt).map(|start| start..start + excerpt.len());
            let span = whole.or_else(|| Some(text.find(opening)?..text.trim_end().len()))?;
            (!span.is_empty() && (number == line || !is_comment(text))).then_some((number, span))
        };
        let text = self.0[first];
        let whole_line = text.len() - text.trim_start().len()..text.trim_end().len();
        let found = self.0[first..].iter().zip(line..).take(REACH).find_map(in_line);
        found.or(Some((line, if whole_line.is_empty() { 0..0 } else { whole_line })))
    }
}
