//! Finding a judge's quote in the text that it claims to quote.

use std::cell::OnceCell;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// How near the end of a text its last words must be, in bytes that count.
const CLOSING: usize = 300;

pub(super) struct Quotable<'a> {
    text: &'a str,
    essence: OnceCell<Essence>,
}

/// A text less what a faithful copy may lose: case, width, spacing, Markdown marks and the style of quotes and dashes.
struct Essence {
    text: String,
    /// For each of its bytes, where the character that it came from starts.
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

    /// Whether it has no words to quote.
    pub fn is_blank(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }

    /// The quoted words, exactly as they stand in the text.
    pub fn find(&self, quote: &str) -> Option<&'a str> {
        let quote = quote.trim();
        // A letter or a punctuation mark is in any text, and shows nothing.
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
        !quote.is_empty() && text.rfind(quote).is_some_and(|start| text.len() - start - quote.len() <= CLOSING)
    }

    fn essence(&self) -> &Essence {
        self.essence.get_or_init(|| Essence::of(self.text))
    }

    /// Where an ellipsis leaves words out, every part must be there, in order; the longest stands for them all.
    fn locate(&self, quote: &str) -> Option<Range<usize>> {
        let (quote, text) = (Essence::of(quote).text, &self.essence().text);
        let parts = quote.split("...").map(|part| part.trim_matches('.')).filter(|part| !part.is_empty());
        let mut from = 0;
        let next = |part: &str| {
            let start = from + text[from..].find(part)?;
            from = start + part.len();
            Some(start..from)
        };
        parts.map(next).collect::<Option<Vec<_>>>()?.into_iter().max_by_key(Range::len).filter(|part| part.len() > 1)
    }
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
