//! Cutting a criterion into sentences, and those into clauses.

use specprobe_checks::{Bounds, Form, Unit};

use super::groups::Group;
use super::token::{Tag, Token, Wording, skip, tag_at};
use super::{amounts, lists, senses};

/// How a clause is tied to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joint {
    None,
    Comma,
    And,
    Or,
    /// It says more about the last thing named: "with", "that".
    Relative,
}

#[derive(Clone, Debug)]
pub(super) struct Clause<'s> {
    pub joint: Joint,
    pub tokens: Vec<Token<'s>>,
    /// It says "in total".
    pub is_total: bool,
}

pub(super) fn sentences<'s>(tokens: Vec<Token<'s>>) -> Vec<Vec<Token<'s>>> {
    let mut sentences = vec![Vec::<Token>::new()];
    let mut depth = 0usize;
    for token in tokens {
        let Some(sentence) = sentences.last_mut() else { break };
        let after_quotation = sentence
            .last()
            .is_some_and(|last| matches!(&last.tag, Tag::Quote(text) if text.as_str().ends_with(['.', '?', '!'])));
        let starts_anew = after_quotation && token.is_capitalised() && !matches!(token.tag, Tag::Quote(_));
        depth =
            if token.tag == Tag::Open { depth + 1 } else { depth.saturating_sub(usize::from(token.tag == Tag::Close)) };
        let ends = token.tag == Tag::Stop && (depth == 0 || token.text == "\n");
        if starts_anew {
            sentences.push(vec![token]);
        } else {
            sentence.push(token);
        }
        if ends {
            sentences.push(Vec::new());
        }
    }
    // What follows "such as:" on further lines is all example.
    let opens_example = |sentence: &Vec<Token>| {
        sentence.iter().rev().skip(1).take(2).map(|token| &token.tag).eq([&Tag::Colon, &Tag::Example])
    };
    sentences.truncate(sentences.iter().position(opens_example).map_or(usize::MAX, |index| index + 1));
    sentences.iter_mut().for_each(drop_numbering);
    sentences.retain(|sentence| sentence.iter().any(|token| token.tag != Tag::Stop));
    sentences
}

/// "1.", "AC-2:", "(3)", "- ".
fn drop_numbering(sentence: &mut Vec<Token>) {
    let start =
        skip(sentence, 0, |tag| matches!(tag, Tag::Open | Tag::To | Tag::Filler | Tag::Imperative | Tag::Colon));
    let is_id = sentence.get(start).is_some_and(|token| {
        token.tag == Tag::Code && token.is_capitalised() && token.text.ends_with(char::is_numeric)
    });
    let is_number = matches!(tag_at(sentence, start), Tag::Number(_));
    let end = skip(sentence, start + 1, |tag| *tag == Tag::Filler);
    if (is_id || is_number)
        && matches!(tag_at(sentence, end), Tag::Stop | Tag::Close | Tag::ListComma | Tag::Colon)
        && end < sentence.len()
    {
        sentence.drain(..=end);
    }
}

/// Examples are not requirements.
fn drop_examples(tokens: &mut Vec<Token>) {
    while let Some(start) = tokens.iter().position(|token| token.tag == Tag::Example) {
        let resumes = |at: usize| {
            let next = skip(tokens, at + 1, |tag| matches!(tag, Tag::And | Tag::Imperative | Tag::Filler));
            let is_clause = tag_at(tokens, next).is_verb() || matches!(tag_at(tokens, next), Tag::Not | Tag::Your);
            matches!(tokens[at].tag, Tag::Comma | Tag::And) && is_clause
                || tokens[at].tag == Tag::Close && !tokens[start..at].iter().any(|token| token.tag == Tag::Open)
        };
        let end = (start + 1..tokens.len()).find(|&at| resumes(at)).unwrap_or(tokens.len());
        let before = tokens[..start].iter().rfind(|token| !matches!(token.tag, Tag::Comma | Tag::Open | Tag::Filler));
        // "Sounds like a pirate" and "words such as X" are requirements all the same.
        let is_open =
            before.is_none_or(|token| token.tag.is_verb() || matches!(token.tag, Tag::Cue | Tag::Unit(Unit::Words)));
        let is_banned = tokens[..start].iter().any(|token| token.tag == Tag::Not)
            && tokens[start..end].iter().any(|token| matches!(token.tag, Tag::Quote(_) | Tag::Marker));
        // Nor may a requirement be lost among the examples.
        let hides_more = tokens[start..end].iter().any(|token| {
            matches!(token.tag, Tag::Modal | Tag::Not | Tag::Bound(_) | Tag::Imperative) && token.text.len() > 1
        });
        let is_open = is_open || is_banned || hides_more;
        let is_comparison = tokens[start].is(Group::Comparing)
            && !matches!(tag_at(tokens, start.wrapping_sub(1)), Tag::Comma | Tag::Open);
        tokens.drain(start + 1..end);
        tokens[start].tag = if is_open || is_comparison { Tag::Etc } else { Tag::Filler };
    }
}

