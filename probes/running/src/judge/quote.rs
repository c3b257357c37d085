//! Finding a judge's quote in the text that it claims to quote.

use std::cell::OnceCell;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// How near the end of a text its last words must be, in bytes of normalized text.
const CLOSING: usize = 300;
/// The minimum number of normalized characters for a quote to be allowed one typo.
const SHORTEST_MISTYPED: usize = 10;
/// The maximum number of candidates tried for a mistyped quote, which bounds the search in a repetitive text.
const PLACES_TRIED: usize = 60;

pub(super) struct Quotable<'a> {
    text: &'a str,
    essence: OnceCell<Essence>,
}

/// A text normalized to ignore what a faithful copy may change: case, width, spacing, Markdown marks and the style of
/// quotes and dashes.
struct Essence {
    text: String,
    /// For each byte of `text`, the offset of the original character that it came from.
    origins: Vec<usize>,
}

impl Essence {
    fn of(original: &str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (start, c) in original.char_indices() {
            text.extend(std::iter::once(c).nfkd().flat_map(char::to_lowercase).filter_map(plain));
            origins.resize(text.len(), start);
        }
        Self { text, origins }
    }
}

fn plain(c: char) -> Option<char> {
    match c {
        '*' | '_' | '`' | '#' | '|' | '\\' | '\u{200b}' | '\u{feff}' => None,
        '"' | '\'' | '‘' | '’' | '“' | '”' | '「' | '」' | '『' | '』' => None,
        '‐' | '–' | '—' | '−' => Some('-'),
        '。' => Some('.'),
        '、' => Some(','),
        _ => (!c.is_whitespace()).then_some(c),
    }
}

impl<'a> Quotable<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, essence: OnceCell::new() }
    }

    /// Returns whether the text has no words to quote.
    pub fn is_blank(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    /// Finds a quote, and returns it exactly as it appears in the text.
    pub fn find(&self, quote: &str) -> Option<&'a str> {
        let quote = quote.trim();
        // A single letter or punctuation mark appears in any text, so it proves nothing.
        let is_telling = |c: &char| c.is_alphanumeric() || !(c.is_ascii() || "《》〈〉【】〔〕·".contains(*c));
        let weight: usize = Essence::of(quote).text.chars().filter(is_telling).map(char::len_utf8).sum();
        if weight < 2 && quote != self.text.trim() && !quote.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if let Some(start) = self.text.find(quote) {
            return Some(&self.text[start..start + quote.len()]);
        }
        let (found, origins) = (self.locate(quote)?, &self.essence().origins);
        Some(&self.text[origins[found.start]..self.text.ceil_char_boundary(origins[found.end - 1] + 1)])
    }

    pub fn ends_with(&self, quote: &str) -> bool {
        let quote = Essence::of(quote).text;
        let (quote, text) = (quote.trim_matches('.'), &self.essence().text);
        let ending = &text[text.floor_char_boundary(text.len().saturating_sub(CLOSING + quote.len()))..];
        !quote.is_empty() && seek(ending, quote).is_some()
    }

    fn essence(&self) -> &Essence {
        self.essence.get_or_init(|| Essence::of(self.text))
    }

    /// Finds a quote in the normalized text. If it has ellipses, every part must appear in order, and the longest part
    /// is returned.
    fn locate(&self, quote: &str) -> Option<Range<usize>> {
        let (quote, text) = (Essence::of(quote).text, &self.essence().text);
        let parts = quote.split("...").map(|part| part.trim_matches('.')).filter(|part| !part.is_empty());
        let mut from = 0;
        let next = |part: &str| {
            let found = seek(&text[from..], part)?;
            let start = from + found.start;
            from += found.end;
            Some(start..from)
        };
        parts.map(next).collect::<Option<Vec<_>>>()?.into_iter().max_by_key(Range::len).filter(|part| part.len() > 1)
    }
}

