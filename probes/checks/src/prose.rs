//! The counting rules: lines, words, characters, sentences, paragraphs and list items, read straight from the text.

use std::ops::Range;
use std::sync::LazyLock;

use specprobe_types::text::is_han;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    /// A blank line, a horizontal rule, a code fence, or the dashes under a table's header.
    Gap,
    Heading,
    Bullet,
    Numbered,
    Row,
    Code,
    Plain,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub kind: LineKind,
    pub indent: usize,
    pub whole: &'t str,
    /// The line without any heading, list or quotation marker.
    pub content: &'t str,
}

/// Returns the byte range of the slice `part` within `text`, or `None` if it is a slice of another string.
pub(super) fn range_in(text: &str, part: &str) -> Option<Range<usize>> {
    let start = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (start + part.len() <= text.len()).then_some(start..start + part.len())
}

/// Returns the slice of `text` from the start of `first` to the end of `last`.
fn spanning<'t>(text: &'t str, first: &'t str, last: &str) -> &'t str {
    range_in(text, first).zip(range_in(text, last)).map_or(first, |(first, last)| &text[first.start..last.end])
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut in_code = false;
    text.lines().map(move |raw| {
        let whole = raw.trim();
        let is_fence =
            (whole.starts_with("```") || whole.starts_with("~~~")) && !whole.trim_start_matches('`').contains('`');
        in_code ^= is_fence;
        let (kind, content) = match (is_fence || whole.is_empty(), in_code) {
            (true, _) => (LineKind::Gap, &whole[..0]),
            (_, true) => (LineKind::Code, whole),
            _ => classify(whole.trim_start_matches(['>', ' '])),
        };
        Line { kind, indent: raw.len() - raw.trim_start().len(), whole, content: content.trim_start() }
    })
}

fn classify(line: &str) -> (LineKind, &str) {
    let unhashed = line.trim_start_matches('#');
    if line.bytes().all(|byte| b"-*_=|: ".contains(&byte)) {
        (LineKind::Gap, &line[..0])
    } else if unhashed.len() < line.len() && unhashed.starts_with(' ') {
        (LineKind::Heading, unhashed)
    } else if let Some(rest) = line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(char::is_whitespace)) {
        (LineKind::Bullet, rest)
    } else if let Some(rest) = line.strip_prefix(['•', '·', '●', '▪', '◦']) {
        (LineKind::Bullet, rest)
    } else if let Some(rest) = after_number(line) {
        (LineKind::Numbered, rest)
    } else {
        (if line.starts_with('|') { LineKind::Row } else { LineKind::Plain }, line)
    }
}

fn after_number(line: &str) -> Option<&str> {
    let digits = line.strip_prefix(['(', '（']).unwrap_or(line);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest =
        after.strip_prefix(['.', ')', '、', '．', '）']).filter(|_| (1..=3).contains(&(digits.len() - after.len())));
    let stands_apart =
        |rest: &&str| !after.starts_with('.') || rest.starts_with(|c: char| c == ' ' || c == '*' || !c.is_ascii());
    rest.filter(stands_apart).or_else(|| line.strip_prefix(|c| ('①'..='⑳').contains(&c)))
}

/// Returns whether a character is from a script written without spaces, where each character counts as a word.
pub(super) fn is_unspaced(c: char) -> bool {
    is_han(c) || matches!(c, '\u{3041}'..='\u{30fa}' | '\u{4dc0}'..='\u{4dff}')
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Letter,
    /// Can be part of a word, but is not a word by itself.
    Joiner,
    Separator,
    Word,
}

fn role(c: char) -> Role {
    match c {
        _ if c.is_ascii_alphanumeric() => Role::Letter,
        ' ' | '\t' | '|' | '"' => Role::Separator,
        _ if c.is_ascii() => Role::Joiner,
        _ if is_unspaced(c) => Role::Word,
        _ if c.is_alphanumeric() => Role::Letter,
        '—' | '…' | '\u{3000}'..='\u{303f}' | '\u{ff00}'..='\u{ff65}' => Role::Separator,
        _ if c.is_whitespace() => Role::Separator,
        _ => Role::Joiner,
    }
}

/// In a step of [`word_count`], these bits say that a word starts, and that a word is left open.
const STARTS: u8 = 1;
const OPEN: u8 = 2;

/// Returns what a character does to a word count. The low two bits apply outside a word, and the next two inside one.
fn step(role: Role) -> u8 {
    let (outside, inside) = match role {
        Role::Letter => (STARTS | OPEN, OPEN),
        Role::Word => (STARTS, STARTS),
        Role::Joiner => (0, OPEN),
        Role::Separator => (0, 0),
    };
    outside | inside << OPEN
}

/// The step of a character by its first byte, or `None` if that byte is not enough. Continuation bytes are joiners, so
/// they do not affect the count.
static STEP_BY_BYTE: LazyLock<[Option<u8>; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as u8 {
        ascii @ ..0x80 => Some(step(role(ascii.into()))),
        0x80..0xc0 => Some(step(Role::Joiner)),
        // U+4000 to U+9FFF, which is nearly all of Chinese.
        0xe4..=0xe9 => Some(step(Role::Word)),
        _ => None,
    })
});

