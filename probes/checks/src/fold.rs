//! Searches text while ignoring case, width, spacing and emphasis.
//!
//! Unlike `text::fold`, this can map a match back to the original text for quoting, and it copies plain runs in bulk.

use std::ops::Range;

use memchr::memmem::Finder;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use super::numeral::{Numeral, numerals};
use super::prose::is_unspaced;

pub(super) struct Folded {
    pub text: String,
    /// Pairs of `(folded offset, original offset)`, recorded wherever the difference between the two changes.
    shifts: Vec<(usize, usize)>,
}

/// Marks the bytes that may start a character that folding changes. Han and Hangul never change.
const NOTABLE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = matches!(byte as u8, b'\t'..=b'\r' | b'*' | b'`' | b'\\' | 0xc2..=0xe3 | 0xef..);
        byte += 1;
    }
    table
};

impl Folded {
    pub fn new(original: &str) -> Self {
        let mut folded = Self { text: String::with_capacity(original.len()), shifts: Vec::new() };
        let mut done = 0;
        while done < original.len() {
            let rest = &original[done..];
            let plain = if rest.starts_with(' ') { 0 } else { plain_length(rest.as_bytes()) };
            folded.text += &rest[..plain];
            let Some((c, length)) = unescape(&rest[plain..]) else { break };
            done += plain + length;
            let is_before_thousands =
                || original.as_bytes()[done..].iter().take_while(|b| b.is_ascii_digit()).take(4).count() == 3;
            // A Chinese comma separates two numbers, so it must not be folded into a thousands separator.
            if c == '，' && folded.text.ends_with(|c: char| c.is_ascii_digit()) && is_before_thousands() {
                folded.text += ", ";
            } else {
                folded.push(c);
            }
            let (last_folded, last_original) = folded.shifts.last().copied().unwrap_or_default();
            if folded.text.len() - last_folded != done - last_original {
                folded.shifts.push((folded.text.len(), done));
            }
        }
        folded.text.make_ascii_lowercase();
        folded
    }

    fn push(&mut self, c: char) {
        match c {
            '*' | '`' | '\u{200b}' | '\u{feff}' | '\u{ad}' | '\u{fe0f}' => {}
            '‘' | '’' => self.text.push('\''),
            '“' | '”' => self.text.push('"'),
            '‐' | '‑' | '−' => self.text.push('-'),
            _ if c.is_whitespace() => self.text.extend((!self.text.ends_with(' ')).then_some(' ')),
            _ => decompose_compatible(c, |part| self.text.extend(part.to_lowercase())),
        }
    }

    /// Returns the passage of `original` that corresponds to a range of the folded text.
    pub fn passage<'t>(&self, original: &'t str, range: Range<usize>) -> &'t str {
        let back = |offset: usize, shifts_passed: usize| {
            let (folded, original) = shifts_passed.checked_sub(1).map_or((0, 0), |index| self.shifts[index]);
            original + offset - folded
        };
        let [start, end] =
            [range.start, range.end].map(|offset| back(offset, self.shifts.partition_point(|shift| shift.0 <= offset)));
        let start = original.floor_char_boundary(start);
        original[start..original.ceil_char_boundary(end).max(start)].trim_end_matches(['*', '`', ' '])
    }
}

/// Returns the number of leading bytes that can be copied unchanged.
fn plain_length(bytes: &[u8]) -> usize {
    let mut after_space = false;
    let is_notable = |&byte: &u8| {
        let is_second_space = after_space & (byte == b' ');
        after_space = byte == b' ';
        NOTABLE[usize::from(byte)] | is_second_space
    };
    bytes.iter().position(is_notable).unwrap_or(bytes.len())
}

/// Returns the first character and its length in bytes, decoding JSON and Markdown escapes.
fn unescape(text: &str) -> Option<(char, usize)> {
    let coded = || char::from_u32(u32::from_str_radix(text.get(2..6)?, 16).ok()?);
    match text.as_bytes() {
        [b'\\', b'n' | b'r' | b't', ..] => Some((' ', 2)),
        [b'\\', b'u', ..] => Some(coded().map_or(('\\', 1), |c| (c, 6))),
        [b'\\', mark, ..] if mark.is_ascii_punctuation() => Some((char::from(*mark), 2)),
        _ => text.chars().next().map(|c| (c, c.len_utf8())),
    }
}

pub(super) fn fold(text: &str) -> String {
    Folded::new(text.trim()).text
}

#[derive(Clone, Debug)]
pub(super) struct Needle {
    /// The folded text, or the original if it consists only of markup.
    pub text: String,
    finder: Finder<'static>,
    /// Whether folding would erase the needle, in which case it is searched for in the unfolded text.
    pub is_markup: bool,
    /// The numbers in `text`, which are matched by value. Digits in a name such as `GPT-4` are excluded.
    numbers: Vec<Numeral>,
}

