//! Extracts the class labels that a check compares. Reports build confusion tables from them.

use specprobe_types::record::{Labels, Verdict};
use specprobe_types::text::{Language, is_han};
use unicode_normalization::UnicodeNormalization;

use super::answer::Context;
use super::document::Piece;
use super::finding::{Found, beginning, shortened};
use super::fold::fold;
use super::numeral::lone_value;
use super::{Check, Test, Text, scope};

/// The maximum length of a label in characters. A longer value is an answer rather than a class name.
const LONGEST_LABEL: usize = 60;
/// The maximum number of words in text that is clearly just a label. Two Chinese characters count as one word.
const MOST_WORDS: usize = 3;

/// Normalizes folded text as a single value: strips quotation marks and a final full stop, and normalizes a number.
pub(super) fn plain(folded: &str) -> String {
    let marks = [' ', '"', '\'', ',', '#', '。'];
    let bare = folded.trim_start_matches(marks).trim_end_matches(|c| c == '.' || marks.contains(&c));
    lone_value(bare).unwrap_or_else(|| bare.into())
}

/// Returns whether a piece might state a label among other words, as in "Category: bug" or "It looks like a defect".
pub(super) fn may_stand_in(label: &Text, piece: Piece, language: Language) -> Found<bool> {
    let text = piece.readable();
    let han = text.chars().filter(|c| is_han(*c)).count();
    let is_prose = text.split_whitespace().count().max(han / 2) > MOST_WORDS;
    Ok(is_prose || text.contains([':', '：']) || piece.search(&label.filled(language)?.needle, true, 1).1.is_some())
}

impl Check {
    /// Returns the expected and given labels, if the check compares one output value with a short value from the case.
    pub(super) fn labels(&self, root: Piece, verdict: Verdict, context: &Context) -> Option<Labels> {
        let loosely = |text: &str| plain(&fold(text)).nfc().collect();
        let (wanted, compared): (_, fn(&str) -> String) = match &self.test {
            Test::Equals(text) => (text, |text| text.trim().into()),
            Test::OneOf(options) if options.len() == 1 => (&options[0], loosely),
            Test::Label(label) => (label, loosely),
            _ => return None,
        };
        if !wanted.is_from_case() || !verdict.is_scored() {
            return None;
        }
        let expected = Some(compared(wanted.as_str())).filter(|label| beginning(label, LONGEST_LABEL) == label)?;
        let given = match scope::select(&self.scope, &[root], context).as_deref() {
            Ok([_]) if verdict == Verdict::Pass => expected.clone(),
            Ok([piece]) => compared(&piece.readable()),
            Ok(_) => return None,
            Err(_) => String::new(),
        };
        let given = if given == expected { given } else { shortened(&given, LONGEST_LABEL) };
        Some(Labels { expected, given: Some(given).filter(|label| !label.is_empty()) })
    }
}
