//! A criterion's text as tokens.

use std::ops::Range;

use specprobe_checks::{Number, OutputLanguage};
use specprobe_types::Template;
use specprobe_types::text::{fold, is_han};

use super::groups::Group;
use super::token::{Tag, Token, Wording, tag_at};
use super::vocabulary::{CHINESE, ENGLISH};
use super::{labels, periods};

const FILE_ENDINGS: [&str; 11] =
    [".md", ".csv", ".tsv", ".xlsx", ".json", ".txt", ".html", ".pdf", ".png", ".docx", ".pptx"];

/// A word, a number, a Chinese character, a mark, or a whole quotation.
pub(super) struct Atom {
    pub folded: String,
    range: Range<usize>,
    is_quotation: bool,
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !is_han(c) || c == '_'
}

pub(super) fn atoms(text: &str) -> Vec<Atom> {
    let (mut atoms, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let after_letter = text[..start].ends_with(is_letter);
        let quotation = quotation_length(rest, after_letter);
        let length = quotation.unwrap_or_else(|| atom_length(rest, first));
        let is_hyphen = first == '-' && after_letter && rest[1..].starts_with(|c: char| c.is_ascii_alphabetic());
        if first == '\n' || !first.is_whitespace() && !is_hyphen {
            let written = &rest[..length];
            let folded = if written.is_ascii() || is_han(first) {
                written.to_ascii_lowercase()
            } else {
                fold(written).replace('’', "'")
            };
            atoms.push(Atom { folded, range: start..start + length, is_quotation: quotation.is_some() });
        }
        start += length;
    }
    atoms
}

/// Marks arrive reversed and mixed, so any of a family closes.
fn quotation_length(text: &str, after_letter: bool) -> Option<usize> {
    let opening = text.chars().next()?;
    let closers = match opening {
        '"' | '“' | '”' | '＂' => "\"”“＂",
        '\'' | '‘' | '’' if !after_letter => "'’‘",
        '`' if !text.starts_with("``") => "`",
        '「' => "」",
        '『' => "』",
        '《' => "》",
        '【' => "】",
        _ => return None,
    };
    let start = opening.len_utf8();
    let is_apostrophe = |end: usize| closers.starts_with('\'') && text[end..].starts_with(is_letter);
    let mut ends = text[start..].match_indices(|c| closers.contains(c)).map(|(at, mark)| start + at + mark.len());
    ends.find(|&end| !is_apostrophe(end))
}

fn atom_length(text: &str, first: char) -> usize {
    let run = |goes_on: &dyn Fn(char, &str) -> bool| {
        text.char_indices().find(|&(at, c)| !goes_on(c, &text[at + c.len_utf8()..])).map_or(text.len(), |(at, _)| at)
    };
    let digits = |text: &str| text.chars().take_while(|c| c.is_numeric() && !is_han(*c)).count();
    if let Some(placeholder) = Template(text).leading_placeholder() {
        placeholder.written.len()
    } else if let Some(length) = expression_length(text) {
        length
    } else if digits(text) > 0 {
        run(&|c, after| {
            c.is_numeric() && !is_han(c) || ".．".contains(c) && digits(after) > 0 || c == ',' && digits(after) == 3
        })
    } else if let Some(length) = date_layout_length(text) {
        length
    } else if text.starts_with("http://") || text.starts_with("https://") {
        run(&|c, after| c.is_ascii_graphic() && (!".,;)\"".contains(c) || after.starts_with(is_letter)))
    } else if is_letter(first) || text.starts_with("$.") {
        let joins = |c: char, after: &str| match c {
            '.' | '@' => after.starts_with(is_letter),
            '\'' | '’' => {
                after.starts_with(is_letter) && (!after.starts_with('s') || after[1..].starts_with(is_letter))
            }
            '-' => digits(after) > 0,
            '[' | '*' | ']' => text.split(' ').next().is_some_and(|word| word.contains("].") || word.contains("[]")),
            _ => c == '$',
        };
        run(&|c, after| is_letter(c) || joins(c, after))
    } else if "*-=#~`".contains(first) && run(&|c, _| c == first) >= 3 {
        run(&|c, _| c == first)
    } else {
        first.len_utf8()
    }
}

/// Of a regular expression without quotation marks: `^a+$`, `ORD-\d{4}`, `[A-Z]{2}`.
fn expression_length(text: &str) -> Option<usize> {
    if text.starts_with('^') {
        return Some(text.split(char::is_whitespace).next()?.rfind('$')? + 1);
    }
    let word = &text[..text.bytes().take(64).take_while(u8::is_ascii_graphic).count()];
    let is_expression = word.bytes().any(|byte| byte == b'\\' || byte == b']')
        && [r"\d", r"\w", "]{", "]+"].iter().any(|sign| word.contains(sign));
    is_expression.then(|| word.trim_end_matches(['.', ',']).len())
}

