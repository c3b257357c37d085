//! Texts that are meant literally: quotations, announced words, and the values that a column may take.

use specprobe_checks::{Form, Number, Unit};

use super::groups::Group;
use super::lists::{List, Sentence, is_separator};
use super::token::{Literal, Tag, skip};

impl Sentence<'_, '_> {
    /// "the word war", "keywords: a, b", "the letter q", "end with the phrase: Any questions?"
    pub fn cued(&mut self, index: usize) -> Option<usize> {
        let token = &self.tokens[index];
        if token.tag == Tag::File {
            let list =
                self.list_from(index, |at| *self.tag(at) == Tag::File && *self.tag(at.wrapping_sub(1)) != Tag::File);
            // "a file named a.md", a.md 和 b.md 两个文件
            let is_files = |at: usize| *self.tag(at) == Tag::Unit(Unit::Files);
            let called = index - usize::from(matches!(self.tag(index.wrapping_sub(1)), Tag::Called | Tag::Colon));
            let (start, end) =
                (if is_files(called.wrapping_sub(1)) { called - 1 } else { index }, list.items.last()?.end);
            let noun = skip(self.tokens, end, |tag| matches!(tag, Tag::Number(_) | Tag::Classifier | Tag::The));
            return self.join_named(start..if is_files(noun) { noun + 1 } else { end }, &list, Unit::Files);
        }
        if token.tag == Tag::Letter || token.is(Group::Letter) {
            let is_letter = |text: &str| text.len() == 1 && text.starts_with(char::is_alphabetic);
            let list =
                self.list_from(index + 1, |at| is_letter(self.tokens[at].text) && !is_letter(self.tokens[at - 1].text));
            if list.items.is_empty() && token.tag == Tag::Letter {
                self.tokens[index].tag = Tag::Output;
            }
            return self.join_texts(index, &list, Literal::Letters);
        }
        let is_at_edge = self.tokens[..=index].iter().any(|token| matches!(token.tag, Tag::Start | Tag::End));
        let start = skip(self.tokens, index + 1, |tag| matches!(tag, Tag::Colon | Tag::Open));
        let (has_colon, first) = (start > index + 1, self.tokens.get(start));
        let is_unquoted = first.is_some_and(|first| {
            !matches!(first.tag, Tag::Quote(_) | Tag::Stop | Tag::Mark(_) | Tag::Number(Number::Variable(_)))
        });
        let announces = token.tag == Tag::Cue || has_colon && matches!(token.tag, Tag::With | Tag::Be);
        if is_at_edge
            && announces
            && is_unquoted
            && (has_colon || self.is_proper(start) && !token.text.ends_with("word"))
            && !self.wording.is_chinese
        {
            let end = self.tokens.len()
                - usize::from(self.tokens.last().is_some_and(|last| last.text == "." || last.text == "\n"));
            let list = List { items: std::iter::once(start..end).collect(), is_choice: false };
            return self.join_texts(index + usize::from(token.tag != Tag::Cue), &list, Literal::Cued);
        }
        if token.tag != Tag::Cue {
            return None;
        }
        if self.wording.is_chinese && !has_colon {
            // 不要出现退款二字
            let list = self.list_to(index, false);
            let item = list.items.first().filter(|item| {
                !self.is_quoted(item) && matches!(self.tag(item.start.wrapping_sub(1)), Tag::Contain | Tag::Have)
            })?;
            let start = item.start;
            return token.is(Group::Quoting).then(|| self.join_texts(start, &list, Literal::Cued))?;
        }
        // In "`min` keyword", the text has come already.
        if matches!(self.tag(index.wrapping_sub(1)), Tag::Quote(_)) {
            return None;
        }
        let is_word = |at: usize| {
            self.in_listed_name(at)
                || matches!(self.tag(at), Tag::Unit(_) | Tag::Hedge | Tag::Filler | Tag::Form(_) | Tag::Record)
                    && !self.tokens[at].text.contains(' ')
        };
        let is_subject = |at: usize| {
            token.text.ends_with(" word")
                && matches!(self.tag(at + 1), Tag::Modal | Tag::Contain)
                && !self.tokens[at].text.contains(' ')
        };
        let list = self.list_from(start, |at| {
            (is_word(at) || at == start && is_subject(at))
                && (has_colon || at == start || is_separator(self.tag(at - 1)))
        });
        let names_words = Group::Wordy.is_in(token.text);
        let is_whole =
            list.items.last().is_some_and(|last| *self.tag(last.end) != Tag::Unknown || token.text.ends_with(" word"));
        let agrees = list.items.len() > 1 || !token.is_plural();
        (is_unquoted && (has_colon || names_words && agrees && is_whole))
            .then(|| self.join_texts(index, &list, Literal::Cued))?
    }

