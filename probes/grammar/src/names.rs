//! The names of sections, columns, fields and tables, where a word such as "column" shows them.

use std::ops::Range;

use specprobe_checks::{Form, Number, Unit};

use super::groups::Group;
use super::lists::Sentence;
use super::token::{Relation, Tag, Token};

fn kind_of(token: &Token) -> Option<Unit> {
    match &token.tag {
        Tag::Unit(Unit::Sections | Unit::Subsections | Unit::Headings) | Tag::Level(_) => Some(Unit::Sections),
        Tag::Unit(Unit::Columns) | Tag::Header => Some(Unit::Columns),
        Tag::Unit(kind @ (Unit::Fields | Unit::Tables)) => Some(kind.clone()),
        _ => None,
    }
}

impl Sentence<'_, '_> {
    /// "the Known Issues section", "Owner and Due columns", “摘要”“风险”两个章节.
    pub fn named_before(&mut self, index: usize) -> Option<usize> {
        let token = &self.tokens[index];
        let is_container = matches!(token.tag, Tag::Form(Form::Array | Form::Object)) && token.text.len() <= 6;
        let kind = kind_of(token)
            .filter(|_| token.tag != Tag::Header)
            .or((token.tag == Tag::Title && token.is_han()).then_some(Unit::Sections))
            .or(is_container.then_some(Unit::Fields))?;
        // 名为“占比”的列
        if let (Tag::Called, Tag::Quote(_), Tag::Of) =
            (self.tag(index.wrapping_sub(3)), self.tag(index.wrapping_sub(2)), self.tag(index.wrapping_sub(1)))
        {
            let list = self.list_to(index - 1, false);
            return self.join_named(index - 3..index + 1, &list, kind);
        }
        let is_counting = |tag: &Tag| matches!(tag, Tag::Number(Number::Fixed(_)) | Tag::Classifier | Tag::The);
        let end = (0..index)
            .rev()
            .take_while(|&at| self.wording.is_chinese && is_counting(self.tag(at)))
            .last()
            .unwrap_or(index);
        let count = self.tokens[end..index]
            .iter()
            .find_map(|token| if let Tag::Number(count) = &token.tag { count.fixed() } else { None });
        let list = self.list_to(end, self.wording.is_chinese || token.is_plural());
        let first = list.items.first()?;
        let before = self.tag(first.start.wrapping_sub(1));
        let stand_out = list.items.iter().all(|item| self.stands_out(item));
        let is_usual = |item: &Range<usize>| matches!(self.tag(item.end - 1), Tag::Part | Tag::Either);
        let is_plain_word = first.len() == 1
            && matches!(
                self.tag(first.start),
                Tag::Output | Tag::Genre | Tag::Value | Tag::Aspect | Tag::Request | Tag::Piece
            );
        // 结果列 and 在方案章节中 are names, though 报告章节 is any of the report's.
        let is_singled_out = self.wording.is_chinese
            && (kind == Unit::Columns && *self.tag(first.start) != Tag::Value
                || kind == Unit::Sections && *self.tag(index + 1) == Tag::In
                || *before == Tag::Contain)
            && !token.is(Group::Portion);
        let is_plain_word = is_plain_word && !is_singled_out;
        let is_counted =
            matches!(before, Tag::Each | Tag::Number(_) | Tag::Classifier | Tag::Quality | Tag::Ordinal(_))
                && kind != Unit::Fields
                && kind != Unit::Columns;
        let is_name = match kind {
            _ if count.is_some_and(|count| count != list.items.len() as f64) => false,
            // A table with an identifier for its name is a database's.
            Unit::Tables if list.items.len() > 1 && !stand_out || first.clone().any(|at| self.is_identifier(at)) => {
                false
            }
            _ if list.items.iter().any(|item| {
                item.len() > 1
                    && self.tokens[item.start..item.end - 1].iter().any(|word| {
                        matches!(word.tag, Tag::File | Tag::Code) && word.text.contains('.')
                            || word.tag == Tag::Program && Group::Possessive.ends(word.text)
                    })
            }) =>
            {
                false
            }
            _ if list.items.iter().all(|item| self.is_quoted(item)) => true,
            _ if list.items.iter().any(|item| matches!(self.tag(item.start), Tag::Level(_))) => false,
            _ if token.tag == Tag::Title
                || is_counted
                || is_plain_word && (kind != Unit::Fields || token.is_plural()) && !stand_out =>
            {
                false
            }
            _ if is_container => stand_out || !self.wording.is_chinese && *before == Tag::The && first.len() == 1,
            _ if list.items.len() > 1 => {
                stand_out || kind != Unit::Sections || self.wording.is_chinese || list.items.iter().any(is_usual)
            }
            _ if token.is_plural() => false,
            Unit::Sections => {
                stand_out
                    || is_usual(first)
                    || first.start == 0 && !self.wording.is_chinese
                    || self.wording.is_chinese && !token.is(Group::Portion)
            }
            Unit::Tables => first.start == 0 || *before == Tag::The || *before == Tag::In,
            _ => true,
        };
        let start = first.start;
        is_name.then(|| self.join_named(start..index + 1, &list, kind))?
    }