/// Of a layout such as `YYYY-MM-DD HH:mm` or `yyyy年M月d日`.
fn date_layout_length(text: &str) -> Option<usize> {
    if !text.starts_with(['y', 'Y', 'm', 'M', 'd', 'D', 'h', 'H']) {
        return None;
    }
    let is_part = |&(at, c): &(usize, char)| {
        "yYmMdDhHsST-/.:年月日".contains(c)
            || " ,".contains(c)
                && ["HH", "hh", "YY", "MM", "D,", "DD", " YY"].iter().any(|next| text[at + 1..].starts_with(next))
    };
    let end = text.char_indices().take(32).take_while(is_part).last().map(|(at, c)| at + c.len_utf8())?;
    let layout = text[..end].trim_end_matches(['.', ':', '-', '/']);
    let lower = layout.to_lowercase();
    let is_layout = lower.contains('m') && (lower.contains("yy") || lower.contains("hh:") || lower.contains("-dd"));
    (is_layout && !text[layout.len()..].starts_with(is_letter)).then_some(layout.len())
}

/// In whichever language explains more of the criterion.
pub(super) fn lex<'s>(text: &'s str, variables: &'s [&'s str]) -> (Wording<'s>, Vec<Token<'s>>) {
    let read = |is_chinese| {
        let wording = Wording { text, variables, is_chinese };
        (wording, tokens(wording))
    };
    let is_word = |token: &Token| token.text.contains(is_han) && !matches!(token.tag, Tag::Quote(_));
    let Some(chinese) = text.contains(is_han).then(|| read(true)).filter(|(_, tokens)| tokens.iter().any(is_word))
    else {
        return read(false);
    };
    let is_frame = |token: &&Token| token.tag.is_verb() || matches!(token.tag, Tag::Not | Tag::The | Tag::Bound(_));
    if chinese.1.iter().any(|token| is_frame(&token)) {
        return chinese;
    }
    Some(read(false)).filter(|english| english.1.iter().any(|token| is_frame(&token))).unwrap_or(chinese)
}

pub(super) fn tokens(wording: Wording<'_>) -> Vec<Token<'_>> {
    let (atoms, vocabulary) = (atoms(wording.text), if wording.is_chinese { &CHINESE } else { &ENGLISH });
    let (mut tokens, mut index) = (Vec::<Token>::new(), 0);
    while let Some(atom) = atoms.get(index) {
        let known = vocabulary.longest(atoms[index..].iter().map(|atom| atom.folded.as_str()));
        let (length, tag) =
            known.map_or_else(|| (1, tag_by_look(atom, wording)), |(length, tag)| (length, tag.clone()));
        let range = atom.range.start..atoms[index + length - 1].range.end;
        let is_abbreviation = atom.folded.contains('.')
            && tag != Tag::Code
            && tag != Tag::File
            && !atom.is_quotation
            && !matches!(tag, Tag::Number(_));
        index +=
            length + usize::from(is_abbreviation && atoms.get(index + length).is_some_and(|next| next.folded == "."));
        tokens.push(Token { tag, text: &wording.text[range.clone()], range });
    }
    periods::join(&mut tokens, wording);
    join_numerals(&mut tokens, wording);
    if wording.is_chinese {
        doubt_lone_characters(&mut tokens);
    }
    labels::protect(&mut tokens, wording);
    tokens
}

fn tag_by_look(atom: &Atom, wording: Wording) -> Tag {
    let (written, folded) = (&wording.text[atom.range.clone()], atom.folded.as_str());
    if atom.is_quotation {
        let mut inside = written.chars();
        let (_, _) = (inside.next(), inside.next_back());
        let inside = inside.as_str().trim();
        return match inside {
            "" => Tag::Unknown,
            _ if date_layout_length(inside) == Some(inside.len()) => Tag::DateLayout(inside.into()),
            _ => Tag::Quote(wording.literal(inside)),
        };
    }
    let variable = Template(written).leading_placeholder().map(|placeholder| placeholder.name);
    let is_identifier = folded.starts_with(|c| is_letter(c) || c == '$')
        && (folded.contains(|c: char| c.is_ascii_digit() || "_.[@".contains(c))
            || written.starts_with(char::is_lowercase) && written.contains(char::is_uppercase));
    match folded {
        "," => Tag::Comma,
        "、" | "/" | "|" => Tag::ListComma,
        ":" => Tag::Colon,
        "(" | "[" | "{" => Tag::Open,
        ")" | "]" | "}" => Tag::Close,
        "." | "。" | "!" | "?" | ";" | "\n" => Tag::Stop,
        "*" | "#" | "•" => Tag::Filler,
        _ if expression_length(written).is_some() => Tag::Quote(wording.literal(written)),
        _ if variable.is_some_and(|name| wording.variables.contains(&name.trim())) => {
            Tag::Number(Number::Variable(wording.literal(written)))
        }
        _ if folded.starts_with(|c: char| c.is_ascii_digit()) => folded
            .replace(',', "")
            .parse()
            .ok()
            .filter(|number: &f64| *number < 1e15)
            .map_or(Tag::Code, |number| Tag::Number(Number::Fixed(number))),
        _ if date_layout_length(written) == Some(written.len()) => Tag::DateLayout(written.into()),
        _ if FILE_ENDINGS.iter().any(|ending| folded.ends_with(ending)) && !folded.contains("://") => Tag::File,
        _ if is_identifier => Tag::Code,
        _ if folded.len() >= 3 && folded.starts_with(|c: char| "*-=#~`".contains(c)) => Tag::Symbols,
        _ if !wording.is_chinese => OutputLanguage::named(folded).map_or(Tag::Unknown, Tag::OutputLanguage),
        _ => Tag::Unknown,
    }
}

/// "two hundred", 三百五十, 1.5万, "3rd", 第二.
fn join_numerals<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    let mut index = 0;
    while index < tokens.len() {
        let digits = if let Tag::Number(number) = &tokens[index].tag { number.fixed() } else { None };
        let following = tokens[index + usize::from(digits.is_some())..].iter();
        let numerals: Vec<_> = following
            .map_while(|token| if let Tag::Numeral(value) = token.tag { Some(f64::from(value)) } else { None })
            .collect();
        let numerals = if digits.is_some() && numerals.first().is_some_and(|scale| *scale < 100.0) {
            &[]
        } else {
            numerals.as_slice()
        };
        let parts: Vec<_> = digits.iter().chain(numerals).copied().collect();
        if !parts.is_empty() {
            let (value, mut run) = (numeral_value(&parts, wording.is_chinese), index..index + parts.len());
            let has_suffix = tokens.get(run.end).is_some_and(|next| next.is(Group::OrdinalEnding));
            let has_prefix = *tag_at(tokens, index.wrapping_sub(1)) == Tag::Nth;
            run = run.start - usize::from(has_prefix)..run.end + usize::from(has_suffix);
            index = run.start;
            let tag = |value| {
                if has_prefix || has_suffix { Tag::Ordinal(value as u32) } else { Tag::Number(Number::Fixed(value)) }
            };
            wording.merge(tokens, run, value.map_or(Tag::Unknown, tag));
        }
        index += 1;
    }
}

