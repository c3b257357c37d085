//! Finding the lists in a sentence, and joining each into one token.

use std::ops::Range;

use specprobe_checks::{Number, Text, Unit};

use super::groups::Group;
use super::token::{Literal, Named, Tag, Texts, Token, Wording, skip, tag_at};

/// Items in a row, each a run of tokens.
#[derive(Default)]
pub(super) struct List {
    pub items: Vec<Range<usize>>,
    pub is_choice: bool,
}

pub(super) struct Sentence<'t, 's> {
    pub tokens: &'t mut Vec<Token<'s>>,
    pub wording: Wording<'s>,
}

pub(super) fn join<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    let mut sentence = Sentence { tokens, wording };
    let rules = [
        Sentence::cued,
        Sentence::named_before,
        Sentence::named_after,
        Sentence::values,
        Sentence::members,
        Sentence::quoted,
    ];
    for rule in rules {
        let mut index = 0;
        while index < sentence.tokens.len() {
            index = rule(&mut sentence, index).unwrap_or(index) + 1;
        }
    }
}

pub(super) fn is_separator(tag: &Tag) -> bool {
    matches!(tag, Tag::Comma | Tag::ListComma | Tag::And | Tag::Or | Tag::Arrow)
}

/// Each rule looks at one token and, if it joins something, returns where that now is.
impl Sentence<'_, '_> {
    pub fn tag(&self, index: usize) -> &Tag {
        tag_at(self.tokens, index)
    }

    pub fn is_quoted(&self, item: &Range<usize>) -> bool {
        matches!(self.tag(item.start), Tag::Quote(_) | Tag::Number(Number::Variable(_)))
    }

    /// Capitalised, and not merely for opening the sentence.
    pub fn is_proper(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        index > 0 && token.is_capitalised() && token.text.contains(char::is_lowercase) && token.text.len() > 1
    }

    /// Marked as a name by its quotation marks, its spelling or its script.
    pub fn stands_out(&self, item: &Range<usize>) -> bool {
        let token = &self.tokens[item.start];
        self.is_quoted(item)
            || token.tag == Tag::Code
            || item.start > 0 && token.is_capitalised()
            || self.wording.is_chinese != token.is_han()
    }

    pub fn is_identifier(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        token.is_technical() && !token.is_capitalised()
            || token.tag == Tag::Code
            || self.wording.is_chinese && token.text.starts_with(char::is_lowercase)
    }

    pub fn in_name(&self, index: usize) -> bool {
        let Some(token) = self.tokens.get(index) else { return false };
        // "the items array"
        let is_key = matches!(token.tag, Tag::Unit(_) | Tag::Record | Tag::Cue)
            && token.is_plural()
            && self.tokens.get(index + 1).is_some_and(|next| next.is(Group::Keyed));
        is_key
            || token.tag.is_nominal()
            || self.is_proper(index) && !is_separator(&token.tag) && !matches!(token.tag, Tag::Texts(_) | Tag::Named(_))
    }

    /// In a list that is known to have begun, more can be taken for a name.
    pub fn in_listed_name(&self, index: usize) -> bool {
        let Some(token) = self.tokens.get(index) else { return false };
        let is_lone_character = token.is_han() && token.text.chars().count() == 1 && !is_separator(&token.tag);
        self.in_name(index)
            || matches!(token.tag, Tag::Ordinal(_)) && token.is_han()
            || matches!(token.tag, Tag::Number(Number::Fixed(_)))
                && index > 0
                && self.is_proper(index - 1)
                && !is_separator(self.tag(index - 1))
            || is_lone_character
                && !matches!(token.tag, Tag::Be | Tag::Of | Tag::Etc | Tag::Number(_) | Tag::Not | Tag::Modal)
            || matches!(
                token.tag,
                Tag::Quality
                    | Tag::Sum
                    | Tag::Times
                    | Tag::Data
                    | Tag::Size(_)
                    | Tag::Tell
                    | Tag::Marker
                    | Tag::Unit(Unit::Items)
            )
            || token.tag == Tag::Filler && token.is_han() && self.in_name(index.wrapping_sub(1))
    }

