//! Acceptance sentences → probes.
//!
//! The lexer tags words from a language's vocabulary, and its idioms are said again in plainer words. The rest is one
//! grammar for both languages: tokens are joined into amounts, literals and names, sentences are cut into clauses, and
//! each clause is read as places and claims. Whatever no rule accounts for goes to a judge.

mod amounts;
mod bare;
mod caution;
mod claims;
mod clause;
mod conditions;
mod counts;
mod data;
mod formats;
mod framing;
mod groups;
mod guesses;
mod labels;
mod lexer;
mod lists;
mod literals;
mod markup;
mod mention;
mod names;
mod paraphrase;
mod pattern;
mod periods;
mod plausible;
mod presence;
mod questions;
mod quota;
mod reading;
mod relations;
mod senses;
mod structure;
mod subject;
#[cfg(test)]
mod tests;
mod token;
mod topic;
mod vocabulary;
mod wording;

use specprobe_checks::{Bounds, Check, Probe, Question, Test};
use specprobe_types::text::Language;

use self::clause::Clause;
use self::conditions::{condition_in, conditional};
use self::groups::Group;
use self::questions::OpenClauses;
use self::reading::Reader;
use self::token::{Token, Wording};

/// A longer criterion is no sentence that code could be sure of, and goes to a judge as it is.
const LONGEST_CRITERION: usize = 2000;

/// Never empty. `{{name}}`, for each of `variables`, is kept for [`Probe::bind`] to fill in.
pub fn derive(sentence: &str, variables: &[&str]) -> Vec<Probe> {
    let text = sentence.trim();
    if text.len() > LONGEST_CRITERION {
        return vec![Probe::Question(Question::direct(text, Language::of(text)))];
    }
    let (written, tokens) = lexer::lex(text, variables);
    if let Some(questions) = conditional(&tokens, written) {
        return questions.into_iter().map(Probe::Question).collect();
    }
    // What opens with a condition gets no check.
    let is_scenario = condition_in(&tokens[..tokens.len().min(1)]).is_some();
    let plainly = if is_scenario { text.into() } else { paraphrase::plain(written, &tokens) };
    let wording = Wording { text: &plainly, ..written };
    let mut tokens = if plainly == text { tokens } else { lexer::tokens(wording) };
    markup::join_elements(&mut tokens, wording);
    senses::choose_for_words(&mut tokens);

    let is_technical = tokens.iter().any(Token::is_technical);
    let mut reader = Reader::new(framing::find_division(&mut tokens, wording));
    let sentences = clause::sentences(tokens);

    // A scenario's steps all depend on its first condition; in prose, so may whatever follows one.
    let first_condition = sentences.iter().position(|sentence| condition_in(sentence).is_some());
    let plain = first_condition.map_or(sentences.len(), |index| if text.contains('\n') { 0 } else { index });
    let (mut readings, mut open) = (Vec::new(), Vec::<Clause>::new());
    for (index, sentence) in sentences.into_iter().enumerate() {
        let is_question = sentence.last().is_some_and(|token| token.text == "?");
        let clauses = clause::clauses(sentence, wording);
        if index < plain {
            readings.extend(reader.sentence(clauses, wording, is_question));
        } else {
            open.extend(clauses);
        }
    }
    if is_technical {
        relations::doubt_technical(&mut readings);
    }
    let checks = readings.iter_mut().flat_map(|reading| std::mem::take(&mut reading.checks)).collect();
    open.splice(..0, readings.into_iter().filter(|reading| !reading.is_understood).map(|reading| reading.clause));
    let checks = without_repeats(checks);
    // "Keep it short: at most 50 words" says what short is.
    let mut counts = checks.iter().filter(|check| check.scope.is_empty()).filter_map(Check::as_count);
    let is_capped = counts.any(|count| count.of.is_length() && count.bounds.range(true).1.is_finite());
    open.retain(|clause| {
        !is_capped || !matches!(clause.leftovers().collect::<Vec<_>>()[..], [only] if only.is(Group::Brief))
    });

    let matter = OpenClauses { wording, requirement: text, open: &open, settled: &checks };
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
