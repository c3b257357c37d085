//! What a person meant, where YAML reads something else.

use super::{Node, Value};

pub const WIDE_COLON: &str = "after a key, type `: ` in place of the full-width `：`";

/// Words of the library's messages, with the usual cure.
const CURES: [(&[&str], &str); 5] = [
    (&["mapping values"], "YAML reads `: ` as the end of a key; put quotes around text that holds a colon"),
    (&["tabs disallowed"], "indent with spaces, not tabs"),
    (&["escape character"], "put single quotes, not double ones, around text that holds a backslash"),
    (&["duplicate mapping key"], "remove one of the two, or put a `---` line before it if it starts a new document"),
    (
        &["did not find", "trailing content", "unexpected character", "unknown value", "simple key", " tag"],
        "check the indentation, and put single quotes around text that starts with a symbol such as \" [ { * ! or `",
    ),
];

/// `nearby` are the line of the error and the one above it.
pub fn for_error(message: &str, nearby: &[&str]) -> Option<&'static str> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    let has = |fault: fn(&str) -> bool| nearby.iter().any(|line| fault(line));
    let lacks_key = says(&["mapping values", "simple key", "did not find", "expected mapping"]);
    if lacks_key && has(|line| line.split_once('：').is_some_and(|(key, _)| !key.contains([':', '-']))) {
        Some(WIDE_COLON)
    } else if has(has_odd_space) {
        Some("a no-break or full-width space stands here or on the line above; type an ordinary one in its place")
    } else if has(|line| line.starts_with("```")) {
        Some("remove the ``` lines around the YAML")
    } else if lacks_key && has(has_unspaced_key) {
        Some("put a space after the colon of a key")
    } else if says(&["flow mapping"]) && has(|line| line.contains('，')) {
        Some("inside { }, part the keys with `, ` in place of the full-width `，`")
    } else {
        CURES.iter().find(|(phrases, _)| says(phrases)).map(|&(_, cure)| cure)
    }
}

/// Whether a space that YAML does not know indents the line or follows its key.
fn has_odd_space(line: &str) -> bool {
    let after_key = line.split_once(':').map_or("", |(_, rest)| rest);
    [line.trim_start_matches([' ', '-']), after_key].iter().any(|text| text.starts_with(['\u{a0}', '\u{3000}']))
}

fn has_unspaced_key(line: &str) -> bool {
    let Some((key, value)) = line.trim().split_once(':') else { return false };
    key.chars().all(char::is_alphabetic) && value.starts_with(|c: char| !c.is_whitespace() && c != '/')
}

/// The message and the cure, if YAML has cut an unquoted value short.
pub fn for_cut(node: &Node, file: &str) -> Option<(&'static str, &'static str)> {
    let (written, after) = (file.get(node.span.clone())?, file.get(node.span.end..)?);
    let comment = match node.value {
        // A list's empty item is placed at the end of its line, and a key's empty value at its colon.
        Value::Null if after.is_empty() || after.starts_with(['\r', '\n']) => {
            file[..node.span.end].rsplit('\n').next()?.trim_start().strip_prefix("- #")
        }
        Value::Null if written.is_empty() => after.trim_start_matches([':', ' ']).strip_prefix('#'),
        _ if node.as_str()? == written => after.strip_prefix(" #"),
        _ => return None,
    };
    if comment.is_some_and(|comment| comment.starts_with(char::is_alphanumeric)) {
        return Some((
            "YAML would drop the end of this text, from ` #`, as a comment",
            "put quotes around the text, or a space after the `#` of a comment",
        ));
    }
    let rest = after.strip_prefix(',')?;
    let is_in_quotation = written.matches(['"', '“', '”', '「', '」']).count() % 2 == 1;
    let is_in_number =
        written.ends_with(|c: char| c.is_ascii_digit()) && rest.bytes().take_while(u8::is_ascii_digit).count() == 3;
    (is_in_quotation || is_in_number).then_some((
        "inside [ ] or { }, YAML would cut this text at its comma",
        "put single quotes around the whole text",
    ))
}
