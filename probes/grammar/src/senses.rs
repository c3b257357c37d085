//! Words whose meaning depends on their neighbours.

use specprobe_checks::{Form, Unit};

use super::amounts::opposite;
use super::groups::Group;
use super::token::{Amount, Tag, Token, Wording, skip, tag_at};

/// On a whole criterion, as it comes from the lexer.
pub(super) fn choose_for_words(tokens: &mut Vec<Token>) {
    for index in (0..tokens.len()).rev() {
        let next = tag_at(tokens, index + 1);
        tokens[index].tag = match tokens[index].tag {
            Tag::Praise if is_demanded(tokens, index) => Tag::Quality,
            Tag::Praise => Tag::Filler,
            Tag::Ban
                if sentence_around(tokens, index).any(|tag| matches!(tag, Tag::Not | Tag::Without | Tag::Lack)) =>
            {
                Tag::Cue
            }
            Tag::Ban if matches!(next, Tag::Colon | Tag::Be | Tag::Contain) => {
                tokens.insert(index + 1, Token { tag: Tag::Cue, ..tokens[index].clone() });
                Tag::Not
            }
            Tag::Ban => Tag::Quality,
            // "the quote", "your offer"
            Tag::Contain | Tag::Make | Tag::Have
                if next.is_verb()
                    && !tokens[index].is_han()
                    && matches!(tag_at(tokens, index.wrapping_sub(1)), Tag::The | Tag::Your) =>
            {
                Tag::Unknown
            }
            // In the format "Name - Role", the quotation is a pattern to follow.
            Tag::Quote(_) if is_layout(tokens, index) => Tag::Quality,
            Tag::And if tokens[index].is(Group::Sequel) => {
                tokens.insert(index + 1, Token { tag: Tag::Quality, ..tokens[index].clone() });
                Tag::And
            }
            _ => continue,
        };
    }
    // No one text is in two languages.
    for index in 0..tokens.len().saturating_sub(2) {
        if matches!(
            [0, 1, 2].map(|at| &tokens[index + at].tag),
            [Tag::OutputLanguage(_), Tag::And | Tag::ListComma, Tag::OutputLanguage(_)]
        ) {
            [tokens[index].tag, tokens[index + 2].tag] = [Tag::Quality, Tag::Quality];
        }
    }
}

fn is_layout(tokens: &[Token], quotation: usize) -> bool {
    let before = tokens[..quotation].iter().rfind(|token| !matches!(token.tag, Tag::Be | Tag::Colon | Tag::Modal));
    !tokens[quotation].text.contains(['^', '\\'])
        && before.into_iter().chain(tokens.get(quotation + 1)).any(|token| token.is(Group::Layout))
}

fn sentence_around<'t>(tokens: &'t [Token], index: usize) -> impl Iterator<Item = &'t Tag> {
    stretch_around(tokens, index, |tag| *tag == Tag::Stop)
}

/// The tags on both sides of `index`, as far as one that `ends` the stretch.
fn stretch_around<'t>(tokens: &'t [Token], index: usize, ends: fn(&Tag) -> bool) -> impl Iterator<Item = &'t Tag> {
    let goes_on = move |token: &&Token| !ends(&token.tag);
    let (before, after) = (tokens[..index].iter().rev(), tokens[index + 1..].iter());
    before.take_while(goes_on).chain(after.take_while(goes_on)).map(|token| &token.tag)
}

/// Whether praise is itself what is asked for: "is complete", "a consistent tone", 内容完整.
fn is_demanded(tokens: &[Token], index: usize) -> bool {
    let ends = |tag: &Tag| matches!(tag, Tag::Stop | Tag::Comma | Tag::And | Tag::ListComma);
    let next = tag_at(tokens, skip(tokens, index + 1, |tag| *tag == Tag::Filler));
    let is_checkable = |tag: &Tag| {
        matches!(
            tag,
            Tag::Form(_) | Tag::DateLayout(_) | Tag::Request | Tag::Unit(Unit::Urls | Unit::Emails | Unit::Dates)
        )
    };
    let around: Vec<_> = stretch_around(tokens, index, ends).collect();
    // In "must be valid, parseable JSON" the noun is still to come.
    let is_listed = ends(next)
        && matches!(tag_at(tokens, index + 2), Tag::Filler | Tag::Form(_))
        && sentence_around(tokens, index).any(is_checkable);
    (ends(next) || *next == Tag::Aspect) && !is_listed && !around.into_iter().any(is_checkable)
}

