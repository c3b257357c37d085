//! Splits a sentence into tokens: words, single Chinese characters, numbers, quotations and punctuation marks.

use std::ops::Range;

use specprobe_types::text::is_han;

/// The kind of a token. A rule can match any token of a kind, as in `<digits>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Lower,
    Capital,
    /// A code-like word, such as `ticket_id`, `createdAt`, `user.name` or `P0`.
    Identifier,
    File,
    Han,
    Digits,
    Quote,
    /// Text in backticks.
    Code,
    /// `/pattern/` or `^pattern$`.
    Regex,
    Variable,
    Mark,
    /// Follows the last token.
    End,
}

/// The names that rules use for the kinds, in the order of [`Kind`].
pub const KIND_NAMES: [&str; 12] =
    ["lower", "capital", "identifier", "file", "han", "digits", "quote", "code", "regex", "variable", "mark", "end"];

const FILE_ENDINGS: [&str; 10] = ["md", "csv", "tsv", "json", "txt", "xlsx", "docx", "pdf", "html", "yaml"];

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Returns the tokens of `text`. White space and Markdown's bold markers are not tokens.
pub fn scan(text: &str) -> impl Iterator<Item = Token> {
    let mut start = 0;
    let has_bold = text.contains("**") && text.split(|c| c != '*').filter(|run| *run == "**").count() % 2 == 0;
    std::iter::from_fn(move || {
        loop {
            start = text.len() - text[start..].trim_start().len();
            let (kind, length) = next(&text[..start], &text[start..])?;
            let span = start..start + length;
            start = span.end;
            if !has_bold || &text[span.clone()] != "**" {
                return Some(Token { kind, span });
            }
        }
    })
}

impl Token {
    /// Writes the token's lexicon spelling to `spelling`: lower case, with full-width forms converted to ASCII.
    pub fn spell(&self, text: &str, spelling: &mut String) {
        let written = &text[self.span.clone()];
        spelling.clear();
        if written == "-" && text[self.span.end..].starts_with(' ') {
            // A hyphen with a space after it is a dash.
            spelling.push('—');
        } else if written.is_ascii() {
            spelling.push_str(written);
        } else {
            spelling.extend(written.chars().map(narrow));
        }
        spelling.make_ascii_lowercase();
    }
}

/// Returns the plain form of a full-width or typographic character.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '。' => '.',
        '’' => '\'',
        '–' => '—',
        '−' => '-',
        _ => c,
    }
}

/// Returns the kind and byte length of the token at the start of `rest`.
fn next(before: &str, rest: &str) -> Option<(Kind, usize)> {
    let first = rest.chars().next()?;
    let enclosed = match first {
        _ if is_han(first) => return Some((Kind::Han, first.len_utf8())),
        _ if first.is_alphabetic() || first == '_' => return Some(word(rest)),
        _ if is_digit(first) => return Some((Kind::Digits, joined_run(rest, is_digit, &['.', ',']))),
        '\'' | '’' if !before.ends_with(' ') && is_lone_s(&rest[first.len_utf8()..]) => {
            Some((Kind::Mark, first.len_utf8() + 1))
        }
        '"' | '“' | '”' | '＂' => quotation(rest, &['"', '“', '”', '＂']),
        '\'' | '‘' if !before.ends_with(is_letter) => quotation(rest, &['\'', '’']),
        '「' | '『' => quotation(rest, &['」', '』']),
        '`' if !rest.starts_with("``") => quotation(rest, &['`']).map(|(_, length)| (Kind::Code, length)),
        '{' if rest.starts_with("{{") => rest.find("}}").map(|end| (Kind::Variable, end + 2)),
        '/' if !before.ends_with(is_letter) && !before.ends_with('<') => slashed(before, rest),
        '^' => rest.find('$').map(|end| (Kind::Regex, end + 1)),
        '*' | '`' | '#' | '=' => Some((Kind::Mark, rest.len() - rest.trim_start_matches(first).len())),
        '-' if rest.starts_with("--") => Some((Kind::Mark, rest.len() - rest.trim_start_matches('-').len())),
        _ => None,
    };
    enclosed.or(Some((Kind::Mark, first.len_utf8())))
}

/// Returns whether the text after an apostrophe is the "s" of a word such as "row's" or "it's".
fn is_lone_s(after: &str) -> bool {
    after.strip_prefix('s').is_some_and(|rest| !rest.starts_with(|c| is_letter(c) || c == '\''))
}

fn is_digit(c: char) -> bool {
    narrow(c).is_ascii_digit()
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && c.is_alphanumeric() && !is_han(c)
}

/// Returns the byte length of the leading run of `belongs` characters, including any joiner between two of them.
fn joined_run(text: &str, belongs: impl Fn(char) -> bool, joiners: &[char]) -> usize {
    let goes_on = |&(at, c): &(usize, char)| {
        belongs(c) || joiners.contains(&c) && text[at + c.len_utf8()..].starts_with(&belongs)
    };
    text.char_indices().find(|next| !goes_on(next)).map_or(text.len(), |(end, _)| end)
}

fn word(rest: &str) -> (Kind, usize) {
    // This is a fast path for plain lower-case words, which are the most common.
    let plain = rest.bytes().take_while(u8::is_ascii_lowercase).count();
    if rest[plain..].starts_with([' ', ',']) {
        return (Kind::Lower, plain);
    }
    let whole = &rest[..joined_run(rest, is_letter, &['.', '\'', '’'])];
    let word = whole.strip_suffix("'s").or(whole.strip_suffix("’s")).unwrap_or(whole);
    let is_capital = word.starts_with(char::is_uppercase);
    let kind = if word.rsplit_once('.').is_some_and(|(_, ending)| FILE_ENDINGS.contains(&ending)) {
        Kind::File
    } else if word.contains(|c: char| matches!(c, '_' | '.' | '0'..='9') || !is_capital && c.is_uppercase()) {
        Kind::Identifier
    } else if is_capital {
        Kind::Capital
    } else {
        Kind::Lower
    };
    (kind, word.len())
}

/// Finds the end of a quotation. An apostrophe inside a word does not close it.
fn quotation(rest: &str, closers: &[char]) -> Option<(Kind, usize)> {
    let ends = rest.char_indices().skip(1).filter(|(_, c)| closers.contains(c));
    let mut ends = ends.map(|(at, c)| (c, at + c.len_utf8()));
    let (_, end) = ends.find(|&(c, end)| narrow(c) != '\'' || !rest[end..].starts_with(is_letter))?;
    Some((Kind::Quote, end))
}

/// Finds the end of `/pattern/`. Slashes that separate a list, as in 高/中/低, do not start a pattern.
fn slashed(before: &str, rest: &str) -> Option<(Kind, usize)> {
    let is_closing = |&(at, _): &(usize, &str)| {
        let after = &rest[at + 1..];
        at > 1 && !rest[..at].ends_with('\\') && !after.strip_prefix('i').unwrap_or(after).starts_with(is_letter)
    };
    let (end, _) = rest.match_indices('/').find(is_closing)?;
    let is_apart = before.is_empty() || before.ends_with([' ', ':', '：']);
    let is_pattern = !rest[1..].starts_with(' ') && (is_apart || rest[..end].contains(['\\', '^', '[', '$']));
    is_pattern.then(|| (Kind::Regex, end + 1 + usize::from(rest[end + 1..].starts_with('i'))))
}
