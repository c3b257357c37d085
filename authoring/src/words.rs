//! Text helpers that work for both English and Chinese.

use std::collections::HashSet;

use frostem::{Algorithm, Stemmer};
use regex::Regex;
use specprobe_types::text::{fold, is_han};

const COMMON: &[&str] = &[
    "a", "all", "an", "and", "any", "are", "as", "at", "be", "by", "can", "do", "each", "every", "for", "from", "has",
    "have", "i", "if", "in", "is", "it", "its", "me", "must", "my", "no", "not", "of", "on", "or", "our", "shall",
    "should", "that", "the", "then", "this", "to", "we", "when", "will", "with",
];

/// Returns a text's terms: its stemmed words without stop words and, for Chinese, each pair of adjacent characters.
pub fn terms(text: &str) -> HashSet<String> {
    let folded = fold(text);
    let words = folded.split(|c: char| !c.is_alphanumeric() || is_han(c));
    let stemmer = Stemmer::new(Algorithm::English);
    let words = words.filter(|word| !word.is_empty() && !COMMON.contains(word)).map(|word| stemmer.stem(word).into());
    let characters: Vec<_> = folded.chars().collect();
    let pairs = characters.windows(2).filter(|pair| pair.iter().all(|&c| is_han(c)));
    words.chain(pairs.map(String::from_iter)).collect()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the line ending that a text uses.
pub fn newline(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}

/// Compiles a regular expression that is written in this crate, and so is known to be valid.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