/// On a sentence whose names and amounts are joined.
pub(super) fn choose_for_phrases<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    for index in 0..tokens.len() {
        spread_denial(tokens, index);
        read_one_as_any(tokens, index, wording);
    }

    // "Only the Summary has bullets" is about all the other parts.
    let subject = skip(tokens, 1, |tag| matches!(tag, Tag::The | Tag::Have));
    if *tag_at(tokens, 0) == Tag::Only
        && matches!(tag_at(tokens, subject), Tag::Named(_) | Tag::Title | Tag::Part | Tag::Either)
        && tag_at(tokens, subject + 1).is_verb()
        && tokens[subject + 2..].iter().any(|token| !token.tag.is_glue() && token.tag != Tag::May)
    {
        tokens[0].tag = Tag::Hedge;
    }

    // "Each id appears only once" says that ids are unique.
    let is_of_names = tokens.iter().any(|token| token.tag == Tag::Each)
        && !tokens.iter().any(|token| matches!(token.tag, Tag::Texts(_) | Tag::Not));
    let Some(times) = tokens.iter().position(|token| token.tag == Tag::Times).filter(|_| is_of_names) else { return };
    let Tag::Amount(amount) = tag_at(tokens, times.wrapping_sub(1)) else { return };
    let leads = |at: &usize| matches!(tokens[*at].tag, Tag::Contain | Tag::Only) || tokens[*at].tag == Tag::Make;
    let Some(start) = (0..times - 1).rev().take_while(leads).last() else { return };
    let (least, most) = amount.bounds.range(true);
    if most == 1.0 && (least <= 0.0 || tokens[start..times].iter().any(|token| token.tag == Tag::Only)) {
        wording.merge(tokens, start..times + 1, Tag::Form(Form::Unique));
    }
}

/// "Neither under 100 words nor over 200" and 不得少于100字或多于200字 each set two bounds, and offer no choice.
fn spread_denial(tokens: &mut [Token], or: usize) {
    let (Tag::Or, Tag::Amount(amount)) = (&tokens[or].tag, tag_at(tokens, or + 1)) else { return };
    let clause = || tokens[..or].iter().rev().take_while(|token| !matches!(token.tag, Tag::Comma | Tag::And));
    let denies = |token: &Token| {
        token.tag == Tag::Not || matches!(token.tag, Tag::Amount(_)) && Group::Denial.starts(token.text)
    };
    let is_strict = amount.bounds.above.is_some() || amount.bounds.below.is_some();
    let Some(bounds) = opposite(&amount.bounds).filter(|_| is_strict && clause().any(denies)) else { return };
    tokens[or].tag = Tag::And;
    tokens[or + 1].tag = Tag::Amount(Box::new(Amount { bounds, is_bare: false }));
}

/// "not a single emoji", "not one sentence is longer", 一句话都不要超过20字.
fn read_one_as_any(tokens: &mut [Token], index: usize, wording: Wording) {
    let is_one = matches!(&tokens[index].tag, Tag::Amount(amount) if amount.is_one());
    let noun = skip(tokens, index + 1, |tag| *tag == Tag::Classifier);
    let (true, Tag::Unit(unit)) = (is_one, tag_at(tokens, noun)) else { return };
    let follows_denial = |back: usize| *tag_at(tokens, index.wrapping_sub(back)) == Tag::Not;
    let next = tag_at(tokens, noun + 1);
    let is_subject = next.is_verb() && !wording.is_chinese || matches!(next, Tag::Amount(_) | Tag::Not | Tag::Contain);
    let is_emphatic = wording.text[tokens[noun].range.end..].starts_with(['都', '也']);
    if unit.is_container() && is_subject && (follows_denial(1) || is_emphatic) {
        tokens[index].tag = Tag::Each;
    } else if !unit.is_length() && (follows_denial(1) || follows_denial(2) && tokens[index - 1].tag.is_verb()) {
        tokens[index].tag = Tag::A;
    }
}