    pub fn list_from(&self, start: usize, in_item: impl Fn(usize) -> bool) -> List {
        let (mut list, mut at, mut has_list_comma) = (List::default(), start, false);
        loop {
            let is_single = self.is_quoted(&(at..at));
            let end = if is_single {
                at + 1
            } else {
                (at..self.tokens.len()).find(|&index| !in_item(index)).unwrap_or(self.tokens.len())
            };
            let text = self.wording.of(&self.tokens[at.min(end)..end]);
            let is_long = if text.is_ascii() { text.split(' ').count() > 4 } else { text.chars().count() > 12 };
            // After a joint, a verb shows that a new clause has begun.
            let is_subject = !list.items.is_empty()
                && self.tag(end).is_verb()
                && self.tokens[..start].iter().any(|token| token.tag.is_verb())
                && !matches!(self.tag(end), Tag::Start | Tag::End | Tag::Be | Tag::Sorted)
                && !self.wording.is_chinese;
            if end <= at || !is_single && is_long || is_subject {
                return list;
            }
            let joints = &self.tokens[list.items.last().map_or(at, |last| last.end)..at];
            list.is_choice |= joints.iter().any(|joint| joint.tag == Tag::Or);
            has_list_comma |= joints.iter().any(|joint| joint.tag == Tag::ListComma);
            let was_last = joints.iter().any(|joint| matches!(joint.tag, Tag::And | Tag::Or));
            list.items.push(at..end);
            at = skip(self.tokens, end, is_separator);
            let next_is_quoted = self.is_quoted(&(at..at));
            let breaks_off = self.wording.is_chinese
                && *self.tag(end) == Tag::Comma
                && (has_list_comma || is_single != next_is_quoted);
            if (at == end || was_last) && !(is_single && next_is_quoted) && *self.tag(end) != Tag::Or || breaks_off {
                return list;
            }
        }
    }

    /// The list that ends just before `end`.
    pub fn list_to(&self, end: usize, is_several: bool) -> List {
        let (mut list, mut at) = (List::default(), end);
        while at > 0 {
            let is_single = self.is_quoted(&(at - 1..at));
            let start = if is_single {
                at - 1
            } else {
                (0..at).rev().take_while(|&index| self.in_name(index)).last().unwrap_or(at)
            };
            if start == at || at - start > if self.wording.is_chinese { 8 } else { 4 } {
                break;
            }
            list.is_choice |= self.tokens[at..list.items.first().map_or(at, |next| next.start)]
                .iter()
                .any(|joint| joint.tag == Tag::Or);
            list.items.insert(0, start..at);
            at = (0..start).rev().take_while(|&index| is_separator(self.tag(index))).last().unwrap_or(start);
            let follows_quotation = self.is_quoted(&(at.wrapping_sub(1)..at));
            let is_new_clause = self.wording.is_chinese
                && (*self.tag(at) == Tag::Comma || self.tokens[at].text.contains(['且', '并', '但']));
            if !is_several || (at == start || is_new_clause) && !(is_single && follows_quotation) {
                break;
            }
        }
        list
    }

    pub fn texts(&self, list: &List) -> Vec<Text> {
        let text = |item: &Range<usize>| match self.tag(item.start) {
            // American style puts the list's commas inside the quotation marks.
            Tag::Quote(text) if text.as_str().len() > 1 && text.as_str().ends_with(',') => {
                self.wording.literal(text.as_str().trim_end_matches(','))
            }
            Tag::Quote(text) => text.clone(),
            Tag::Mark(mark) => Text::literal(mark),
            _ => self.wording.literal(self.wording.of(&self.tokens[item.clone()])),
        };
        list.items.iter().map(text).collect()
    }

    pub fn join_texts(&mut self, start: usize, list: &List, kind: Literal) -> Option<usize> {
        let mut end = list.items.last()?.end;
        let texts = Texts { items: self.texts(list), is_choice: list.is_choice, kind };
        if *self.tag(end) == Tag::Close && self.tokens[start..end].iter().any(|token| token.tag == Tag::Open) {
            end += 1;
        }
        self.wording.merge(self.tokens, start..end, Tag::Texts(texts));
        Some(start)
    }

    pub fn join_named(&mut self, run: Range<usize>, list: &List, kind: Unit) -> Option<usize> {
        let named = Named { kind, names: self.texts(list), is_choice: list.is_choice };
        self.wording.merge(self.tokens, run.clone(), Tag::Named(named));
        Some(run.start)
    }
}
