//! Criteria that apply only if something holds.

use specprobe_checks::Question;

use super::groups::Group;
use super::questions::OpenClauses;
use super::token::{Tag, Token, Wording, tag_at};
use super::{clause, senses};

pub(super) fn condition_in(sentence: &[Token]) -> Option<usize> {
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
pub(super) fn conditional(tokens: &[Token], wording: Wording) -> Option<Vec<Question>> {
    tokens.iter().find(|token| token.tag == Tag::If)?;
    let mut tokens = tokens.to_vec();
    senses::choose_for_words(&mut tokens);
    let sentences = clause::sentences(tokens);
    let [sentence] = sentences.as_slice() else { return None };
    let tokens = &sentence[..sentence.len() - usize::from(sentence.last()?.tag == Tag::Stop)];
    let at = condition_in(tokens)?;
    let is_plain_if = tokens[at].is(Group::PlainIf);
    if !is_plain_if || condition_in(&tokens[at + 1..]).is_some() || wording.text.ends_with('?') {
        return None;
    }
    let (condition, consequence) =
        if tokens[..at].iter().all(|token| matches!(token.tag, Tag::Filler | Tag::Imperative | Tag::Comma)) {
            let is_then = |token: &Token| token.is(Group::Then);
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
                token.is(Group::Unconditional) || token.tag == Tag::Tell || token.tag == Tag::Contain
            }) || at <= 1;
            (is_simple && !is_whether).then(|| (&tokens[at + 1..], &tokens[..at]))?
        };
    let [when, requirement] = [condition, consequence].map(|tokens| wording.of(tokens).trim_matches([',', '，', ' ']));
    let open = clause::clauses(consequence.to_vec(), wording);
    let questions = OpenClauses { wording, requirement: wording.text, open: &open, settled: &[] }.questions();
    (!when.is_empty() && !requirement.is_empty())
        .then(|| questions.into_iter().map(|question| question.only_when(Some(when.into()))).collect())
}
