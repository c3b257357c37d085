//! Idioms, and words whose sense depends on their neighbours, said again in words that the grammar knows.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::pattern::{Pattern, Words};
use super::token::{Tag, Token, Wording};
use super::{LONGEST_CRITERION, lexer};

static ENGLISH: LazyLock<Vec<Paraphrase>> = LazyLock::new(|| read(include_str!("english-idioms.txt")));
static CHINESE: LazyLock<Vec<Paraphrase>> = LazyLock::new(|| read(include_str!("chinese-idioms.txt")));

struct Paraphrase {
    pattern: Pattern,
    plainly: String,
    /// A pattern that the criterion must, or must not, also hold.
    guard: Option<(Pattern, bool)>,
}

fn read(file: &str) -> Vec<Paraphrase> {
    let (mut shorthands, mut paraphrases) = (Vec::<(&str, String)>::new(), Vec::new());
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        let spelt_out =
            |text: &str| shorthands.iter().rev().fold(text.to_owned(), |text, (name, long)| text.replace(name, long));
        if let Some((pattern, rest)) = line.split_once(" =>") {
            let guard = |(word, holds)| {
                let (plainly, guard) = rest.split_once(word)?;
                Some((plainly, Some((Pattern::new(&spelt_out(guard)), holds))))
            };
            let (plainly, guard) =
                [(" ; if ", true), (" ; unless ", false)].into_iter().find_map(guard).unwrap_or((rest, None));
            paraphrases.push(Paraphrase {
                pattern: Pattern::new(&spelt_out(pattern)),
                plainly: plainly.trim().into(),
                guard,
            });
        } else if let Some((name, long)) = line.split_once(" = ") {
            shorthands.push((name, format!("({})", spelt_out(long))));
        }
    }
    paraphrases
}

impl Paraphrase {
    /// The criterion with every match replaced, if there is one.
    fn apply(&self, words: &Words, tokens: &[Token], text: &str) -> Option<String> {
        let mut found = self.pattern.find(words, 0)?;
        if self.guard.as_ref().is_some_and(|(guard, holds)| guard.find(words, 0).is_some() != *holds) {
            return None;
        }
        let (mut said, mut done) = (String::new(), 0);
        loop {
            said += &text[done..tokens[found.run.start].range.start];
            // A space would cut a Chinese name in two.
            if said.ends_with(|c: char| c.is_ascii_graphic()) {
                said.push(' ');
            }
            let mut parts = self.plainly.split('$');
            said += parts.next().unwrap_or_default();
            for part in parts {
                match part.as_bytes().first() {
                    Some(digit @ b'1'..=b'9') => said.extend([found.captures[usize::from(digit - b'1')], &part[1..]]),
                    _ => said.extend(["$", part]),
                }
            }
            done = tokens[found.run.end - 1].range.end;
            match self.pattern.find(words, found.run.end) {
                Some(next) => found = next,
                None => return Some(said + &text[done..]).filter(|said| said.len() <= LONGEST_CRITERION),
            }
        }
    }
}

/// In "end with: That is all", the words after the colon have to stay as they are.
fn literal_start(tokens: &[Token]) -> usize {
    let edge = tokens.iter().position(|token| matches!(token.tag, Tag::Start | Tag::End)).unwrap_or(tokens.len());
    let announces = |at: &usize| {
        matches!(tokens[*at].tag, Tag::Colon | Tag::Cue) && tokens.get(at + 1).is_some_and(Token::is_capitalised)
    };
    (edge..tokens.len()).find(announces).map_or(tokens.len(), |at| at + 1)
}

/// Applies each paraphrase in turn, to what those before it have made of the criterion.
pub(super) fn plain<'s>(wording: Wording<'s>, tokens: &[Token]) -> Cow<'s, str> {
    let mut remaining = if wording.is_chinese { &CHINESE } else { &ENGLISH }.iter();
    let mut next = |wording: Wording, tokens: &[Token]| {
        let words = Words::new(wording, &tokens[..literal_start(tokens)]);
        remaining.find_map(|paraphrase| paraphrase.apply(&words, tokens, wording.text))
    };
    let Some(mut text) = next(wording, tokens) else { return wording.text.into() };
    loop {
        let wording = Wording { text: &text, ..wording };
        match next(wording, &lexer::tokens(wording)) {
            Some(plainer) => text = plainer,
            None => return text.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::readings;

    /// The numbers of the paraphrases that apply to a sentence, and whether they are the Chinese ones.
    fn applied(sentence: &str) -> Vec<(bool, usize)> {
        let is_chinese = lexer::lex(sentence, &[]).0.is_chinese;
        let mut remaining = if is_chinese { &CHINESE } else { &ENGLISH }.iter().enumerate();
        let (mut text, mut numbers) = (sentence.to_owned(), Vec::new());
        loop {
            let wording = Wording { text: &text, variables: &[], is_chinese };
            let tokens = lexer::tokens(wording);
            let words = Words::new(wording, &tokens);
            let found = remaining.find_map(|(number, idiom)| Some((number, idiom.apply(&words, &tokens, &text)?)));
            let Some((number, plainer)) = found else { return numbers };
            numbers.push((is_chinese, number));
            text = plainer;
        }
    }

    #[test]
    fn every_idiom_is_in_the_table_of_readings() {
        let used: Vec<_> = readings().flat_map(|(sentence, _)| applied(sentence)).collect();
        for (is_chinese, idioms) in [(false, &ENGLISH), (true, &CHINESE)] {
            let idle = idioms.iter().enumerate().filter(|(number, _)| !used.contains(&(is_chinese, *number)));
            assert_eq!(idle.map(|(_, idiom)| &idiom.plainly).collect::<Vec<_>>(), [] as [&String; 0]);
        }
    }
}