impl Needle {
    pub fn new(original: &str) -> Self {
        let is_markup = original.contains(['*', '`']) && !original.contains(char::is_alphanumeric);
        let folded = fold(original);
        let is_markup = is_markup || folded.trim().is_empty();
        let text = if is_markup { original.into() } else { folded.trim().to_owned() };
        let is_in_name = |number: &Numeral| {
            text[..number.range.start].trim_end_matches(['-', '_']).ends_with(|c: char| c.is_ascii_alphabetic())
        };
        let numbers = numerals(&text).into_iter().filter(|number| !is_in_name(number)).collect();
        Self { finder: Finder::new(&text).into_owned(), text, is_markup, numbers }
    }

    /// Returns the text with its last word inflected with -s, -ed and -ing.
    pub fn inflections(&self) -> [String; 3] {
        let text = &self.text;
        let is_vowel = |c: char| "aeiou".contains(c);
        if let Some(stem) = text.strip_suffix('y').filter(|stem| !stem.ends_with(is_vowel)) {
            return ["ies", "ied", "ying"].map(|ending| format!("{stem}{ending}"));
        }
        let plural = if ["s", "x", "z", "ch", "sh"].iter().any(|end| text.ends_with(end)) { "es" } else { "s" };
        // A very short word keeps its e, so that "the" does not give "thing", nor "see" give "seed".
        let stem = text.strip_suffix('e').filter(|stem| stem.len() > 2 || stem.starts_with(is_vowel)).unwrap_or(text);
        let before_ing = if text.ends_with("ee") { text } else { stem };
        // A short word doubles its last consonant, so that "car" does not give "cared".
        let is_short = text.len() <= 4 && text.chars().rev().take(3).map(is_vowel).eq([false, true, false]);
        let doubled = if is_short && !text.ends_with(['w', 'x', 'y']) { text.chars().last() } else { None };
        let doubled = doubled.map(String::from).unwrap_or_default();
        [format!("{text}{plural}"), format!("{stem}{doubled}ed"), format!("{before_ing}{doubled}ing")]
    }

    pub fn has_numbers(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Finds the occurrences in folded text. With `whole_words`, "war" does not match "toward", nor 5 match 0.5.
    pub fn find_in<'s>(&'s self, haystack: &'s str, whole_words: bool) -> impl Iterator<Item = Range<usize>> + 's {
        let spelled = self.finder.find_iter(haystack.as_bytes()).map(|start| start..start + self.text.len());
        let (spelled, by_value) = match whole_words && self.has_numbers() {
            true => (None, self.find_by_value(haystack, spelled)),
            false => (Some(spelled), Vec::new()),
        };
        spelled.into_iter().flatten().chain(by_value).filter(move |range| {
            !range.is_empty() && (!whole_words || is_edge(haystack, range.start) && is_edge(haystack, range.end))
        })
    }

    /// Finds the occurrences whose numbers have equal values. A literal match from `spelled` counts only if its digits
    /// are not a number, such as `192.168` in an IP address.
    fn find_by_value(&self, haystack: &str, spelled: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
        let numbers = numerals(haystack);
        let starting_from = |offset: usize| numbers.get(numbers.partition_point(|number| number.range.start < offset));
        let match_at = |first: &Numeral| {
            let start = haystack[..first.range.start].strip_suffix(&self.text[..self.numbers[0].range.start])?.len();
            let (mut end, mut done) = (start, 0);
            for wanted in &self.numbers {
                let number = starting_from(end + wanted.range.start - done)?;
                if number.value != wanted.value
                    || haystack[end..number.range.start] != self.text[done..wanted.range.start]
                {
                    return None;
                }
                (end, done) = (number.range.end, wanted.range.end);
            }
            haystack[end..].starts_with(&self.text[done..]).then(|| start..end + self.text.len() - done)
        };
        let has_no_number = |range: &Range<usize>| {
            let next = numbers.get(numbers.partition_point(|number| number.range.end <= range.start));
            next.is_none_or(|number| number.range.start >= range.end)
        };
        let same_first = numbers.iter().filter(|number| number.value == self.numbers[0].value);
        let mut found: Vec<_> = same_first.filter_map(match_at).chain(spelled.filter(has_no_number)).collect();
        found.sort_by_key(|range| range.start);
        found
    }
}

/// Returns whether `offset` is at a boundary, rather than inside a word or a number.
pub(super) fn is_edge(text: &str, offset: usize) -> bool {
    let in_word =
        |c: char| (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c) && !('가'..='힣').contains(&c);
    !(text[..offset].ends_with(in_word) && text[offset..].starts_with(in_word))
}
