//! Reads rows from JSON objects: one per line, a list of them, or a sequence of multi-line objects.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::{Captures, Regex};
use serde::Deserializer as _;
use serde::de::{SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};
use specprobe_messages::tr;
use specprobe_types::Problem;

use super::row::{Batches, Row, Rows, has_fraction};
use crate::file::Window;

/// Matches a possibly truncated string, or a non-finite number as Python writes it.
static STRING_OR_NOT_FINITE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"?|NaN|-?Infinity"#).expect("the pattern is valid"));

/// How objects that may span lines follow one another.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    List,
    Sequence,
}

pub fn batches(mut window: Window) -> Result<Batches, Problem> {
    window.extend_until(|text| text.trim_start().starts_with('[') || text.trim_start().contains('\n'))?;
    let layout = match window.text.trim_start().lines().next().unwrap_or_default().trim_end() {
        first if first.starts_with('[') => Layout::List,
        "{" => Layout::Sequence,
        _ => return Ok(Box::new(window.batches(|window| Ok(take_lines(window))))),
    };
    Ok(Box::new(window.batches(move |window| take_items(window, layout))))
}

fn take_lines(window: &mut Window) -> Rows {
    // Concatenated files keep their byte order marks.
    let lines = window.whole_lines().lines().map(|line| line.trim_start_matches('\u{feff}'));
    let rows = parse(&window.path, lines.zip(window.line..).filter(|(line, _)| !line.trim().is_empty()));
    window.consume(window.whole_lines().len());
    rows
}

/// Takes the complete items in the window. The last is left, so that the text after it is checked with the next batch.
fn take_items(window: &mut Window, layout: Layout) -> Result<Rows, Problem> {
    let is_last = window.is_at_end();
    if let Cow::Owned(text) = finite(&window.text) {
        window.text = text;
    }
    // Trim a trailing number. If truncated it would look complete or invalid, unlike other values.
    let text = window.text.trim_end_matches(|c: char| !is_last && (c.is_ascii_alphanumeric() || "+-.".contains(c)));
    let mut items = Vec::new();
    if let Err(error) = split(text, layout, &mut items)
        && (is_last || !error.is_eof())
    {
        return Err(problem(&window.path, &error, window.line));
    }
    let offset = |item: &RawValue| item.get().as_ptr().addr() - text.as_ptr().addr();
    let left = items.pop_if(|_| !is_last).map(offset);
    let (mut line, mut counted) = (window.line, 0);
    let numbered = items.into_iter().map(|item| {
        line += text[counted..offset(item)].matches('\n').count() as u32;
        counted = offset(item);
        (item.get(), line)
    });
    let rows = parse(&window.path, numbered);
    if let Some(left) = left {
        window.consume(left);
        if layout == Layout::List {
            window.text.insert(0, '[');
        }
    }
    Ok(rows)
}

/// Adds the items of `text` to `items`, up to the first error.
fn split<'a>(text: &'a str, layout: Layout, items: &mut Vec<&'a RawValue>) -> serde_json::Result<()> {
    let mut json = Deserializer::from_str(text);
    match layout {
        Layout::List => json.deserialize_seq(Collector(items)).and_then(|()| json.end()),
        Layout::Sequence => json.into_iter().try_for_each(|item| item.map(|item| items.push(item))),
    }
}

/// Collects a list's items, keeping them even if the list is truncated.
struct Collector<'a, 'de>(&'a mut Vec<&'de RawValue>);

impl<'de> Visitor<'de> for Collector<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.0.push(item);
        }
        Ok(())
    }
}

/// Parses objects in parallel. Each comes with the line on which it starts.
fn parse<'a>(path: &Path, objects: impl Iterator<Item = (&'a str, u32)>) -> Rows {
    let row = |(json, line)| {
        let json = finite(json);
        let object: Map<String, Value> = serde_json::from_str(&json).map_err(|error| problem(path, &error, line))?;
        let typed = object.values().any(has_fraction).then(|| json.into_owned());
        Ok(Row { line, cells: object.into_iter().collect(), typed })
    };
    objects.collect::<Vec<_>>().into_par_iter().map(row).collect()
}

/// Replaces Python's non-standard JSON: `NaN`, which means a missing value, becomes null, and `Infinity` a string.
fn finite(json: &str) -> Cow<'_, str> {
    if !json.contains("NaN") && !json.contains("Infinity") {
        return json.into();
    }
    STRING_OR_NOT_FINITE.replace_all(json, |found: &Captures| match &found[0] {
        "NaN" => "null".into(),
        string if string.starts_with('"') => string.into(),
        infinity => format!("\"{infinity}\""),
    })
}

fn problem(path: &Path, error: &serde_json::Error, first_line: u32) -> Problem {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Problem::new(path, tr!(table_invalid_json, cause))
        .on_line(first_line + (error.line() as u32).saturating_sub(1))
        .help(tr!(table_invalid_json_help))
}