/// "paragraphs and only paragraphs", "the exact, entire text".
fn drop_emphasis(tokens: &mut [Token]) {
    for index in 0..tokens.len().saturating_sub(3) {
        let [first, second, third, fourth] = &mut tokens[index..index + 4] else { continue };
        if second.tag == Tag::And && third.tag == Tag::Only && first.text.eq_ignore_ascii_case(fourth.text) {
            [second.tag, third.tag, fourth.tag] = [Tag::Filler, Tag::Filler, Tag::Filler];
        } else if first.tag == Tag::The
            && second.tag == Tag::Filler
            && third.tag == Tag::Comma
            && fourth.tag == Tag::Filler
        {
            third.tag = Tag::Filler;
        }
    }
}

/// Before anything but a unit, 一个, 一段 and "a single" are the article.
fn mark_articles(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let has_measure = tokens[index].text == "一"
            && matches!(tag_at(tokens, index + 1), Tag::Classifier | Tag::Unit(Unit::Paragraphs));
        let noun = tag_at(tokens, index + 1 + usize::from(has_measure));
        let is_one = matches!(&tokens[index].tag, Tag::Amount(amount) if amount.is_one());
        let is_article = matches!(noun, Tag::Form(Form::Json | Form::Object | Form::Array))
            || has_measure
                && matches!(
                    noun,
                    Tag::Form(_)
                        | Tag::Amount(_)
                        | Tag::Genre
                        | Tag::Either
                        | Tag::Listing(_)
                        | Tag::Named(_)
                        | Tag::Unknown
                        | Tag::Quality
                        | Tag::Preposition
                );
        if is_one && is_article {
            tokens[index + usize::from(has_measure)].tag = Tag::Classifier;
            tokens[index].tag = Tag::A;
        }
    }
}

/// "each" with no noun of its own.
pub(super) fn is_floating_each(tokens: &[Token], index: usize) -> bool {
    let next = tag_at(tokens, index + 1);
    tokens.get(index).is_some_and(|token| token.is(Group::EachOne))
        && (next.is_verb() || matches!(next, Tag::Stop | Tag::Comma | Tag::Close | Tag::With | Tag::Amount(_)))
}

fn gives_length_of_each(tokens: &[Token], of: usize) -> bool {
    let around = tokens.get(of.saturating_sub(2)..of + 3).map(|run| [0, 1, 3, 4].map(|at| tag_at(run, at)));
    let Some([Tag::Amount(_), Tag::Unit(outer), Tag::Amount(_), Tag::Unit(inner)]) = around else { return false };
    let is_size = inner.is_length() || matches!(inner, Unit::Rows | Unit::Columns | Unit::Bullets);
    outer.is_container() && is_size && tokens[of - 1].is_plural()
}

/// In "at least one table and two links" the bound covers both.
fn share_bounds(clauses: &mut [Clause]) {
    for index in 1..clauses.len() {
        let mut amounts = clauses[index - 1]
            .tokens
            .iter()
            .filter_map(|token| if let Tag::Amount(amount) = &token.tag { Some(amount.bounds.clone()) } else { None });
        let Some(Bounds { min, max, .. }) =
            amounts.next_back().filter(|bounds| bounds.min.is_some() != bounds.max.is_some())
        else {
            continue;
        };
        let clause = &mut clauses[index];
        if let (Joint::And | Joint::Comma, Tag::Amount(amount)) = (clause.joint, &mut clause.tokens[0].tag)
            && amount.is_bare
            && !clause.is_total
        {
            let number = amount.bounds.exactly.take();
            (amount.bounds.min, amount.bounds.max, amount.is_bare) = (min.and(number.clone()), max.and(number), false);
        }
    }
}

