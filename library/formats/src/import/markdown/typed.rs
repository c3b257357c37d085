//! Repairs Markdown that was typed with a Chinese keyboard, or pasted from a web page or a word processor.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_types::text::is_han;

use super::{topics, wording};
use crate::typed::{line_in_one_of, list_item};

/// Matches a heading that Markdown would treat as text, capturing its name and the rest of the line. Only the last form
/// has no markers.
static TYPED_HEADING: LazyLock<Regex> = LazyLock::new(|| {
    line_in_one_of(&[
        r"(?:<details>)?<(?:h[1-6]|summary)[^>]*>(?:<b>)?([^<]+)(?:</b>)?</(?:h[1-6]|summary)>()",
        r"【([^】]+)】[:：]?(.*)",
        r"[一二三四五六七八九十]+、([^:：]+)[:：]?(.*)",
        r"#*([^#*|>:：`\-\[][^:：]*)[:：]?(.*)",
    ])
});
/// The maximum length of such a heading, in bytes.
const LONGEST_HEADING: usize = 40;

/// Rewrites list and heading markers that Markdown would treat as text. Line numbers are preserved.
pub fn to_markdown(text: &str) -> String {
    let text = text.replace('\u{a0}', " ");
    let mut is_code = false;
    let is_text = |line: &str| {
        is_code ^= line.trim_start().starts_with("```");
        !is_code
    };
    let lines: Vec<_> = text.lines().zip(text.lines().map(is_text)).collect();
    // Do this only if the criteria have such a heading. Otherwise `一、背景` or `Tasks` is as likely to be an item.
    let heads_criteria = |line: &str| {
        topics::mentions_acceptance(line)
            && !line.trim_end().ends_with([':', '：'])
            && typed_heading(line).is_some_and(|(name, _)| topics::names_criteria(name))
    };
    let criteria_heading = lines.iter().find(|&&(line, is_text)| is_text && heads_criteria(line));
    let usual = criteria_heading.map(|(line, _)| style(line));
    let heading = |line| {
        let is_alike = usual? != Style::Bare && usual? == style(line);
        typed_heading(line).filter(|(name, _)| is_alike || topics::of_heading(name).is_some())
    };
    let mut tidied = String::with_capacity(text.len() + 1);
    for (line, is_text) in lines {
        let start = line.trim_start_matches([' ', '\t', '\u{3000}']);
        if let Some((name, rest)) = is_text.then(|| heading(line)).flatten() {
            tidied.extend(["**", name, "**: ", rest]);
        } else if let Some((mark, rest)) = is_text.then(|| mark(start)).flatten() {
            let indent = line[..line.len() - start.len()].replace('\u{3000}', " ");
            tidied.extend([&indent, mark, " ", rest.trim_start_matches([' ', '\u{3000}'])]);
        } else {
            tidied.push_str(line);
        }
        tidied.push('\n');
    }
    tidied
}

fn typed_heading(line: &str) -> Option<(&str, &str)> {
    let is_markdown = line.starts_with([' ', '\t']) || line.starts_with('#') && line.trim_matches('#').starts_with(' ');
    let (_, [name, rest]) = TYPED_HEADING.captures(line.trim_end()).filter(|_| !is_markdown)?.extract();
    let is_item = style(line) == Style::Bare && list_item(line).is_some();
    (name.len() <= LONGEST_HEADING && !is_item).then_some((name.trim(), rest.trim()))
}

/// The style of a typed heading. One in the same style as the criteria's heading may have any name.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Html,
    Brackets,
    Ordinal,
    Bare,
}

fn style(line: &str) -> Style {
    match line.chars().next() {
        Some('<') => Style::Html,
        Some('【') => Style::Brackets,
        _ if line.trim_start_matches(|c| "一二三四五六七八九十".contains(c)).starts_with('、') => {
            Style::Ordinal
        }
        _ => Style::Bare,
    }
}

/// Returns the Markdown marker that a line should have, and the text after its current marker.
fn mark(line: &str) -> Option<(&str, &str)> {
    let heading = line.trim_start_matches('#');
    if heading.len() < line.len() {
        let is_unspaced = heading.starts_with(|c: char| is_han(c) || c == '\u{3000}');
        return is_unspaced.then(|| (&line[..line.len() - heading.len()], heading));
    }
    if wording::checkbox(line).is_some_and(|(_, rest)| !rest.starts_with(['(', ':']))
        || line.starts_with(wording::TICKS)
    {
        return Some(("-", line));
    }
    let item = list_item(line)?;
    let mark = &line[..line.trim_end().len() - item.len()];
    let is_markdown = mark.is_ascii() && !mark.starts_with('(') && mark.ends_with([' ', '\t']);
    // A wrapped line may well start with `-v`, or with a dash between two thoughts.
    let is_prose = mark.starts_with('—') || (mark.is_ascii() && item.starts_with(|c: char| c.is_ascii_lowercase()));
    let has_words = item.starts_with(|c: char| c.is_alphanumeric() || c == '[') || !mark.is_ascii();
    (!is_markdown && !is_prose && has_words).then_some((if mark.contains(char::is_numeric) { "1." } else { "-" }, item))
}
