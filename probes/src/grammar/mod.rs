//! Acceptance sentences → probes.
//!
//! The lexer tags words from a language's vocabulary. The rest is one grammar for both languages: tokens are joined
//! into amounts, literals and names, sentences are cut into clauses, and each clause is read as places and claims.
//! Whatever no rule accounts for goes to a judge.

mod amounts;
mod caution;
mod claims;
mod clause;
mod context;
mod counts;
mod data;
mod labels;
mod lexer;
mod markup;
mod names;
mod questions;
mod quota;
mod reading;
mod relations;
mod senses;
mod subject;
#[cfg(test)]
mod tests;
mod token;
mod topic;
mod vocabulary;
mod wording;

use specprobe_library::text::Language;

use self::clause::Clause;
use self::questions::Matter;
use self::reading::Reader;
use self::token::{Tag, Token, Wording, tag_at};
use crate::Probe;
use crate::check::{Bounds, Check, Pattern, Test, Text, Unit};
use crate::question::Question;

/// A longer criterion is no sentence that code could be sure of, and goes to a judge as it is.
const LONGEST_CRITERION: usize = 2000;

/// Never empty. `{{name}}`, for each of `variables`, is kept for [`Probe::bind`] to fill in.
pub fn derive(sentence: &str, variables: &[&str]) -> Vec<Probe> {
    let text = sentence.trim();
    if text.len() > LONGEST_CRITERION {
        return vec![Probe::Question(Question::direct(text, Language::of(text)))];
    }
    let (wording, mut tokens) = lexer::lex(text, variables);
    labels::protect(&mut tokens, wording);
    markup::join_elements(&mut tokens, wording);
    context::choose(&mut tokens);
    senses::choose_for_words(&mut tokens);
    let language = if wording.is_chinese { Language::Chinese } else { Language::English };
    let mut reader = Reader::new(division(&mut tokens, wording));
    let sentences = clause::sentences(tokens);
    if let Some(questions) = conditional(&sentences, wording) {
        return questions.into_iter().map(Probe::Question).collect();
    }

    // A scenario's steps all depend on its first condition; in prose, so may whatever follows one.
    let first_condition = sentences.iter().position(|sentence| condition_in(sentence).is_some());
    let plain = first_condition.map_or(sentences.len(), |index| if text.contains('\n') { 0 } else { index });
    let (mut checks, mut open) = (Vec::<Check>::new(), Vec::<Clause>::new());
    for (index, sentence) in sentences.into_iter().enumerate() {
        let is_question = sentence.last().is_some_and(|token| token.text == "?");
        let clauses = clause::clauses(sentence, wording);
        if index >= plain {
            open.extend(clauses);
            continue;
        }
        for reading in reader.sentence(clauses, wording, is_question) {
            checks.extend(reading.checks);
            open.extend((!reading.is_understood).then_some(reading.clause));
        }
    }
    let checks = without_repeats(checks);
    // "Keep it short: at most 50 words" says what short is.
    let mut counts = checks.iter().filter(|check| check.scope.is_empty()).filter_map(Check::as_count);
    let is_capped = counts.any(|count| count.of.is_length() && count.bounds.range(true).1.is_finite());
    open.retain(|clause| {
        !is_capped || !matches!(clause.leftovers().map(|token| token.text).collect::<Vec<_>>()[..], ["short" | "brief"])
    });
    let settled: Vec<_> = checks.iter().map(|check| check.describe(language)).collect();
    let matter = Matter { wording, requirement: text, open: &open, settled: &settled };
    let questions = if checks.is_empty() || !open.is_empty() { matter.questions() } else { Vec::new() };
    checks.into_iter().map(Probe::Check).chain(questions.into_iter().map(Probe::Question)).collect()
}

/// Drops a check that another already makes, and a bare "at least" beside a stated count.
fn without_repeats(checks: Vec<Check>) -> Vec<Check> {
    let is_implied = |check: &Check, other: &Check| match (&check.test, &other.test) {
        (Test::Count(weak), Test::Count(strong))
            if check.scope == other.scope && weak.of == strong.of && weak.filter.is_none() =>
        {
            let least = weak.bounds.range(true).0;
            weak != strong
                && weak.bounds == Bounds::at_least(least)
                && strong.bounds.range(true).0 >= least
                && (strong.bounds != weak.bounds || strong.filter.is_some())
                && strong.bounds.above.is_none()
        }
        _ => false,
    };
    let is_needed = |(index, check): &(usize, &Check)| {
        !checks[..*index].contains(check) && !checks.iter().any(|other| is_implied(check, other))
    };
    checks.iter().enumerate().filter(is_needed).map(|(_, check)| check.clone()).collect()
}

