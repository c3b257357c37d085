//! Detects and explains text that YAML reads differently from how its author meant it.

use std::path::Path;

use serde::de::IgnoredAny;
use specprobe_messages::{UiText, tr};
use specprobe_types::Problem;
use specprobe_types::text::extension;

use super::node::{Node, Value};

/// Suggests a fix for an error from the YAML library. `nearby` holds the error's line and the one above it.
pub fn for_error(message: &str, nearby: &[&str]) -> Option<UiText> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let has = |fault: fn(&str) -> bool| nearby.iter().any(|line| fault(line));
    let lacks_key = says(&["mapping values", "simple key", "did not find", "expected mapping"]);
    if lacks_key && has(|line| line.split_once('：').is_some_and(|(key, _)| !key.contains([':', '-']))) {
        Some(tr!(yaml_wide_colon_help))
    } else if has(has_odd_space) {
        Some(tr!(yaml_odd_space_help))
    } else if has(|line| line.starts_with("```")) {
        Some(tr!(yaml_fence_help))
    } else if lacks_key && has(has_unspaced_key) {
        Some(tr!(yaml_unspaced_key_help))
    } else if says(&["flow mapping"]) && has(|line| line.contains('，')) {
        Some(tr!(yaml_wide_comma_help))
    } else if says(&["mapping values"]) {
        Some(tr!(yaml_colon_in_text_help))
    } else if says(&["tabs disallowed"]) {
        Some(tr!(yaml_tab_help))
    } else if says(&["escape character"]) {
        Some(tr!(yaml_backslash_help))
    } else if says(&["duplicate mapping key"]) {
        Some(tr!(yaml_duplicate_key_help))
    } else {
        says(&["did not find", "trailing content", "unexpected character", "unknown value", "simple key", " tag"])
            .then(|| tr!(yaml_symbol_help))
    }
}

/// Finds the first character that YAML does not allow, and returns its line, its column and its code.
pub fn control_character(text: &str) -> Option<(u32, u32, u32)> {
    let is_barred = |c: char| c.is_control() && !matches!(c, '\t' | '\r' | '\u{85}');
    let in_line = |line: &str| line.chars().zip(1..).find(|&(c, _)| is_barred(c));
    text.lines().zip(1..).find_map(|(line, number)| in_line(line).map(|(c, column)| (number, column, c.into())))
}

/// Returns whether a non-breaking or full-width space indents the line or follows its key.
fn has_odd_space(line: &str) -> bool {
    let after_key = line.split_once(':').map_or("", |(_, rest)| rest);
    [line.trim_start_matches([' ', '-']), after_key].iter().any(|text| text.starts_with(['\u{a0}', '\u{3000}']))
}

fn has_unspaced_key(line: &str) -> bool {
    let Some((key, value)) = line.trim().split_once(':') else { return false };
    key.chars().all(char::is_alphabetic) && value.starts_with(|c: char| !c.is_whitespace() && c != '/')
}

/// Rejects a JSON file with a comment, which YAML would read as part of the next key or value.
pub fn ensure_no_json_comment(path: &Path, file: &str) -> Result<(), Problem> {
    let is_suspect = extension(path) == "json" && (file.contains("//") || file.contains("/*"));
    let Some(error) = is_suspect.then(|| serde_json::from_str::<IgnoredAny>(file).err()).flatten() else {
        return Ok(());
    };
    let line = file.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    match line.split_at_checked(error.column().saturating_sub(1)) {
        Some((before, rest)) if rest.starts_with("//") || rest.starts_with("/*") => {
            let problem = Problem::new(path, tr!(json_has_comment)).help(tr!(json_has_comment_help));
            Err(problem.at(error.line() as u32, before.chars().count() as u32 + 1))
        }
        _ => Ok(()),
    }
}

/// Rejects unquoted text that YAML silently cut short at a `#` or a comma.
pub fn ensure_whole(node: &Node, path: &Path, file: &str) -> Result<(), Problem> {
    match for_cut(node, file) {
        Some((message, help)) => Err(Problem::new(path, message).at(node.line, node.column).help(help)),
        None => Ok(()),
    }
}

/// Applies [`ensure_whole`] to every value below a node.
pub fn ensure_all_whole(node: &Node, path: &Path, file: &str) -> Result<(), Problem> {
    match &node.value {
        Value::List(items) => items.iter().try_for_each(|item| ensure_all_whole(item, path, file)),
        Value::Map(pairs) => pairs.iter().try_for_each(|(_, value)| ensure_all_whole(value, path, file)),
        _ => ensure_whole(node, path, file),
    }
}

/// Returns the error message and its help, if YAML cut an unquoted value short.
fn for_cut(node: &Node, file: &str) -> Option<(UiText, UiText)> {
    let (written, after) = (file.get(node.span.clone())?, file.get(node.span.end..)?);
    let comment = match node.value {
        // An empty list item is positioned at the end of its line, and an empty value at its key's colon.
        Value::Null if after.is_empty() || after.starts_with(['\r', '\n']) => {
            file[..node.span.end].rsplit('\n').next()?.trim_start().strip_prefix("- #")
        }
        Value::Null if written.is_empty() => after.trim_start_matches([':', ' ']).strip_prefix('#'),
        _ if node.as_str()? == written => after.strip_prefix(" #"),
        _ => return None,
    };
    if comment.is_some_and(|comment| comment.starts_with(char::is_alphanumeric)) {
        return Some((tr!(yaml_cut_at_comment), tr!(yaml_cut_at_comment_help)));
    }
    let rest = after.strip_prefix(',')?;
    let is_in_quotation = written.matches(['"', '“', '”', '「', '」']).count() % 2 == 1;
    let is_in_number =
        written.ends_with(|c: char| c.is_ascii_digit()) && rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
    (is_in_quotation || is_in_number).then(|| (tr!(yaml_cut_at_comma), tr!(yaml_cut_at_comma_help)))
}
