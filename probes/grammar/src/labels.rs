//! Words of the grammar that are only part of an unquoted name: the 开始 of 开始日期列, the "per" of "Cost per Unit".

use std::ops::Range;

use specprobe_checks::{Form, Unit};

use super::groups::Group;
use super::token::{Tag, Token, Wording, skip, tag_at};

const LONGEST_NAME: usize = 8;

pub(super) fn protect(tokens: &mut [Token], wording: Wording) {
    for index in 1..tokens.len() {
        // "start date", 结束时间
        let is_timed = tokens[index].tag == Tag::Unit(Unit::Dates) || tokens[index].is(Group::Dated);
        if is_timed && tokens[index - 1].is(Group::Terminal) {
            tokens[index - 1].tag = Tag::Unknown;
        }
    }
    if !wording.is_chinese {
        return protect_english(tokens);
    }
    for index in 0..tokens.len() {
        if is_kind(&tokens[index]) {
            protect_before(tokens, index);
        } else if tokens[index].text == "、"
            && !tokens[..index].iter().rev().take_while(|token| !ends_list(&token.tag)).any(|token| token.text == "、")
        {
            protect_list(tokens, index, wording);
        }
    }
}

fn is_kind(token: &Token) -> bool {
    matches!(token.tag, Tag::Unit(Unit::Columns | Unit::Fields | Unit::Sections))
}

fn ends_list(tag: &Tag) -> bool {
    matches!(tag, Tag::Stop | Tag::Comma | Tag::Colon)
}

fn protect_english(tokens: &mut [Token]) {
    for index in 1..tokens.len() {
        if opens_name(&tokens[index - 1], &tokens[index]) {
            tokens[index - 1].tag = Tag::Unknown;
        }
        if is_listed(tokens, index) || joins_name(tokens, index) {
            tokens[index].tag = Tag::Unknown;
        } else if is_number_sign(tokens, index) {
            tokens[index].tag = Tag::Key;
        }
    }
    // In "the columns Name, Rating (1-5) and Team", the range is not said of them all.
    let Some(kind) = tokens.iter().position(is_kind).filter(|&kind| tokens[kind].is_plural()) else { return };
    for index in kind + 2..tokens.len() {
        let close = skip(tokens, index + 1, |tag| matches!(tag, Tag::Number(_) | Tag::To | Tag::Percent));
        if tokens[index].tag == Tag::Open && *tag_at(tokens, close) == Tag::Close && tokens[index - 1].is_capitalised()
        {
            tokens[index + 1..close].iter_mut().for_each(|token| token.tag = Tag::Quality);
        }
    }
}

/// "Key Findings", "Order ID"
fn opens_name(word: &Token, next: &Token) -> bool {
    let is_modifier = matches!(word.tag, Tag::Quality | Tag::Unit(Unit::Fields) | Tag::Start | Tag::End | Tag::Order);
    let is_titled = word.is_capitalised() && word.text.contains(char::is_lowercase);
    is_modifier && is_titled && !word.is_plural() && next.is_capitalised() && next.tag.is_nominal()
}

/// The "language" of "the keys id, language and score".
fn is_listed(tokens: &[Token], index: usize) -> bool {
    let word = &tokens[index];
    let may_be_noun = matches!(
        word.tag,
        Tag::Filler
            | Tag::Sum
            | Tag::Order
            | Tag::Start
            | Tag::End
            | Tag::Cue
            | Tag::Record
            | Tag::Modal
            | Tag::Unit(Unit::Images | Unit::Files | Unit::Lines)
    );
    let stands_alone = match tokens[index - 1].tag {
        Tag::Comma => {
            matches!(tag_at(tokens, index + 1), Tag::Comma | Tag::And) && !tag_at(tokens, index + 2).is_verb()
        }
        Tag::And => tokens.get(index + 1).is_none_or(|next| next.tag == Tag::Stop || is_kind(next)),
        _ => false,
    };
    may_be_noun
        && stands_alone
        && !word.text.contains(' ')
        && tag_at(tokens, index.wrapping_sub(2)).is_nominal()
        && tokens.iter().any(|token| is_kind(token) && token.is_plural() || token.tag == Tag::Header)
}

/// "Scope of Work", "the Cost per Unit column", "the Terms and Conditions section", "Lead time"
fn joins_name(tokens: &[Token], index: usize) -> bool {
    let (before, word, later) = (&tokens[index - 1], &tokens[index], tokens.get(index + 2));
    let is_of_parts = || index > 1 && tokens.iter().any(is_kind);
    let goes_on = tokens.get(index + 1).is_some_and(Token::is_capitalised);
    before.is_capitalised()
        && match word.tag {
            Tag::Times => !word.is_plural() && is_of_parts(),
            Tag::Of
                if before.tag.is_nominal() && before.tag != Tag::NumberOf && tag_at(tokens, index + 1).is_nominal() =>
            {
                goes_on && word.is(Group::NameJoint)
            }
            Tag::And => {
                goes_on
                    && index > 1
                    && later.is_some_and(|later| {
                        is_kind(later) && !later.is_plural() || word.text == "&" && later.tag == Tag::Comma
                    })
            }
            _ => {
                let ends_name =
                    later.is_none_or(|later| is_kind(later) || matches!(later.tag, Tag::Comma | Tag::And | Tag::Stop));
                goes_on && ends_name && word.is(Group::NameJoint) && is_of_parts()
            }
        }
}