/// What a criterion says that parts are divided by (`***`) or headed with ("Part X"). Its token becomes `Symbols`.
fn division<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) -> Option<Unit> {
    let symbols = |token: &Token| match &token.tag {
        Tag::Symbols => Some(token.text.to_owned()),
        Tag::Quote(text)
            if text.as_str().len() >= 3 && !text.as_str().contains(|c: char| c.is_alphanumeric() || c == '\\') =>
        {
            Some(text.as_str().into())
        }
        _ => None,
    };
    if let Some(verb) = tokens.iter().position(|token| token.tag == Tag::Separate)
        && let Some((index, divider)) = tokens
            .iter()
            .enumerate()
            .skip(if wording.is_chinese { 0 } else { verb })
            .find_map(|(index, token)| Some((index, symbols(token)?)))
    {
        tokens[index].tag = Tag::Symbols;
        // "6 asterisks (******)" is one phrase.
        if *tag_at(tokens, index.wrapping_sub(1)) == Tag::Open {
            tokens[index - 1].tag = Tag::Filler;
        }
        return Some(Unit::SplitBy(Text::literal(&divider)));
    }
    let verb = tokens.iter().position(|token| token.tag == Tag::Marked)?;
    let (run, label) = (verb + 1..tokens.len()).find_map(|index| match &tokens[index].tag {
        Tag::Quote(text) => Some((index..index + 1, text.as_str().strip_suffix(" X")?.to_owned())),
        _ => (tokens[index].text == "X").then(|| (index - 1..index + 1, tokens[index - 1].text.to_owned())),
    })?;
    wording.merge(tokens, run, Tag::Symbols);
    Pattern::try_from(format!(r"{}\s?[0-9]+", regex::escape(&label))).ok().map(Unit::Pattern)
}

fn condition_in(sentence: &[Token]) -> Option<usize> {
    let is_condition = |(index, token): (usize, &Token)| match token.tag {
        // "the given text" and "when" inside a theme set no condition.
        Tag::If if token.text.eq_ignore_ascii_case("given") => index == 0,
        Tag::Else => token.text != "else" || matches!(tag_at(sentence, index.wrapping_sub(1)), Tag::Stop | Tag::Comma),
        Tag::If | Tag::Unless => true,
        _ => false,
    };
    sentence.iter().enumerate().position(is_condition)
}

/// "If A, B", "B if A", 如果A，则B: questions about B that apply only where A holds.
fn conditional(sentences: &[Vec<Token>], wording: Wording) -> Option<Vec<Question>> {
    let [sentence] = sentences else { return None };
    let tokens = &sentence[..sentence.len() - usize::from(sentence.last()?.tag == Tag::Stop)];
    let at = condition_in(tokens)?;
    let is_plain_if = ["if", "如果", "若", "假如", "倘若", "如遇"].contains(&tokens[at].text.to_lowercase().as_str());
    if !is_plain_if || condition_in(&tokens[at + 1..]).is_some() || wording.text.ends_with('?') {
        return None;
    }
    let (condition, consequence) =
        if tokens[..at].iter().all(|token| matches!(token.tag, Tag::Filler | Tag::Imperative | Tag::Comma)) {
            let is_then = |token: &Token| ["then", "则", "那么"].contains(&token.text);
            let commas: Vec<_> = (at..tokens.len()).filter(|&index| tokens[index].tag == Tag::Comma).collect();
            let end = tokens
                .iter()
                .position(is_then)
                .or(commas.first().copied().filter(|_| commas.len() == 1))
                .filter(|&end| end > at)?;
            (&tokens[at + 1..end], &tokens[end + 1..])
        } else {
            // After a comma or "and", it is unclear how much of the sentence the condition governs.
            let is_simple = !wording.is_chinese
                && !tokens[..at.saturating_sub(1)]
                    .iter()
                    .chain(&tokens[at..])
                    .any(|token| matches!(token.tag, Tag::Comma | Tag::And));
            let is_whether = tokens[..at].last().is_some_and(|token| {
                ["even", "as", "only"].contains(&token.text) || token.tag == Tag::Tell || token.tag == Tag::Contain
            }) || at <= 1;
            (is_simple && !is_whether).then(|| (&tokens[at + 1..], &tokens[..at]))?
        };
    let [when, requirement] = [condition, consequence].map(|tokens| wording.of(tokens).trim_matches([',', '，', ' ']));
    let open = clause::clauses(consequence.to_vec(), wording);
    let questions = Matter { wording, requirement: wording.text, open: &open, settled: &[] }.questions();
    (!when.is_empty() && !requirement.is_empty())
        .then(|| questions.into_iter().map(|question| Question { when: Some(when.into()), ..question }).collect())
}
