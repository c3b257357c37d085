//! Numbers and the words that bound them, joined into amounts.

use super::token::{Amount, Relation, Tag, Token, Wording, skip, tag_at};
use crate::check::{Bounds, Number, Unit};

pub(super) fn bounds(relation: Relation, number: Number) -> Bounds {
    let (mut bounds, number) = (Bounds::default(), Some(number));
    match relation {
        Relation::AtLeast => bounds.min = number,
        Relation::AtMost => bounds.max = number,
        Relation::More => bounds.above = number,
        Relation::Less => bounds.below = number,
        Relation::Exactly | Relation::Between => bounds.exactly = number,
        Relation::About => bounds.about = number,
    }
    bounds
}

/// What "not" makes of bounds with one side.
pub(super) fn opposite(given: &Bounds) -> Option<Bounds> {
    let sides = [
        (&given.min, Relation::AtLeast, Relation::Less),
        (&given.max, Relation::AtMost, Relation::More),
        (&given.above, Relation::More, Relation::AtMost),
        (&given.below, Relation::Less, Relation::AtLeast),
    ];
    sides.into_iter().find_map(|(number, relation, opposite)| {
        let number = number.clone()?;
        (*given == bounds(relation, number.clone())).then(|| bounds(opposite, number))
    })
}

/// "above" and "below" also mean "earlier in the text", so they bound only a number.
fn positional(token: &Token) -> Option<Relation> {
    match token.text.to_lowercase().as_str() {
        "above" => Some(Relation::More),
        "below" => Some(Relation::Less),
        _ => None,
    }
}

/// Before fillers are dropped, since some words are fillers only where there is no number.
pub(super) fn mark_bounds(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let is_number = |at: usize| matches!(tag_at(tokens, at), Tag::Number(_));
        if let Some(relation) = positional(&tokens[index]).filter(|_| is_number(index + 1)) {
            tokens[index].tag = Tag::Bound(relation);
        } else if ["under", "within"].contains(&tokens[index].text.to_lowercase().as_str())
            && !is_number(index + 1)
            && !matches!(tag_at(tokens, index + 1), Tag::A | Tag::Repeats(_))
        {
            tokens[index].tag = Tag::In;
        } else if tokens[index].text == "for"
            && matches!(tag_at(tokens, index + 1), Tag::Bound(_))
            && *tag_at(tokens, index + 3) == Tag::Times
        {
            tokens[index].tag = Tag::Filler;
        } else if let Tag::Number(Number::Variable(text)) = &tokens[index].tag
            && !is_numeric(tokens, index)
        {
            tokens[index].tag = Tag::Quote(text.clone());
        } else if tokens[index].text == "列"
            && is_number(index + 1)
            && matches!(tag_at(tokens, index.wrapping_sub(1)), Tag::Bound(_) | Tag::Modal)
        {
            tokens[index].tag = Tag::Make;
        } else if tokens[index].text == "以下" && (1..=3).any(|back| is_number(index.wrapping_sub(back))) {
            tokens[index].tag = Tag::AfterBound(Relation::AtMost);
        }
    }
}

fn is_counted(tag: &Tag) -> bool {
    matches!(tag, Tag::Unit(_) | Tag::Classifier | Tag::Tally | Tag::Times | Tag::Record | Tag::Percent | Tag::Level(_))
}

pub(super) fn join<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    let mut index = 0;
    while index < tokens.len() {
        let is_bounded = matches!(tag_at(tokens, index.wrapping_sub(1)), Tag::Bound(_));
        match tokens[index].tag.clone() {
            Tag::Repeats(count) => {
                tokens.insert(index + 1, Token { tag: Tag::Times, ..tokens[index].clone() });
                index = amount(tokens, index, Number::Fixed(count.into()), wording);
            }
            Tag::Number(number) => index = amount(tokens, index, number, wording),
            Tag::Sign(relation) => {
                tokens[index].tag =
                    Tag::Amount(Box::new(Amount { bounds: bounds(relation, Number::Fixed(0.0)), is_bare: false }));
            }
            Tag::A if is_bounded && is_counted(tag_at(tokens, index + 1)) => {
                index = amount(tokens, index, Number::Fixed(1.0), wording)
            }
            _ => {}
        }
        index += 1;
    }
}

/// Whether the variable at `index` stands where a number would.
fn is_numeric(tokens: &[Token], index: usize) -> bool {
    let is_bounded = |at: usize| matches!(tag_at(tokens, at.wrapping_sub(1)), Tag::Bound(_));
    let opens_range = *tag_at(tokens, index + 1) == Tag::To && matches!(tag_at(tokens, index + 2), Tag::Number(_));
    let closes_range = matches!(tag_at(tokens, index.wrapping_sub(2)), Tag::Number(_))
        && matches!(tokens[index - 1].tag, Tag::To | Tag::And);
    is_bounded(index)
        || opens_range
        || closes_range
        || is_counted(tag_at(tokens, index + 1)) && *tag_at(tokens, index + 1) != Tag::Unit(Unit::Sections)
}