    /// "the columns A, B and C", "a section titled Next steps", 表头必须有甲、乙.
    pub fn named_after(&mut self, index: usize) -> Option<usize> {
        let token = &self.tokens[index];
        let kind = kind_of(token)?;
        let is_several = token.is_plural() || token.tag == Tag::Header || self.wording.is_chinese;
        let leads_on = |tag: &Tag| match tag {
            Tag::Called | Tag::Colon | Tag::Open | Tag::Filler => true,
            Tag::By => self.wording.is_chinese && self.tokens[index..].iter().any(|token| token.tag == Tag::Order),
            Tag::Preposition => (is_several || kind == Unit::Columns) && self.tokens[index + 1].text == "for",
            Tag::Modal
            | Tag::Be
            | Tag::Have
            | Tag::Contain
            | Tag::With
            | Tag::Order
            | Tag::Comma
            | Tag::Bound(_)
            | Tag::In
            | Tag::The
            | Tag::Your
            | Tag::Output
            | Tag::Form(Form::Csv)
            | Tag::Unit(Unit::Files | Unit::Tables) => is_several,
            _ => false,
        };
        let start = (index + 1..self.tokens.len())
            .find(|&at| !leads_on(self.tag(at)) || self.is_proper(at) && !matches!(self.tag(at), Tag::Form(_)))?;
        let lead = &self.tokens[index + 1..start];
        let is_announced = lead.iter().any(|token| matches!(token.tag, Tag::Called | Tag::Colon | Tag::Open));
        let has_verb = lead.iter().any(|token| token.tag.is_verb());
        let is_quantified = matches!(self.tag(index.wrapping_sub(1)), Tag::Each | Tag::Ordinal(_) | Tag::Last);
        let mut list = self.list_from(start, |at| self.in_listed_name(at));
        list.items.truncate(if is_several { usize::MAX } else { 1 });
        let mut end = list.items.last()?.end;
        let stand_out = list.items.iter().all(|item| self.stands_out(item));
        let is_listed = list.items.len() > 1
            && (kind != Unit::Sections && !has_verb
                || self.wording.is_chinese && self.tokens[start..end].iter().any(|token| token.tag == Tag::ListComma)
                || token.tag == Tag::Header);
        let is_name = match lead {
            _ if matches!(self.tag(start), Tag::Level(_))
                || !self.tokens[start].text.contains(char::is_alphanumeric) =>
            {
                false
            }
            _ if is_quantified && (has_verb || !token.is_plural())
                || kind == Unit::Tables
                    && !lead.iter().any(|token| token.tag == Tag::Called)
                    && !(lead.is_empty() && stand_out) =>
            {
                false
            }
            [only] if only.tag == Tag::Preposition => stand_out && kind != Unit::Tables,
            [.., last] if last.tag == Tag::Comma || last.tag == Tag::In => false,
            _ if lead.iter().any(|token| token.tag == Tag::With) && token.tag != Tag::Header => false,
            _ if token.tag == Tag::Header && is_announced => true,
            _ if has_verb && list.items.len() == 1 && token.tag != Tag::Header => {
                lead.iter().any(|token| token.tag == Tag::Called)
            }
            _ => {
                is_announced && (stand_out || list.items.len() > 1 || lead.iter().any(|token| token.tag == Tag::Called))
                    || stand_out
                    || is_listed
            }
        };
        if !is_name {
            return None;
        }
        end += usize::from(*self.tag(end) == Tag::Close && lead.iter().any(|token| token.tag == Tag::Open));
        let is_ordered = self.tokens[index..end].iter().any(|token| matches!(token.tag, Tag::Order | Tag::Arrow));
        let is_exact = lead.iter().any(|token| token.tag == Tag::Bound(Relation::Exactly));
        let states_number = |at: usize| *self.tag(at) == Tag::Number(Number::Fixed(list.items.len() as f64));
        let from = (index.saturating_sub(2)..index)
            .find(|&at| states_number(at) && (at + 1 == index || *self.tag(at + 1) == Tag::Classifier));
        let is_exact =
            is_exact || from.is_some_and(|at| matches!(self.tag(at.wrapping_sub(1)), Tag::Bound(Relation::Exactly)));
        let from = from.map_or(index, |at| at - usize::from(matches!(self.tag(at.wrapping_sub(1)), Tag::Bound(_))));
        let at = self.join_named(from..end, &list, kind)?;
        for (_, tag) in [(is_ordered, Tag::Order), (is_exact, Tag::Only)].into_iter().filter(|(applies, _)| *applies) {
            self.tokens.insert(at + 1, Token { tag, ..self.tokens[at].clone() });
        }
        Some(at)
    }
}