pub(super) fn word_count(text: &str) -> usize {
    let steps = &*STEP_BY_BYTE;
    let count = |Line { content, .. }: Line| {
        let (mut count, mut state) = (0, 0);
        for (at, byte) in content.bytes().enumerate() {
            let step = steps[usize::from(byte)]
                .unwrap_or_else(|| step(content[at..].chars().next().map_or(Role::Joiner, role)));
            // A shift picks the half that applies. It is three times as fast as a branch for every byte.
            state = step >> (state & OPEN);
            count += usize::from(state & STARTS);
        }
        count
    };
    lines(text).map(count).sum()
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs =
        lines(text).flat_map(|line| line.content.split_inclusive(|c| matches!(role(c), Role::Separator | Role::Word)));
    let split = runs.flat_map(|run| {
        let (before, last) = run.split_at(run.trim_end_matches(is_unspaced).len());
        [before.trim_matches(|c| role(c) != Role::Letter), last]
    });
    split.filter(|word| !word.is_empty())
}

/// Returns the visible characters, skipping markers, emphasis, cell borders and link targets.
pub(super) fn characters(text: &str) -> impl Iterator<Item = char> {
    lines(text).flat_map(|line| {
        let is_markup = move |c: char| {
            line.kind != LineKind::Code && (c == '*' || c == '`' || c == '|' && line.kind == LineKind::Row)
        };
        let mut parts = line.content.split("](");
        let first = parts.next().into_iter().flat_map(str::chars);
        let after_links = parts.flat_map(|part| part.split_once(')').map_or(part, |(_, after)| after).chars());
        let mut brackets = line.content.matches("](").count();
        first.chain(after_links).filter(move |&c| {
            let opens_link = c == '[' && brackets > 0;
            brackets -= usize::from(opens_link);
            !opens_link && !is_markup(c)
        })
    })
}

/// Groups lines into blocks. `starts` says whether a line begins a new block, and `skips` whether it belongs to none.
fn blocks<'t>(
    text: &'t str,
    starts: impl Fn(&Line) -> bool,
    skips: impl Fn(&Line) -> bool,
) -> Vec<(Line<'t>, &'t str)> {
    let (mut blocks, mut is_open) = (Vec::<(Line, &str)>::new(), false);
    for line in lines(text) {
        match blocks.last_mut() {
            _ if skips(&line) => {}
            Some((first, block)) if is_open && !starts(&line) => *block = spanning(text, first.content, line.whole),
            _ => blocks.push((line, line.content)),
        }
        is_open = !skips(&line);
    }
    blocks
}

fn is_item(line: &Line) -> bool {
    matches!(line.kind, LineKind::Bullet | LineKind::Numbered)
}

fn is_not_prose(line: &Line) -> bool {
    matches!(line.kind, LineKind::Gap | LineKind::Heading | LineKind::Row | LineKind::Code)
}

pub(super) fn paragraphs(text: &str) -> Vec<&str> {
    let blocks = blocks(text, |_| false, is_not_prose);
    // Chinese often has one paragraph per line, with no blank lines between them.
    if let [(_, only)] = blocks[..]
        && lines(only).all(|line| line.kind == LineKind::Plain && line.whole.ends_with(['。', '！', '？', '”']))
    {
        return only.lines().map(str::trim).collect();
    }
    blocks.into_iter().map(|(first, block)| spanning(text, first.whole, block)).collect()
}

/// Returns each list item's first line and its text, excluding nested items.
pub(super) fn items(text: &str) -> Vec<(Line<'_>, &str)> {
    let mut items = blocks(text, |line| is_item(line) || line.indent == 0, is_not_prose);
    items.retain(|(first, _)| is_item(first));
    items
}

/// Returns the top-level list items and the nested items separately.
pub(super) fn items_by_depth(text: &str) -> (Vec<&str>, Vec<&str>) {
    let items = items(text);
    let outermost = items.iter().map(|(first, _)| first.indent).min().unwrap_or(0) + 1;
    let those = |is_nested| {
        items.iter().filter(|(first, _)| (first.indent > outermost) == is_nested).map(|(_, own)| *own).collect()
    };
    (those(false), those(true))
}

const ABBREVIATIONS: [&str; 20] = [
    "mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "e.g", "i.e", "fig", "approx", "inc", "ltd", "co", "u.s",
    "p.s", "p.p.s", "cf",
];

pub(super) fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    for (_, block) in blocks(text, is_item, is_not_prose) {
        let mut start = 0;
        for (at, stop) in block.match_indices(['.', '!', '?', '。', '！', '？', '।', '؟']) {
            if at < start {
                continue;
            }
            let rest = block[at + stop.len()..].trim_start_matches(|c| ".!?。！？\"'”’)）」』]*_".contains(c));
            if !stop.is_ascii() || ends_sentence(&block[start..at], stop, rest) {
                sentences.push(&block[start..block.len() - rest.len()]);
                start = block.len() - rest.len();
            } else if rest.len() + at + 8 < block.len() {
                // Skip a long run of punctuation at once, rather than rescanning it for each mark.
                sentences.push(&block[start..block.len() - rest.len()]);
                start = block.len() - rest.len();
            }
        }
        sentences.push(&block[start..]);
    }
    sentences.into_iter().map(str::trim).filter(|sentence| sentence.contains(char::is_alphanumeric)).collect()
}

fn ends_sentence(before: &str, stop: &str, after: &str) -> bool {
    if after.starts_with(|c: char| !c.is_whitespace() && !is_han(c)) {
        return false;
    }
    let word = before.rsplit(|c: char| !c.is_ascii_alphabetic() && c != '.').next().unwrap_or_default();
    let is_initial = word.len() == 1
        && word != "I"
        && word.starts_with(char::is_uppercase)
        && before.len() > 1
        && before[..before.len() - 1].ends_with(' ');
    let goes_on = after.trim_start().starts_with(char::is_lowercase) && (word.contains('.') || word == "etc");
    stop != "." || !(is_initial || goes_on || ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word)))
}