/// Finds `words` in `text`, allowing one typo that does not change a number.
fn seek(text: &str, words: &str) -> Option<Range<usize>> {
    if let Some(start) = text.find(words) {
        return Some(start..start + words.len());
    }
    let length = words.chars().count();
    if length < SHORTEST_MISTYPED {
        return None;
    }
    // A single typo leaves either the first or the last third intact.
    let third = words.len() / 3;
    let (head, tail) = (&words[..words.floor_char_boundary(third)], &words[words.ceil_char_boundary(2 * third)..]);
    let lengths = [length, length + 1, length - 1];
    let from_head = text.match_indices(head).flat_map(|(start, _)| {
        lengths.map(|length| start..start + text[start..].chars().take(length).map(char::len_utf8).sum::<usize>())
    });
    let from_tail = text.match_indices(tail).map(|(start, _)| start + tail.len()).flat_map(|end| {
        lengths.map(|length| end - text[..end].chars().rev().take(length).map(char::len_utf8).sum::<usize>()..end)
    });
    let numbers = |text: &str| -> Vec<String> {
        let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.').map(|run| run.trim_matches('.'));
        runs.filter(|run| !run.is_empty()).map(Into::into).collect()
    };
    let is_near = |found: &str| strsim::osa_distance(found, words) <= 1 && numbers(found) == numbers(words);
    from_head.chain(from_tail).take(PLACES_TRIED).find(|range| is_near(&text[range.clone()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faithful_copy_is_found_as_it_stands() {
        let text = Quotable::new("We’re **sorry** for the\ndelay — it ships on Friday. 订单（ＡＢ１２）已发出。");
        assert_eq!(text.find("we're sorry for the delay - it"), Some("We’re **sorry** for the\ndelay — it"));
        assert_eq!(text.find("订单(AB12)已发出"), Some("订单（ＡＢ１２）已发出"));
        assert_eq!(text.find("sorry … ships on Friday."), Some("ships on Friday"));
    }

    #[test]
    fn one_slip_in_a_long_quote_is_mended() {
        let text = Quotable::new("Your parcel ships on Friday. 您的包裹将在本周五之前寄出。");
        for quote in
            ["parcel shps on Friday", "pracel ships on Friday", "parcel ships onn Friday", "parcel shops on Friday"]
        {
            assert_eq!(text.find(quote), Some("parcel ships on Friday"), "{quote}");
        }
        assert_eq!(text.find("包裹将再本周五之前寄出"), Some("包裹将在本周五之前寄出"));
        assert!(text.ends_with("包裹将再本周五之前寄出"));
        for quote in ["shps on", "parcl shps on Friday", "parcel ships on 5 Friday", "将在本周六"] {
            assert_eq!(text.find(quote), None, "{quote}");
        }
    }

    #[test]
    fn anything_else_is_not() {
        let text = Quotable::new("It ships on Friday, for 25 euros.");
        for quote in ["It ships on Monday", "for 2.5 euros", "Friday ... It ships", "", " ", ".", "s", "**", "s ... o"]
        {
            assert_eq!(text.find(quote), None, "{quote}");
        }
    }

    #[test]
    fn chinese_punctuation_shows_nothing_either() {
        let text = Quotable::new("您好，《须知》已寄出——请查收……“好”！还有、吗？没了。");
        for quote in ["，", "。", "！", "？", "、", "《", "——", "……", "“", "”！"] {
            assert_eq!(text.find(quote), None, "{quote}");
        }
        assert_eq!(text.find("寄出"), Some("寄出"));
    }

    #[test]
    fn what_is_found_is_always_part_of_the_text() {
        let pieces = ["a", "B", " ", "é", "e\u{301}", "ﬁ", "İ", "中", "。", "…", "...", "*", "😀", "\n", "１"];
        let mut random = fastrand::Rng::with_seed(11);
        let mut draw =
            |most| (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
        let mut found = 0;
        for _ in 0..20_000 {
            let (text, quote) = (draw(20), draw(4));
            if let Some(passage) = Quotable::new(&text).find(&quote) {
                assert!(text.contains(passage), "{quote:?} in {text:?}");
                found += 1;
            }
        }
        assert!(found > 1000);
    }
}
