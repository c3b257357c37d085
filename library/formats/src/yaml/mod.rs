//! Reads and writes YAML. This is the only module that uses the YAML library.

mod advice;
mod node;

use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_saphyr::{MessageFormatter, NonFiniteFloatPolicy, Options, UserMessageFormatter};
use specprobe_messages::{UiText, tr};
use specprobe_types::Problem;

pub(crate) use self::advice::{ensure_all_whole, ensure_whole};
pub use self::node::{Node, Value};

const VALUES: usize = 2_000_000;
const ALIASED_VALUES: usize = 500_000;
const ALIASED_BYTES: usize = 64 << 20;

/// One document within a file.
pub struct Document<'a> {
    pub text: &'a str,
    start: usize,
    pub lines_before: u32,
    file_size: usize,
}

impl Document<'_> {
    pub fn parse<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Problem> {
        serde_saphyr::from_str_with_options(self.text, self.options()).map_err(|error| problem(path, &error, self))
    }

    /// Like [`Self::parse`], but rejects text that YAML cut short. Use it for documents that people edit.
    pub fn parse_whole<T: DeserializeOwned>(&self, path: &Path, file: &str) -> Result<T, Problem> {
        if self.text.contains(['#', ',']) {
            advice::ensure_all_whole(&self.node(path, file)?, path, file)?;
        }
        self.parse(path)
    }

    fn node(&self, path: &Path, file: &str) -> Result<Node, Problem> {
        let mut node: Node = self.parse(path)?;
        node.settle(file, self.start, self.lines_before);
        Ok(node)
    }

    /// Returns the parser's options. The budget for alias expansion is divided among a file's documents, so that many
    /// small ones cannot multiply it.
    fn options(&self) -> Options {
        let size = self.text.len();
        let share_of = |whole: usize| (whole as f64 * size as f64 / self.file_size.max(1) as f64) as usize;
        serde_saphyr::options! {
            strict_booleans: true,
            with_snippet: false,
            reject_unsupported_tags: true,
            non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: share_of(ALIASED_VALUES) + size / 4 },
            budget: serde_saphyr::budget! {
                max_nodes: VALUES,
                max_events: 2 * VALUES,
                max_total_scalar_bytes: share_of(ALIASED_BYTES) + size,
                // A suite may share one list of criteria among thousands of cases.
                enforce_alias_anchor_ratio: false,
            },
        }
    }
}

/// Splits a file before each `---`, so that one broken document does not affect the others.
pub fn split(text: &str) -> Vec<Document<'_>> {
    let mut starts = vec![(0, 0)];
    let (mut offset, mut has_content) = (0, false);
    for (line, number) in text.split_inclusive('\n').zip(0..) {
        let is_marker =
            line.strip_prefix("---").is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace));
        if is_marker && has_content {
            starts.push((offset, number));
        }
        has_content |= !line.trim().is_empty() && !line.starts_with(['%', '#']);
        offset += line.len();
    }
    let ends = starts.iter().skip(1).map(|&(start, _)| start).chain([text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&(start, lines_before), end)| Document {
            text: &text[start..end],
            start,
            lines_before,
            file_size: text.len(),
        })
        .collect()
}

/// Parses the non-empty documents of a file. Each may fail independently.
pub fn documents(path: &Path, text: &str) -> Vec<Result<Node, Problem>> {
    if let Err(problem) = advice::ensure_no_json_comment(path, text) {
        return vec![Err(problem)];
    }
    let nodes = split(text).into_par_iter().map(|document| document.node(path, text));
    nodes.filter(|node| !matches!(node, Ok(Node { value: Value::Null, .. }))).collect()
}

pub fn from_str<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Problem> {
    Document { text, start: 0, lines_before: 0, file_size: text.len() }.parse(path)
}

/// Parses text that may not be YAML at all. If a key is repeated, the last value wins.
pub fn loose(text: &str) -> Option<serde_json::Value> {
    let mut options = Document { text, start: 0, lines_before: 0, file_size: text.len() }.options();
    options.duplicate_keys = serde_saphyr::DuplicateKeyPolicy::LastWins;
    let mut node: Node = serde_saphyr::from_str_with_options(text, options).ok()?;
    node.settle(text, 0, 0);
    Some(node.to_data())
}

pub fn to_string(value: &impl Serialize) -> String {
    let options = serde_saphyr::ser_options! { min_fold_chars: usize::MAX, folded_wrap_chars: usize::MAX, compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options).expect("our types have text keys and no cycles")
}

fn problem(path: &Path, error: &serde_saphyr::Error, document: &Document) -> Problem {
    // The library's error for a control character blames whatever it was parsing at the time.
    if let Some((line, column, code)) = advice::control_character(document.text) {
        let problem = Problem::new(path, tr!(yaml_control_character, code = format!("U+{code:04X}")));
        return problem.at(line + document.lines_before, column).help(tr!(yaml_control_character_help));
    }
    let message = UserMessageFormatter.format_message(error.without_snippet());
    let problem = Problem::new(path, UiText::verbatim(&message));
    let Some(place) = error.location() else { return problem };
    let (line, column) = (place.line() as u32, place.column() as u32);
    // A key without its colon is noticed only on the next line.
    let nearby: Vec<_> = document.text.lines().skip((line as usize).saturating_sub(2)).take(2).collect();
    let help = advice::for_error(&message, &nearby);
    Problem { help, ..problem.at(line + document.lines_before, column) }
}
