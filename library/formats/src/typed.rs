//! Recognizes list markers that people type or paste from a word processor, where Markdown or YAML would need `- `.

use std::sync::LazyLock;

use regex::Regex;

static MARKED: LazyLock<Regex> = LazyLock::new(|| {
    line_in_one_of(&[
        r"[•·●◦▪■◆①-⑳](.*)",
        r"[-*－–—]\s(.*)",
        r"[(（]?(?:[0-9０-９]{1,2}|[一二三四五六七八九十]{1,3})[、)）](.*)",
        // Not `-5`, `--all`, `**bold**` or `1.5`.
        r"(?:[-－]|[0-9０-９]{1,2}[.．])([^0-9０-９*-].*)",
    ])
});

/// Builds a pattern that matches a whole line in any of these forms.
pub(crate) fn line_in_one_of(forms: &[&str]) -> Regex {
    Regex::new(&format!("^(?:{})$", forms.join("|"))).expect("the pattern is valid")
}

/// Returns the text after a line's bullet or number, or `None` if it has neither.
pub(crate) fn list_item(line: &str) -> Option<&str> {
    let line = line.trim();
    // Most lines start with a letter, so skip the search for those.
    if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let (_, [item]) = MARKED.captures(line)?.extract();
    // `1、2、3月` is a series of numbers, not a list item.
    let is_series = item.trim_start_matches(char::is_numeric).starts_with('、');
    Some(item.trim()).filter(|item| !item.is_empty() && !is_series)
}
