//! Sets, adds and removes the entries of one YAML map by splicing byte ranges.
//!
//! Anchors and other rare forms can mislead this code, so callers must parse and check the result before saving it.

use std::ops::Range;

use serde_json::Value as Json;
use specprobe_formats::native::keys::{self, Key};
use specprobe_formats::yaml::{Node, Value};
use specprobe_types::text::Language;

use crate::words::newline;

type Entry = (Node, Node);

pub fn entry(map: &Node, key: Key) -> Option<&Entry> {
    entries(map).iter().find(|(name, _)| name.as_str().is_some_and(|name| keys::recognise(name, &[key]).is_some()))
}

fn entries(map: &Node) -> &[Entry] {
    match &map.value {
        Value::Map(entries) => entries,
        _ => &[],
    }
}

/// Returns the language of a key or of a word such as a status.
pub fn language(node: &Node) -> Language {
    Language::of(node.as_str().unwrap_or_default())
}

/// Formats text as a YAML scalar that means the same in block and in flow style.
pub fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || " _-./，。、；（）".contains(c))
        && !["null", "true", "false", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    if is_plain { text.into() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => format!("\\u{:04x}", c as u32),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Returns `text` with a list item of any form replaced by `written`.
pub fn replace_item(text: &str, item: &Node, written: &str) -> Option<String> {
    apply(text, vec![(item_range(text, item), written.into())])
}

/// Returns `text` without a list item. In a block list its lines are removed; in a flow list, the item and one comma.
pub fn remove_item(text: &str, item: &Node) -> Option<String> {
    let Range { start, end } = item_range(text, item);
    let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
    let range = match (before.chars().last()?, after.chars().next()) {
        ('-', _) => line_start(text, before.len())..(line_end(text, end) + 1).min(text.len()),
        (_, Some(',')) => start..text.len() - after[1..].trim_start().len(),
        (',', _) => before.len() - 1..end,
        _ => start..end,
    };
    apply(text, vec![(range, String::new())])
}

fn item_range(text: &str, item: &Node) -> Range<usize> {
    match entries(item) {
        [_, ..] if text[item.span.start..].starts_with('{') => item.span.start..flow_end(text, item.span.start, true),
        [(key, value)] => key.span.start..scalar_range(text, value).end,
        [(first, _), .., (last, _)] => first.span.start..MapEditor::new(text, item).block_end(last),
        [] => scalar_range(text, item),
    }
}

/// Returns a scalar's byte range. For a `|` or `>` scalar, the parser's own span omits that header and includes the
/// last line break.
fn scalar_range(text: &str, node: &Node) -> Range<usize> {
    let before = text[..node.span.start].trim_end().trim_end_matches(['-', '+']);
    let start = if before.ends_with(['|', '>']) { before.len() - 1 } else { node.span.start };
    start..text[..node.span.end].trim_end().len().max(start)
}

pub struct MapEditor<'a> {
    text: &'a str,
    map: &'a Node,
    is_flow: bool,
    /// Whether the keys are in double quotes, in which case the file may have to stay valid JSON.
    is_json: bool,
    splices: Vec<(Range<usize>, String)>,
    added: Vec<String>,
}

impl<'a> MapEditor<'a> {
    pub fn new(text: &'a str, map: &'a Node) -> Self {
        let is_flow = text[map.span.start..].starts_with('{');
        let is_json = entries(map).first().is_some_and(|(key, _)| text[key.span.start..].starts_with('"'));
        Self { text, map, is_flow, is_json, splices: Vec::new(), added: Vec::new() }
    }

    pub fn set(&mut self, key: Key, value: &str) {
        let value = self.scalar(value);
        match entry(self.map, key) {
            Some(entry) => self.replace(entry, value),
            None => self.add(key, format!(" {value}")),
        }
    }

    /// Returns the source lines of the value under `key`, including their comments.
    pub fn source(&self, key: Key) -> Option<&'a str> {
        let range = self.value_range(entry(self.map, key)?);
        Some(&self.text[line_start(self.text, range.start)..line_end(self.text, range.end)])
    }

    /// Formats a value in flow style, on one line.
    pub fn flow(&self, value: &Json) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match value {
            Json::String(text) => self.scalar(text),
            Json::Array(items) => format!("[{}]", joined(items.iter().map(|item| self.flow(item)).collect())),
            Json::Object(fields) => {
                let field = |(key, value): (&String, _)| format!("{}: {}", self.scalar(key), self.flow(value));
                format!("{{{}}}", joined(fields.iter().map(field).collect()))
            }
            other => other.to_string(),
        }
    }

    /// Replaces the value under `key` with a list.
    pub fn set_list(&mut self, key: Key, items: &[Json]) {
        let Some(entry @ (key, _)) = entry(self.map, key) else { return };
        let (colon, end) = (self.after_colon(key), self.value_range(entry).end);
        let written = match self.is_flow {
            true => format!(" {}", self.flow(&items.into())),
            false => self.block(items, self.indent() + 2),
        };
        self.splices.push((colon..end, written));
    }

    /// Appends to the list under `key`, which may be missing, empty or a single scalar.
    pub fn push(&mut self, key: Key, values: &[Json]) {
        let items: Vec<_> = values.iter().map(|item| self.flow(item)).collect();
        let Some(entry @ (key, list)) = entry(self.map, key) else {
            let list =
                if self.is_flow { format!(" [{}]", items.join(", ")) } else { self.block(values, self.indent() + 2) };
            return self.add(key, list);
        };
        let range = self.value_range(entry);
        match &list.value {
            Value::List(old) if !old.is_empty() && self.text[range.clone()].starts_with('[') => {
                let inside = self.text[..range.end - 1].trim_end().trim_end_matches(',');
                self.insert(inside.len(), format!(", {}", items.join(", ")));
            }
            Value::List(old) if !old.is_empty() => {
                let lines = self.block(values, range.start - line_start(self.text, range.start));
                self.insert(self.block_end(key), lines);
            }
            _ => {
                let all: Vec<_> = list.as_str().map(|lone| self.scalar(lone.trim())).into_iter().chain(items).collect();
                self.replace(entry, format!("[{}]", all.join(", ")));
            }
        }
    }

    pub fn remove(&mut self, key: Key) {
        let Some(entry @ (key, _)) = entry(self.map, key) else { return };
        let all = entries(self.map);
        let position = all.iter().take_while(|(other, _)| other.span != key.span).count();
        let start = line_start(self.text, key.span.start);
        let has_own_line = !self.is_flow && self.text[start..key.span.start].trim().is_empty();
        let range = match all.get(position + 1) {
            Some(_) if has_own_line => start..line_start(self.text, line_end(self.text, self.block_end(key)) + 1),
            None if has_own_line => self.text[..start].trim_end_matches(['\r', '\n']).len()..self.block_end(key),
            Some((next, _)) => key.span.start..next.span.start,
            None => self.value_range(&all[position.saturating_sub(1)]).end..self.value_range(entry).end,
        };
        self.splices.push((range, String::new()));
    }

    /// Returns the changed text, or `None` if the changes overlap.
    pub fn finish(mut self) -> Option<String> {
        let last = entries(self.map).last()?;
        let (end, lead) = match self.is_flow {
            true => (self.value_range(last).end, ", ".into()),
            false => (self.block_end(&last.0), format!("{}{}", newline(self.text), " ".repeat(self.indent()))),
        };
        self.insert(end, self.added.iter().map(|entry| format!("{lead}{entry}")).collect());
        apply(self.text, self.splices)
    }

    fn block(&self, items: &[Json], indent: usize) -> String {
        items.iter().map(|item| format!("{}{:indent$}- {}", newline(self.text), "", self.flow(item))).collect()
    }

    fn after_colon(&self, key: &Node) -> usize {
        self.text[key.span.end..].find(':').map_or(key.span.end, |at| key.span.end + at + 1)
    }

    fn scalar(&self, text: &str) -> String {
        if self.is_json { quoted(text) } else { scalar(text) }
    }

    fn add(&mut self, key: Key, after_colon: String) {
        let name = keys::spelling(key, entries(self.map).last().map(|(last, _)| language(last)).unwrap_or_default());
        self.added.push(format!("{}:{after_colon}", self.scalar(name)));
    }

    fn insert(&mut self, at: usize, text: String) {
        self.splices.push((at..at, text));
    }

    fn replace(&mut self, entry: &Entry, value: String) {
        let range = self.value_range(entry);
        let space = if range.is_empty() { " " } else { "" };
        self.splices.push((range, format!("{space}{value}")));
    }

    fn indent(&self) -> usize {
        entries(self.map).first().map_or(0, |(key, _)| key.span.start - line_start(self.text, key.span.start))
    }

    /// Returns the byte range of an entry's value. If there is no value, it is the empty range after the colon.
    fn value_range(&self, (key, value): &Entry) -> Range<usize> {
        let text = self.text;
        let colon = self.after_colon(key);
        let start = skip_blank(text, colon);
        let end = match text[start..].chars().next() {
            _ if self.is_flow => flow_end(text, start, false),
            _ if start >= self.block_end(key) => start,
            Some('[' | '{') => flow_end(text, start, true),
            Some('|' | '>') => self.block_end(key),
            _ if matches!(value.value, Value::List(_) | Value::Map(_)) => self.block_end(key),
            _ if value.span.start == start && value.as_str().is_some() => value.span.end,
            _ => text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length),
        };
        if end > start { start..end } else { colon..colon }
    }

    /// Finds the end of the last line of a block entry, before its line break.
    fn block_end(&self, key: &Node) -> usize {
        let (indent, mut end) = (self.indent(), line_end(self.text, key.span.start));
        let mut next = end + 1;
        for line in self.text.get(next..).unwrap_or_default().split_inclusive('\n') {
            let content = line.trim_start_matches(' ');
            let depth = line.len() - content.len();
            if !content.trim().is_empty() && (depth > indent || (depth == indent && content.starts_with("- "))) {
                end = line_end(self.text, next);
            } else if !content.trim().is_empty() && !content.starts_with('#') {
                break;
            }
            next += line.len();
        }
        self.text[..end].trim_end_matches('\r').len()
    }
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at.min(text.len())].rfind('\n').map_or(0, |found| found + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |found| at + found)
}