    /// "is one of: new, open", 只能是P0、P1或P2, "order: Summary → Risks".
    pub fn values(&mut self, index: usize) -> Option<usize> {
        let is_exclusive = self.tokens[..=index].iter().any(|token| {
            matches!(token.tag, Tag::Only | Tag::OneOf | Tag::Limit)
                || token.tag == Tag::Value && *self.tag(index) == Tag::Colon
        });
        let leads_to_values = matches!(self.tag(index), Tag::OneOf | Tag::Be | Tag::Only | Tag::Colon | Tag::Order)
            || is_exclusive && matches!(self.tag(index), Tag::Contain | Tag::Have | Tag::To | Tag::Limit);
        // A lone 只 is followed by a verb, and an unknown one would run into the first value.
        let lacks_verb = *self.tag(index) == Tag::Only
            && self.tokens[index].text.chars().count() == 1
            && *self.tag(index + 1) == Tag::Unknown;
        if !leads_to_values || lacks_verb {
            return None;
        }
        let start = skip(self.tokens, index + 1, |tag| {
            matches!(tag, Tag::Colon | Tag::Open)
                || matches!(tag, Tag::Filler | Tag::The | Tag::Value) && is_exclusive
                || *tag == Tag::Have && is_exclusive && self.wording.is_chinese
        });
        let is_value = |at: usize| {
            self.in_listed_name(at)
                || matches!(self.tag(at), Tag::Number(_))
// "delivered", "returned"
|| is_exclusive && *self.tag(at) == Tag::Make && self.tokens[at].text.ends_with("ed") && self.tokens[..at].iter().any(|token| token.tag == Tag::OneOf) || is_exclusive
                    && matches!(
                        self.tag(at),
                        Tag::May | Tag::Hedge | Tag::Start | Tag::End | Tag::Sign(_) | Tag::Form(Form::Null) | Tag::Not
                    )
        };
        let list = self.list_from(start, is_value);
        let end = list.items.last()?.end;
        let follows_name = self.tokens[..index].iter().any(|token| {
            matches!(token.tag, Tag::Named(_) | Tag::Quote(_) | Tag::Code | Tag::Key)
                || self.wording.is_chinese && token.tag == Tag::Unknown && !token.is_han()
        });
        let ends_clause =
            matches!(self.tag(end), Tag::Stop | Tag::Comma | Tag::Close | Tag::OneOf | Tag::And | Tag::Order);
        let is_ordered = self.tokens[..end].iter().any(|token| matches!(token.tag, Tag::Order | Tag::Arrow));
        let is_enumeration = is_exclusive
            || is_ordered
            || *self.tag(end) == Tag::OneOf
            || list.is_choice && (follows_name || list.items.iter().all(|item| self.stands_out(item)));
        let is_unquoted = !list.items.iter().all(|item| self.is_quoted(item));
        let start = start - usize::from(*self.tag(start - 1) == Tag::Open);
        (list.items.len() > 1 && ends_clause && is_enumeration && is_unquoted)
            .then(|| self.join_texts(start, &list, Literal::Values))?
    }

