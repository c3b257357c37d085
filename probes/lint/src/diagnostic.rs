//! Lint diagnostics and their locations in a file.

use std::ops::Range;

use serde::Serialize;

/// The number of lines to search for an excerpt. A spec records only the line on which an item starts.
const REACH: usize = 30;
/// The number of leading bytes used to find an excerpt: enough to identify it, but few enough to be on one line.
const OPENING: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// One lint finding. Its message and help are in the spec's language.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub code: &'static str,
    pub rule: &'static str,
    pub severity: Severity,
    pub line: u32,
    /// The offending text, or an empty string if the diagnostic is about the whole spec.
    pub excerpt: String,
    pub message: String,
    pub help: String,
    /// The other item, if the problem involves two.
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

    /// Finds `excerpt` at or shortly after `line`. Returns its line number and the byte range to underline.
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
