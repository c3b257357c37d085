//! Markdown as it is typed with a Chinese keyboard, or pasted from a page or a word processor.

use std::borrow::Cow;

use crate::text::is_han;

/// Rewrites the list and heading marks that Markdown would take for text. Every line stays where it is.
pub fn to_markdown(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut tidied = String::with_capacity(text.len());
    let mut is_code = false;
    for line in text.replace('\u{a0}', " ").split_inclusive('\n') {
        let start = line.trim_start_matches([' ', '\t', '\u{3000}']);
        is_code ^= start.starts_with("```");
        match mark(start).filter(|_| !is_code) {
            Some((mark, rest)) => {
                let indent = line[..line.len() - start.len()].replace('\u{3000}', " ");
                tidied.extend([&indent, mark, " ", rest.trim_start_matches([' ', '\u{3000}'])]);
            }
            None => tidied.push_str(line),
        }
    }
    tidied.into()
}

/// The mark that a line should have, and the text after the one that it has.
fn mark(line: &str) -> Option<(&str, &str)> {
    let is_unspaced = |rest: &&str| rest.starts_with(|c: char| is_han(c) || c == '\u{3000}');
    let heading = line.trim_start_matches('#');
    if heading.len() < line.len() {
        return Some(heading).filter(is_unspaced).map(|rest| (&line[..line.len() - rest.len()], rest));
    }
    let bullet = line.strip_prefix(['•', '·', '●', '◦', '▪']).or_else(|| line.strip_prefix('-').filter(is_unspaced));
    let opened = line.strip_prefix(['（', '(']).unwrap_or(line);
    let after = opened.trim_start_matches(|c: char| c.is_ascii_digit() || ('０'..='９').contains(&c));
    let number = after.strip_prefix(['、', '．', '）']).or_else(|| after.strip_prefix(['.', ')']).filter(is_unspaced));
    let number =
        number.filter(|rest| (1..=6).contains(&(opened.len() - after.len())) && !rest.starts_with(char::is_numeric));
    bullet.map(|rest| ("-", rest)).or(number.map(|rest| ("1.", rest)))
}
