//! Chooses a title that distinguishes a spec from others.

use std::path::Path;

use specprobe_types::text::is_han;

use super::place::Place;

/// Words that name the kind of document, not its subject. Longer phrases come first.
const KINDS: &[&str] = &[
    "product requirements document",
    "feature specification",
    "bugfix requirements document",
    "requirements specification",
    "requirements document",
    "specification deltas",
    "specification delta",
    "specifications",
    "specification",
    "feature spec",
    "spec deltas",
    "spec delta",
    "delta spec",
    "requirements",
    "requirement",
    "deltas",
    "delta",
    "specs",
    "spec",
    "prd",
    "产品需求文档",
    "需求规格说明书",
    "需求规格说明",
    "功能规格说明",
    "功能需求文档",
    "需求文档",
    "需求说明",
    "需求规格",
    "功能规格",
    "功能规范",
    "规格说明",
];
/// Like `KINDS`, but removed only before a colon or when alone, so "Dark mode feature" keeps its last word.
const LABELS: &[&str] =
    &["feature", "capability", "change", "readme", "index", "bugfix", "docs", "功能", "需求", "规格", "规范"];
const SEPARATORS: &[char] = &[' ', ':', '：', '-', '–', '—', '|'];

/// Returns the first of the `written` titles that names a subject, or else a title made from the path.
pub fn choose<'a>(written: impl IntoIterator<Item = &'a str>, place: &Place) -> String {
    let own = written.into_iter().find_map(subject).unwrap_or_else(|| from_path(&place.path));
    // A capability's name recurs in every change that touches it, so add the change's name.
    let Some(change) = place.change().map(from_name) else { return own };
    if change.to_lowercase().contains(&own.to_lowercase()) { change } else { format!("{change}: {own}") }
}

fn subject(written: &str) -> Option<String> {
    let mut title = written.trim();
    if let Some((label, rest)) = title.split_once([':', '：']).or_else(|| title.split_once(" - "))
        && is_kind(label)
    {
        title = rest.trim_start_matches(SEPARATORS);
    }
    title = title.strip_prefix("Delta for ").unwrap_or(title);
    // Twice, for "Login Delta Specification".
    for _ in 0..2 {
        title = KINDS.iter().find_map(|kind| without_ending(title, kind)).unwrap_or(title).trim_end_matches(SEPARATORS);
    }
    let is_blank_form = title.starts_with('[') && title.ends_with(']') && title.matches('[').count() == 1;
    if is_kind(title) || is_blank_form || !title.chars().any(|c| !c.is_ascii() || c.is_alphabetic()) {
        return None;
    }
    let is_slug = title.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-');
    Some(if is_slug { words(title) } else { title.into() })
}

fn is_kind(text: &str) -> bool {
    let text = text.trim().to_lowercase();
    KINDS.iter().chain(LABELS).any(|kind| *kind == text)
}

fn without_ending<'a>(title: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = title.split_at_checked(title.len().checked_sub(ending.len())?)?;
    let is_whole = rest.is_empty() || rest.ends_with(SEPARATORS) || ending.starts_with(is_han);
    (end.eq_ignore_ascii_case(ending) && is_whole).then_some(rest)
}

fn from_path(path: &Path) -> String {
    let stem = path.with_extension("");
    stem.ancestors().map(from_name).find(|name| !name.is_empty() && !is_kind(name)).unwrap_or_else(|| from_name(&stem))
}

fn from_name(path: &Path) -> String {
    words(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// Converts a slug to words, so `2026-03-01-add-login` becomes `Add login`.
fn words(slug: &str) -> String {
    let parts: Vec<_> = slug.split(['-', '_', ' ']).filter(|part| !part.is_empty()).collect();
    let first = parts.iter().position(|part| !part.bytes().all(|b| b.is_ascii_digit() || b == b'.')).unwrap_or(0);
    let joined = parts[first..].join(" ");
    let mut letters = joined.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