/// Nothing for a loose pair such as 两三.
fn numeral_value(parts: &[f64], is_chinese: bool) -> Option<f64> {
    let is_scale = |part: f64| [1e2, 1e3, 1e4, 1e6, 1e8, 1e9].contains(&part) || is_chinese && part == 10.0;
    let (mut total, mut pending) = (0.0, 0.0);
    for (index, &part) in parts.iter().enumerate() {
        if index > 0 && is_scale(part) {
            let so_far = total + pending;
            total = if so_far < part { so_far.max(1.0) * part } else { total + f64::max(pending, 1.0) * part };
            pending = 0.0;
        } else if index == 0 && is_scale(part) && parts.get(1).is_some_and(|next| *next < part) {
            total = part;
        } else if pending == 0.0 || pending >= 20.0 && part < 10.0 {
            pending += part;
        } else {
            return None;
        }
    }
    // 一千五 is 1500.
    match parts {
        [.., scale, last] if is_chinese && *scale >= 100.0 && *last < 10.0 => Some(total + pending * scale / 10.0),
        _ => Some(total + pending),
    }
}

/// A single character next to an unknown one is likely half of an unknown word: the 行 of 行业, the 不 of 不错.
fn doubt_lone_characters(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let is_unknown = |at: usize| tokens.get(at).is_some_and(|token| token.tag == Tag::Unknown && token.is_han());
        let (token, before) = (&tokens[index], tag_at(tokens, index.wrapping_sub(1)));
        let is_counted = matches!(before, Tag::Number(_) | Tag::Classifier);
        // The ends of 支付方式 and 客户类型.
        if token.is(Group::NameEnding) && is_unknown(index.wrapping_sub(1)) {
            tokens[index].tag = Tag::Key;
            continue;
        }
        let is_doubtful = match token.tag {
            Tag::Unit(specprobe_checks::Unit::VisibleCharacters) if is_counted => false,
            Tag::Unit(_) | Tag::Empty | Tag::Ordinal(_) | Tag::Last | Tag::Genre | Tag::Sorted | Tag::Example => {
                is_unknown(index + 1)
            }
            Tag::Currency => !is_counted,
            Tag::Sign(_) => !matches!(tag_at(tokens, index + 1), Tag::Form(_)),
            Tag::Tally | Tag::Classifier => {
                !is_counted && !matches!(before, Tag::Each | Tag::Ordinal(_) | Tag::Last | Tag::Quote(_))
            }
            Tag::Filler
            | Tag::Together
            | Tag::The
            | Tag::Before
            | Tag::After
            | Tag::Preposition
            | Tag::AfterBound(_)
            | Tag::Bound(_) => is_unknown(index + 1) && is_unknown(index.wrapping_sub(1)),
            _ => false,
        };
        if is_doubtful && token.is_han() && token.text.chars().count() == 1 {
            tokens[index].tag = Tag::Unknown;
        }
    }
}