    /// "the Region column includes North and South". Chinese has no capitals, so the column has to be one of names.
    pub fn members(&mut self, index: usize) -> Option<usize> {
        let subject = self.tokens[..index].iter().rfind(|token| !matches!(token.tag, Tag::Modal | Tag::Filler))?;
        if *self.tag(index) != Tag::Contain || !matches!(&subject.tag, Tag::Named(named) if named.kind == Unit::Columns)
        {
            return None;
        }
        let holds_names = Group::NamingColumn.is_in(subject.text);
        let list = self.list_from(index + 1, |at| {
            if holds_names {
                *self.tag(at) == Tag::Unknown || self.tokens[at].text.chars().count() == 1 && self.in_listed_name(at)
            } else {
                self.in_name(at) && self.is_proper(at)
            }
        });
        let is_whole =
            *self.tag(list.items.last()?.end) == Tag::Stop && !list.items.iter().any(|item| self.is_quoted(item));
        (list.items.len() > 1 && is_whole && !list.is_choice)
            .then(|| self.join_texts(index + 1, &list, Literal::Cued))?
    }

    /// Quotations, names of punctuation marks and markers such as TODO, with the words that announce them.
    pub fn quoted(&mut self, index: usize) -> Option<usize> {
        let is_marks = matches!(self.tag(index), Tag::Mark(_));
        let follows_contain = self.tokens[..index].iter().any(|token| token.tag == Tag::Contain);
        let is_literal = |at: usize| match self.tag(at) {
            Tag::Mark(_) => is_marks,
            Tag::Code => {
                follows_contain && self.tokens[at].text.contains(|c: char| c.is_numeric() || c == '@' || c == '/')
            }
            tag => *tag == Tag::Marker,
        };
        if !matches!(self.tag(index), Tag::Quote(_)) && !is_literal(index) {
            return None;
        }
        let mut list = self.list_from(index, |at| is_literal(at) && (at == index || !is_literal(at - 1)));
        // In `"A" before "B"` the quotations stand apart already; here they would merge across a new clause.
        if matches!(self.tag(list.items.last()?.end), Tag::Modal | Tag::Be)
            && self.tokens[..index].iter().any(|token| matches!(token.tag, Tag::Contain | Tag::Have))
            && !self.wording.is_chinese
            && list.items.len() > 1
        {
            list.items.pop();
        }
        let end = list.items.last()?.end;
        let is_cue = |tag: &Tag| {
            matches!(
                tag,
                Tag::Cue
                    | Tag::Unit(
                        Unit::Words | Unit::Lines | Unit::VisibleCharacters | Unit::Sentences | Unit::Characters
                    )
                    | Tag::Form(Form::String)
            )
        };
        let announcing = (0..index)
            .rev()
            .take_while(|&at| matches!(self.tag(at), Tag::Colon | Tag::Open | Tag::Filler | Tag::Of))
            .last()
            .unwrap_or(index);
        let is_counted = matches!(
            self.tag(announcing.wrapping_sub(2)),
            Tag::Number(_) | Tag::Ordinal(_) | Tag::Last | Tag::Each | Tag::Classifier
        );
        let cue_before = is_cue(self.tag(announcing.wrapping_sub(1))) && !is_counted;
        let counting =
            skip(self.tokens, end, |tag| matches!(tag, Tag::The | Tag::Number(Number::Fixed(_)) | Tag::Classifier));
        let describing =
            if *self.tag(end) == Tag::The { skip(self.tokens, counting, |tag| *tag == Tag::Unknown) } else { counting };
        let cue_after = (is_cue(self.tag(describing)) || *self.tag(end) == Tag::Tally && describing == end)
            && (self.wording.is_chinese || describing == end);
        let kind = match self.tag(index) {
            _ if is_marks => Literal::Marks,
            Tag::Quote(_) if !cue_before && !cue_after => Literal::Quoted,
            _ => Literal::Cued,
        };
        if cue_after && !is_marks {
            self.tokens.drain(end..=describing);
        }
        let start = if cue_before {
            announcing - 1
        } else {
            index - usize::from(*self.tag(index.wrapping_sub(1)) == Tag::Open)
        };
        self.join_texts(start, &list, kind)
    }
}
