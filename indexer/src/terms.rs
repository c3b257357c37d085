//! Splits text into search terms: stemmed words, and overlapping pairs of Chinese characters. There is no query syntax.

use specprobe_types::text::{fold, is_han};
use tantivy::tokenizer::{Language, Stemmer, StopWordFilter, TextAnalyzer, WhitespaceTokenizer};

/// Longer words are dropped, since they are hashes or encoded data.
const LONGEST_WORD: usize = 64;

pub fn terms(text: &str) -> Vec<String> {
    terms_where(text, |_| true)
}

/// Returns the terms of only the words that `is_wanted` accepts, which saves stemming the rest.
pub fn terms_where(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut spaced = String::new();
    for line in text.lines() {
        let folded = if line.is_ascii() { line.to_ascii_lowercase() } else { fold(line) };
        for_each_word(&folded, |word| {
            if word.len() <= LONGEST_WORD && is_wanted(word) {
                spaced.extend([word, " "]);
            }
        });
    }
    let mut terms = Vec::new();
    if !spaced.is_empty() {
        ANALYZER
            .with_borrow_mut(|stems| stems.token_stream(&spaced).process(&mut |stem| terms.push(stem.text.clone())));
    }
    terms
}

thread_local! {
    static ANALYZER: std::cell::RefCell<TextAnalyzer> = TextAnalyzer::builder(WhitespaceTokenizer::default())
        .filter(StopWordFilter::new(Language::English).expect("tantivy has English stop words"))
        .filter(Stemmer::new(Language::English))
        .build()
        .into();
}

fn for_each_word(mut text: &str, mut visit: impl FnMut(&str)) {
    while let Some(start) = text.find(char::is_alphanumeric) {
        text = &text[start..];
        let is_chinese = text.starts_with(is_han);
        let run;
        (run, text) =
            text.split_at(text.find(|c: char| !c.is_alphanumeric() || is_han(c) != is_chinese).unwrap_or(text.len()));
        if !is_chinese || is_character(run) {
            visit(run);
            continue;
        }
        for ((start, _), (second, last)) in run.char_indices().zip(run.char_indices().skip(1)) {
            visit(&run[start..second + last.len_utf8()]);
        }
    }
}

/// Joins each pair of adjacent terms into one term.
pub fn phrases(terms: &[String]) -> impl Iterator<Item = String> {
    terms.windows(2).map(|pair| pair.join("_"))
}

/// Returns whether a term is a single Chinese character, which the index of pairs cannot find.
pub fn is_character(term: &str) -> bool {
    term.strip_prefix(is_han).is_some_and(str::is_empty)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_stemmed_and_chinese_is_paired() {
        assert_eq!(
            terms("Exporting the ＣＳＶ_files导出报表，税"),
            ["export", "csv", "file", "导出", "出报", "报表", "税"]
        );
    }
}