/// Joins the tokens of a sentence into phrases, and those into clauses.
pub(super) fn clauses<'s>(mut tokens: Vec<Token<'s>>, wording: Wording<'s>) -> Vec<Clause<'s>> {
    let totals = tokens.iter_mut().filter(|token| token.tag == Tag::Together).map(|token| {
        token.tag = Tag::Filler;
        token.range.start
    });
    let totals: Vec<_> = totals.collect();
    drop_examples(&mut tokens);
    drop_emphasis(&mut tokens);
    amounts::prepare(&mut tokens, wording);
    lists::join(&mut tokens, wording);
    tokens.retain(|token| !matches!(token.tag, Tag::Filler | Tag::Stop));
    amounts::join(&mut tokens, wording);
    mark_articles(&mut tokens);
    senses::choose_for_phrases(&mut tokens, wording);

    let mut clauses = vec![Clause { joint: Joint::None, tokens: Vec::new(), is_total: false }];
    for (index, token) in tokens.iter().enumerate() {
        let Some(clause) = clauses.last_mut() else { break };
        let next = tag_at(&tokens, skip(&tokens, index + 1, |tag| matches!(tag, Tag::In | Tag::With | Tag::The)));
        let completes = matches!(next, Tag::Direction(_) | Tag::Order | Tag::Recount(_) | Tag::Wrap | Tag::Only)
            && (*next != Tag::Only || index + 2 == tokens.len())
            && (*next != Tag::Wrap || tokens[index + 1].text.ends_with("ed"));
        let holds = |test: fn(&Tag) -> bool| clause.tokens.iter().any(|token| test(&token.tag));
        let takes_with = holds(|tag| {
            matches!(
                tag,
                Tag::Start | Tag::End | Tag::Wrap | Tag::Separate | Tag::Marked | Tag::Postscript | Tag::Listing(_)
            )
        });
        let has_thing = holds(|tag| {
            !tag.is_glue() && !matches!(tag, Tag::Not | Tag::Only | Tag::May | Tag::Limit | Tag::Tell | Tag::Each)
        });
        let joint = match token.tag {
            Tag::Comma | Tag::Open | Tag::Close | Tag::And if completes => continue,
            // "3 bullets, each under 9 words", "3 paragraphs of 50 words each".
            Tag::Comma | Tag::Open if is_floating_each(&tokens, index + 1) => Joint::Relative,
            Tag::Of
                if matches!(next, Tag::Amount(_))
                    && is_floating_each(&tokens, index + 3)
                    && holds(|tag| matches!(tag, Tag::Amount(_))) =>
            {
                Joint::Relative
            }
            // "5 bullets of at most 10 words"
            Tag::Of if totals.is_empty() && gives_length_of_each(&tokens, index) => Joint::Relative,
            Tag::Comma | Tag::ListComma | Tag::Open | Tag::Close => Joint::Comma,
            Tag::And => Joint::And,
            Tag::Or => Joint::Or,
            Tag::To if token.text.starts_with(['—', '–', '-']) => Joint::Comma,
            Tag::Colon
                if holds(|tag| *tag == Tag::Quality) && holds(Tag::is_verb) && matches!(next, Tag::Amount(_)) =>
            {
                Joint::Comma
            }
            Tag::Without if has_thing => Joint::Relative,
            Tag::With | Tag::Which if has_thing && !takes_with => Joint::Relative,
            Tag::Imperative if has_thing && !wording.is_chinese => Joint::Comma,
            _ => Joint::None,
        };
        if joint != Joint::None && clause.tokens.is_empty() {
            clause.joint = if clause.joint == Joint::None { Joint::None } else { joint };
        } else if joint != Joint::None {
            clauses.push(Clause { joint, tokens: Vec::new(), is_total: false });
        }
        let kept = match token.tag {
            Tag::Without => Tag::Not,
            Tag::With if joint == Joint::Relative => Tag::Have,
            Tag::Imperative => Tag::Imperative,
            _ if joint == Joint::None => token.tag.clone(),
            _ => continue,
        };
        clauses
            .last_mut()
            .into_iter()
            .for_each(|clause| clause.tokens.push(Token { tag: kept.clone(), ..token.clone() }));
    }
    clauses.retain(|clause| !clause.tokens.is_empty());
    for total in totals {
        // Chinese says it before the amount, English after.
        let index = match wording.is_chinese {
            true => clauses.iter().position(|clause| clause.tokens.iter().any(|token| token.range.start > total)),
            false => clauses.iter().rposition(|clause| clause.tokens[0].range.start < total),
        };
        clauses.get_mut(index.unwrap_or(0)).into_iter().for_each(|clause| clause.is_total = true);
    }
    share_bounds(&mut clauses);
    clauses
}

impl<'s> Clause<'s> {
    pub fn tag(&self, index: usize) -> &Tag {
        tag_at(&self.tokens, index)
    }

    pub fn find(&self, test: impl Fn(&Tag) -> bool) -> Option<usize> {
        self.tokens.iter().position(|token| test(&token.tag))
    }

    /// The tokens that mean something and that no rule has taken.
    pub fn leftovers(&self) -> impl Iterator<Item = &Token<'s>> {
        self.tokens.iter().filter(|token| !token.tag.is_glue())
    }

    pub fn has(&self, tag: &Tag) -> bool {
        self.find(|found| found == tag).is_some()
    }

    /// The first index from `from` on whose tag is not passed over.
    pub fn skip(&self, from: usize, passes: impl Fn(&Tag) -> bool) -> usize {
        skip(&self.tokens, from, passes)
    }

    /// Marks a token as accounted for, and gives its tag.
    pub fn take_at(&mut self, index: usize) -> Tag {
        self.tokens.get_mut(index).map_or(Tag::Stop, |token| std::mem::replace(&mut token.tag, Tag::Used))
    }

    /// Takes every such token, and says how many there were.
    pub fn take_all(&mut self, test: impl Fn(&Tag) -> bool) -> usize {
        self.tokens.iter_mut().filter(|token| test(&token.tag)).map(|token| token.tag = Tag::Used).count()
    }

    pub fn take(&mut self, tag: &Tag) -> bool {
        self.take_all(|found| found == tag) > 0
    }

    /// Takes the first token that `pick` makes something of.
    pub fn pick<T>(&mut self, pick: impl Fn(&Tag) -> Option<T>) -> Option<T> {
        let (index, picked) =
            self.tokens.iter().enumerate().find_map(|(index, token)| Some((index, pick(&token.tag)?)))?;
        self.take_at(index);
        Some(picked)
    }
}