/// "Invoice No" is a number, and denies nothing.
fn is_number_sign(tokens: &[Token], index: usize) -> bool {
    let (before, word) = (&tokens[index - 1], &tokens[index]);
    let ends_name = tokens
        .get(index + 1)
        .is_some_and(|next| next.tag.is_verb() || is_kind(next) || next.tag == Tag::Form(Form::Unique));
    word.tag == Tag::Not
        && word.text.len() == 2
        && word.is_capitalised()
        && before.is_capitalised()
        && before.tag.is_nominal()
        && ends_name
}

/// The name that ends just before `end`.
fn protect_before(tokens: &mut [Token], end: usize) {
    let length = |token: &Token| token.text.chars().count();
    for index in (end.saturating_sub(LONGEST_NAME)..end).rev() {
        let (token, next) = (&tokens[index], &tokens[index + 1]);
        // The 本 of 本期金额 leaves a lone character behind.
        let splits_word = token.is_han()
            && length(token) == 1
            && matches!(token.tag, Tag::Filler | Tag::The | Tag::In | Tag::Modal | Tag::To | Tag::Preposition)
            && next.tag == Tag::Unknown
            && next.is_han()
            && length(next) == 1
            && (index + 2 == end || length(&tokens[index + 2]) > 1);
        let is_modifier = matches!(token.tag, Tag::Start | Tag::End) && index + 1 < end;
        if splits_word
            || is_modifier
            || token.is(Group::NameNoun)
                && !matches!(tag_at(tokens, index.wrapping_sub(1)), Tag::Form(_) | Tag::Number(_))
        {
            tokens[index].tag = Tag::Unknown;
        } else if !token.tag.is_nominal() {
            return;
        }
    }
}

/// The list whose first 、 is at `first`, if a word such as 列 or 表头 shows that its items are names.
fn protect_list(tokens: &mut [Token], first: usize, wording: Wording) {
    let is_count = |tag: &Tag| matches!(tag, Tag::Number(_) | Tag::Classifier | Tag::The);
    let is_closing = |at: usize| tokens.get(skip(tokens, at, is_count)).is_some_and(is_kind);
    let end = (first..tokens.len()).find(|&at| ends_list(&tokens[at].tag) || is_closing(at)).unwrap_or(tokens.len());
    let lead = tokens[..first].iter().rev().take_while(|token| !matches!(token.tag, Tag::Stop | Tag::Comma));
    let is_announced = lead.clone().any(|token| token.tag == Tag::Header)
        || lead.skip_while(|token| token.tag != Tag::Colon).nth(1).is_some_and(is_kind);
    if !is_closing(end) && !is_announced {
        return;
    }
    // Before the last 、, a 与 is inside a name.
    let last = (first..end).rfind(|&at| tokens[at].tag == Tag::ListComma).unwrap_or(first);
    let is_joint =
        |&at: &usize| tokens[at].tag == Tag::ListComma || at > last && matches!(tokens[at].tag, Tag::And | Tag::Or);
    let joints: Vec<_> = (first..end).filter(is_joint).chain([end]).collect();
    let items: Vec<Range<usize>> = joints.windows(2).map(|pair| pair[0] + 1..pair[1]).collect();
    let says_more = |token: &Token| match token.tag {
        Tag::Unit(Unit::Dates | Unit::Urls | Unit::Emails) => false,
        // A lone 应 or 得 may be half of a word.
        Tag::Modal => token.text != "是否" && token.text.chars().count() > 1,
        Tag::Not => true,
        _ => matches!(
            token.tag,
            Tag::Unit(_)
                | Tag::Quote(_)
                | Tag::Number(_)
                | Tag::Each
                | Tag::Contain
                | Tag::Empty
                | Tag::Etc
                | Tag::Open
                | Tag::Close
                | Tag::Order
                | Tag::Only
                | Tag::Sorted
                | Tag::Direction(_)
        ),
    };
    for item in items {
        let words = &mut tokens[item];
        if wording.of(words).chars().count() <= LONGEST_NAME && !words.iter().any(says_more) {
            words.iter_mut().filter(|word| !word.tag.is_nominal()).for_each(|word| word.tag = Tag::Unknown);
        }
    }
    protect_before(tokens, first);
}
