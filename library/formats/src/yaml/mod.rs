//! The only module that knows the YAML library.

mod advice;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize};
use serde_saphyr::{MessageFormatter, NonFiniteFloatPolicy, Options, Spanned, UserMessageFormatter};

pub(crate) use self::advice::WIDE_COLON;
use specprobe_types::Problem;

const VALUES: usize = 2_000_000;
const ALIASED_VALUES: usize = 500_000;
const ALIASED_BYTES: usize = 64 << 20;

/// A value and where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub line: u32,
    pub column: u32,
    /// Bytes in the file's text; for a list or map, only the start is reliable.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Text(String),
    /// A number or a boolean, with its spelling, so that `01` and `1.10` can stay as they were typed.
    Typed {
        value: serde_json::Value,
        spelling: String,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Typed { spelling: text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Typed { value, spelling } if value.to_string().eq_ignore_ascii_case(spelling) => value.clone(),
            Value::Text(text) | Value::Typed { spelling: text, .. } => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(pairs) => pairs.iter().map(|(key, value)| (key.to_text(), value.to_json())).collect(),
        }
    }

    /// A scalar as it was typed; anything nested as JSON.
    pub fn to_text(&self) -> String {
        match &self.value {
            Value::Null => String::new(),
            _ => self.as_str().map_or_else(|| self.to_json().to_string(), Into::into),
        }
    }

    /// Refuses text that YAML cuts in two without a word, unless it has quotes around it.
    pub(crate) fn ensure_whole(&self, path: &Path, file: &str) -> Result<(), Problem> {
        match advice::for_cut(self, file) {
            Some((message, help)) => Err(Problem::new(path, message).at(self.line, self.column).help(help)),
            None => Ok(()),
        }
    }

    fn ensure_all_whole(&self, path: &Path, file: &str) -> Result<(), Problem> {
        match &self.value {
            Value::List(items) => items.iter().try_for_each(|item| item.ensure_all_whole(path, file)),
            Value::Map(pairs) => pairs.iter().try_for_each(|(_, value)| value.ensure_all_whole(path, file)),
            _ => self.ensure_whole(path, file),
        }
    }

    /// Moves positions from the document's frame to the file's, and recovers spellings.
    fn settle(&mut self, file: &str, start: usize, lines_before: u32) {
        self.line += lines_before;
        self.span = self.span.start + start..self.span.end + start;
        match &mut self.value {
            Value::Typed { value, spelling } => {
                *spelling = file.get(self.span.clone()).map_or_else(|| value.to_string(), Into::into);
            }
            Value::List(items) => items.iter_mut().for_each(|item| item.settle(file, start, lines_before)),
            Value::Map(pairs) => {
                for (key, value) in pairs {
                    key.settle(file, start, lines_before);
                    value.settle(file, start, lines_before);
                }
            }
            Value::Null | Value::Text(_) => {}
        }
    }
}

/// One document's share of a file.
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

    /// As [`Self::parse`], for a document that people edit, in which no text may be cut short.
    pub fn parse_whole<T: DeserializeOwned>(&self, path: &Path, file: &str) -> Result<T, Problem> {
        if self.text.contains(['#', ',']) {
            self.node(path, file)?.ensure_all_whole(path, file)?;
        }
        self.parse(path)
    }

    fn node(&self, path: &Path, file: &str) -> Result<Node, Problem> {
        let mut node: Node = self.parse(path)?;
        node.settle(file, self.start, self.lines_before);
        Ok(node)
    }

    /// What aliases may add is shared among a file's documents, so that many small ones cannot multiply it.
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

/// Cuts a file before each `---`, so that a broken document does not take the others with it.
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

/// The documents of a file that are not empty, each good or not on its own.
pub fn documents(path: &Path, text: &str) -> Vec<Result<Node, Problem>> {
    let nodes = split(text).into_par_iter().map(|document| document.node(path, text));
    nodes.filter(|node| !matches!(node, Ok(Node { value: Value::Null, .. }))).collect()
}

pub fn from_str<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Problem> {
    Document { text, start: 0, lines_before: 0, file_size: text.len() }.parse(path)
}

pub fn to_string(value: &impl Serialize) -> String {
    let options = serde_saphyr::ser_options! { min_fold_chars: usize::MAX, folded_wrap_chars: usize::MAX, compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options).expect("our types have text keys and no cycles")
}

fn problem(path: &Path, error: &serde_saphyr::Error, document: &Document) -> Problem {
    let message = UserMessageFormatter.format_message(error.without_snippet());
    let Some(place) = error.location() else { return Problem::new(path, message) };
    let (line, column) = (place.line() as u32, place.column() as u32);
    // A key without its colon is noticed only on the next line.
    let nearby: Vec<_> = document.text.lines().skip((line as usize).saturating_sub(2)).take(2).collect();
    let help = advice::for_error(&message, &nearby);
    Problem { help: help.map(Into::into), ..Problem::new(path, message).at(line + document.lines_before, column) }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, defined, .. } = Spanned::<Value>::deserialize(deserializer)?;
        let start = defined.span().byte_offset().unwrap_or(0) as usize;
        let span = start..start + defined.span().byte_len().unwrap_or(0) as usize;
        Ok(Self { value, line: defined.line() as u32, column: defined.column() as u32, span })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

fn typed<E>(value: impl Into<serde_json::Value>) -> Result<Value, E> {
    Ok(Value::Typed { value: value.into(), spelling: String::new() })
}

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        typed(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        typed(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        typed(value)
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        typed(value as f64)
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        typed(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        typed(value)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Map)
    }
}