/// Returns the next position that is neither whitespace nor part of a comment.
fn skip_blank(text: &str, mut at: usize) -> usize {
    loop {
        at = text.len() - text[at..].trim_start_matches([' ', '\t', '\r', '\n']).len();
        if !text[at..].starts_with('#') {
            return at;
        }
        at = line_end(text, at);
    }
}

/// Finds the end of the flow-style value at `start`. If `bracketed`, that is its closing bracket; otherwise the value
/// ends before its parent's next comma or closing bracket.
fn flow_end(text: &str, start: usize, bracketed: bool) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut end, mut depth) = (start, start, 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => {
                at = skip_blank(text, at);
                continue;
            }
            b',' | b']' | b'}' if depth == 0 => break,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'"' | b'\'' if end == start || b"[{,:".contains(&bytes[end - 1]) => at = closing_quote(bytes, at),
            _ => {}
        }
        at += 1;
        end = at;
        if bracketed && depth == 0 {
            break;
        }
    }
    end.min(text.len())
}

fn closing_quote(bytes: &[u8], opening: usize) -> usize {
    let mut at = opening + 1;
    loop {
        match (bytes[opening], &bytes[at.min(bytes.len())..]) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (quote, [byte, ..]) if *byte != quote => at += 1,
            _ => return at,
        }
    }
}

fn apply(text: &str, mut splices: Vec<(Range<usize>, String)>) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut changed, mut copied) = (String::with_capacity(text.len() + 256), 0);
    for (range, replacement) in splices {
        changed.extend([text.get(copied..range.start)?, &replacement]);
        copied = range.end;
    }
    Some(changed + text.get(copied..)?)
}
