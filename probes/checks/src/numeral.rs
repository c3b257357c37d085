//! Finding the numbers in folded text, so that 1000 matches 1,000 and 5 does not match -5 or 0.5.

use std::ops::Range;

use specprobe_types::text::is_han;

use super::unit::pattern;

#[derive(Clone, Debug)]
pub(super) struct Numeral {
    /// The number's byte range, including any minus sign.
    pub range: Range<usize>,
    /// The value without separators or trailing zeros. It is a string so that long ids and leading zeros stay exact.
    pub value: String,
}

/// Returns the numbers in a text, in order. Digits with several dots, such as a version or an IP address, are skipped.
pub(super) fn numerals(text: &str) -> Vec<Numeral> {
    let mut found = Vec::new();
    for run in pattern!(r"[0-9]+(?:[.,][0-9]+)*").find_iter(text) {
        if is_grouped(text, run.range()) {
            found.push(Numeral::at(text, run.range()));
            continue;
        }
        let mut start = run.start();
        for digits in run.as_str().split(',') {
            found.extend((digits.matches('.').count() < 2).then(|| Numeral::at(text, start..start + digits.len())));
            start += digits.len() + 1;
        }
    }
    found
}

/// Returns the normalized value if the text is exactly one number.
pub(super) fn lone_value(text: &str) -> Option<String> {
    numerals(text).pop().filter(|only| only.range == (0..text.len())).map(|only| only.value)
}

/// Returns whether the commas in a run of digits are thousands separators, rather than list or cell separators.
fn is_grouped(text: &str, run: Range<usize>) -> bool {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    let is_cell = |c: char| c.is_ascii_alphanumeric();
    let is_listed = before.ends_with('[') && after.starts_with(']')
        || before.strip_suffix(',').is_some_and(|before| before.ends_with(is_cell))
        || after.strip_prefix(',').is_some_and(|after| after.starts_with(is_cell));
    !is_listed && pattern!(r"^[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?$").is_match(&text[run])
}

impl Numeral {
    fn at(text: &str, digits: Range<usize>) -> Self {
        let (mut before, mut value) = (&text[..digits.start], text[digits.clone()].replace(',', ""));
        if let Some(rest) = before.strip_suffix('.')
            && (rest.is_empty() || rest.ends_with([' ', '-', '(', '=', '$']))
            && !value.contains('.')
        {
            (before, value) = (rest, format!("0.{value}"));
        }
        if value.contains('.') {
            value.truncate(value.trim_end_matches('0').trim_end_matches('.').len());
        }
        if let Some(rest) = before.strip_suffix(['-', '–']).filter(|rest| !is_joined_by_dash(rest)) {
            (before, value) = (rest, format!("-{value}"));
        }
        Self { range: before.len()..digits.end, value }
    }
}

/// Returns whether a dash after `before` is a hyphen or a range, not a minus sign, as in `INV-5`, `3-5` and `3天-5天`.
fn is_joined_by_dash(before: &str) -> bool {
    let mut earlier = before.chars().rev();
    match earlier.next() {
        Some(unit) if is_han(unit) => earlier.take(2).find(|c| !is_han(*c)).is_some_and(|c| c.is_ascii_digit()),
        Some(last) => last.is_alphanumeric() || "%°)]-".contains(last),
        None => false,
    }
}