/// Joins the amount around the number at `index`, and returns where it now is.
fn amount<'s>(tokens: &mut Vec<Token<'s>>, mut index: usize, mut number: Number, wording: Wording<'s>) -> usize {
    let is_minus =
        index > 0 && tokens[index - 1].text == "-" && tokens[index - 1].range.end == tokens[index].range.start;
    if let (true, Number::Fixed(value)) = (is_minus && index > 1, &mut number) {
        *value = -*value;
        index -= 1;
        wording.merge(tokens, index..index + 2, Tag::Used);
    }
    // The bound may stand before a verb or a colon: 至少列出三条, "maximum length: 50".
    let between = |tag: &Tag| {
        matches!(
            tag,
            Tag::Have
                | Tag::Contain
                | Tag::Make
                | Tag::Compose
                | Tag::Tell
                | Tag::Modal
                | Tag::Be
                | Tag::Colon
                | Tag::Aspect
                | Tag::Size(_)
                | Tag::Of
                | Tag::In
        )
    };
    let before = tokens[..index].iter().rposition(|token| !between(&token.tag));
    let mut relation = None;
    if let Some(at) = before
        && let Tag::Bound(found) = tokens[at].tag
    {
        relation = Some(found);
        if at + 1 == index {
            wording.merge(tokens, at..index + 1, Tag::Used);
        } else {
            tokens.remove(at);
        }
        index -= 1;
    }
    let mut given = relation.map(|relation| bounds(relation, number.clone()));

    // "3-5", "between 3 and 5", "5 or 6", 400字到500字, "at least 3 and at most 5".
    let joint = skip(tokens, index + 1, is_counted);
    let next_is = |other: &Number| number.fixed().zip(other.fixed()).is_some_and(|(low, high)| low + 1.0 == high);
    let upper = match (tag_at(tokens, joint), tag_at(tokens, joint + 1), tag_at(tokens, joint + 2)) {
        (Tag::To, Tag::Number(high), _) => Some((Relation::AtMost, high.clone(), 2)),
        (Tag::And, Tag::Number(high), _)
            if relation == Some(Relation::Between) || wording.is_chinese && joint == index + 1 =>
        {
            Some((Relation::AtMost, high.clone(), 2))
        }
        (Tag::Or, Tag::Number(high), _) if next_is(high) => Some((Relation::AtMost, high.clone(), 2)),
        (Tag::And | Tag::Comma, Tag::Bound(upper @ (Relation::AtMost | Relation::Less)), Tag::Number(high))
            if joint == index + 1 =>
        {
            Some((*upper, high.clone(), 3))
        }
        _ => None,
    };
    if let Some((upper, high, length)) =
        upper.filter(|(_, high, _)| number.fixed().zip(high.fixed()).is_none_or(|(low, high)| low <= high))
    {
        let Bounds { max, below, .. } = bounds(upper, high);
        let lower = if relation == Some(Relation::More) { Relation::More } else { Relation::AtLeast };
        let lower = if relation == Some(Relation::AtMost) { Bounds::default() } else { bounds(lower, number.clone()) };
        given = Some(Bounds { max, below, ..lower });
        if joint == index + 1 || is_counted(tag_at(tokens, joint + length)) {
            wording.merge(tokens, index..joint + length, Tag::Used);
        } else {
            tokens.drain(joint..joint + length);
        }
        if index > 0 && ["from", "从"].contains(&tokens[index - 1].text) {
            index -= 1;
            tokens.remove(index);
        }
    }

    // "300 words or fewer", "300 words max", 50字以内.
    let after = skip(tokens, index + 1, is_counted);
    let ends_clause =
        !matches!(tag_at(tokens, after + 1), Tag::Number(_) | Tag::Repeats(_) | Tag::A) && !wording.is_chinese;
    match *tag_at(tokens, after) {
        Tag::AfterBound(found) => {
            given = given.or(Some(bounds(found, number.clone())));
            tokens.remove(after);
        }
        Tag::Bound(found @ (Relation::AtLeast | Relation::AtMost | Relation::Exactly))
            if ends_clause && given.is_none() =>
        {
            given = Some(bounds(found, number.clone()));
            tokens.remove(after);
        }
        _ => {}
    }
    let is_bare = given.is_none();
    tokens[index].tag =
        Tag::Amount(Box::new(Amount { bounds: given.unwrap_or(bounds(Relation::Exactly, number)), is_bare }));
    index
}
