//! Numbers and the words that bound them, joined into amounts.

use specprobe_checks::{Bounds, Number, Unit};

use super::groups::Group;
use super::token::{Amount, Relation, Tag, Token, Wording, skip, tag_at};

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

/// Before fillers are dropped and names are joined, settles what belongs to a number.
pub(super) fn prepare<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    for index in 0..tokens.len() {
        let is_number = |at: usize| matches!(tag_at(tokens, at), Tag::Number(_));
        let bounds_nothing = match tokens[index].tag {
            Tag::Bound(_) => {
                !is_number(index + 1) && !matches!(tag_at(tokens, index + 1), Tag::A | Tag::Repeats(_) | Tag::Currency)
            }
            _ => !(1..=3).any(|back| is_number(index.wrapping_sub(back))),
        };
        if bounds_nothing && tokens[index].is(Group::Inside) {
            tokens[index].tag = Tag::In;
        } else if let Tag::Number(Number::Variable(text)) = &tokens[index].tag
            && !is_numeric(tokens, index)
        {
            tokens[index].tag = Tag::Quote(text.clone());
        } else if tokens[index].tag == Tag::Currency && is_number(index + 1) && !is_number(index.wrapping_sub(1)) {
            // Like any other unit, it goes after its number.
            let (currency, number) = (tokens[index].clone(), tokens[index + 1].tag.clone());
            wording.merge(tokens, index..index + 2, number);
            tokens.insert(index + 1, Token { range: tokens[index].range.clone(), ..currency });
        }
    }
}

fn is_counted(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::Unit(_)
            | Tag::Classifier
            | Tag::Tally
            | Tag::Times
            | Tag::Record
            | Tag::Percent
            | Tag::Currency
            | Tag::Level(_)
    )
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
                if *tag_at(tokens, index + 1) == Tag::Unit(Unit::Numbers) {
                    tokens[index + 1].tag = Tag::Value;
                }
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

/// The 1,000 that the 3 of "3-5k" or 3到5千 leaves unsaid.
fn shared_scale(low: f64, high: &Token) -> f64 {
    let scales = [
        ("k", 1e3),
        ("thousand", 1e3),
        ("hundred", 1e2),
        ("百", 1e2),
        ("千", 1e3),
        ("万", 1e4),
        ("million", 1e6),
        ("亿", 1e8),
    ];
    let scale = scales.into_iter().find(|(word, _)| high.text.ends_with(word)).map_or(1.0, |(_, scale)| scale);
    if matches!(high.tag, Tag::Number(Number::Fixed(high)) if low * scale < high) { scale } else { 1.0 }
}

/// Removes the "± 10%" or ，误差不超过20字 after the number at `index`, and gives the range that it allows.
fn take_tolerance(tokens: &mut Vec<Token>, index: usize, middle: f64) -> Option<Bounds> {
    let start = skip(tokens, index + 1, is_counted);
    let word =
        skip(tokens, start, |tag| matches!(tag, Tag::Open | Tag::Comma | Tag::With | Tag::AfterBound(Relation::About)));
    let at = skip(tokens, word, |tag| matches!(tag, Tag::Tolerance | Tag::Bound(Relation::AtMost) | Tag::Be | Tag::In));
    let (Tag::Tolerance, Tag::Number(Number::Fixed(margin))) = (tag_at(tokens, word), tag_at(tokens, at)) else {
        return None;
    };
    let is_share = *tag_at(tokens, at + 1) == Tag::Percent && *tag_at(tokens, index + 1) != Tag::Percent;
    let margin = if is_share { middle * margin / 100.0 } else { *margin };
    let end =
        skip(tokens, at + 1, |tag| is_counted(tag) || matches!(tag, Tag::Close | Tag::AfterBound(Relation::AtMost)));
    tokens.drain(start..end);
    Some(Bounds {
        min: Some(Number::Fixed(middle - margin)),
        max: Some(Number::Fixed(middle + margin)),
        ..Bounds::default()
    })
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
                | Tag::Depth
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
    if matches!(relation, None | Some(Relation::About))
        && let Some(bounds) = number.fixed().and_then(|middle| take_tolerance(tokens, index, middle))
    {
        tokens[index].tag = Tag::Amount(Box::new(Amount { bounds, is_bare: false }));
        return index;
    }
    if let (Tag::To, Number::Fixed(low), Some(high)) = (tag_at(tokens, index + 1), &mut number, tokens.get(index + 2)) {
        *low *= shared_scale(*low, high);
    }
    let mut given = relation.map(|relation| bounds(relation, number.clone()));

    // "3-5", "between 3 and 5", "5 or 6", 400字到500字, "at least 3 and at most 5".
    let joint = skip(tokens, index + 1, is_counted);
    let next_is = |other: &Number| number.fixed().zip(other.fixed()).is_some_and(|(low, high)| low + 1.0 == high);
    let upper = match (tag_at(tokens, joint), tag_at(tokens, joint + 1), tag_at(tokens, joint + 2)) {
        (Tag::To, Tag::Number(high), _) => Some((Relation::AtMost, high.clone(), 2)),
        (Tag::And, Tag::Number(high), _)
            if relation == Some(Relation::Between)
                || wording.is_chinese && (joint == index + 1 || Group::Between.is_in(wording.text)) =>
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
        if index > 0 && tokens[index - 1].is(Group::From) {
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
