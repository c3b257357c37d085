//! Lists of literal texts, and of the names of sections, columns and fields.

use std::ops::Range;

use super::token::{Literal, Named, Relation, Tag, Texts, Token, Wording, skip, tag_at};
use crate::check::{Form, Number, Text, Unit};

const NAMING_COLUMNS: [&str; 7] = ["地区", "区域", "城市", "省份", "国家", "部门", "月份"];

/// Items in a row, each a run of tokens.
#[derive(Default)]
struct List {
    items: Vec<Range<usize>>,
    is_choice: bool,
}

struct Sentence<'t, 's> {
    tokens: &'t mut Vec<Token<'s>>,
    wording: Wording<'s>,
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

fn is_separator(tag: &Tag) -> bool {
    matches!(tag, Tag::Comma | Tag::ListComma | Tag::And | Tag::Or | Tag::Arrow)
}

fn kind_of(token: &Token) -> Option<Unit> {
    match &token.tag {
        Tag::Unit(Unit::Sections | Unit::Subsections | Unit::Headings) | Tag::Level(_) => Some(Unit::Sections),
        Tag::Unit(Unit::Columns) | Tag::Header => Some(Unit::Columns),
        Tag::Unit(kind @ (Unit::Fields | Unit::Tables)) => Some(kind.clone()),
        _ => None,
    }
}

/// Each rule looks at one token and, if it joins something, returns where that now is.
impl Sentence<'_, '_> {
    fn tag(&self, index: usize) -> &Tag {
        tag_at(self.tokens, index)
    }

    fn is_quoted(&self, item: &Range<usize>) -> bool {
        matches!(self.tag(item.start), Tag::Quote(_) | Tag::Number(Number::Variable(_)))
    }

    /// Capitalised, and not merely for opening the sentence.
    fn is_proper(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        index > 0 && token.is_capitalised() && token.text.contains(char::is_lowercase) && token.text.len() > 1
    }

    /// Marked as a name by its quotation marks, its spelling or its script.
    fn stands_out(&self, item: &Range<usize>) -> bool {
        let token = &self.tokens[item.start];
        self.is_quoted(item)
            || token.tag == Tag::Code
            || item.start > 0 && token.is_capitalised()
            || self.wording.is_chinese != token.is_han()
    }

    fn in_name(&self, index: usize) -> bool {
        let Some(token) = self.tokens.get(index) else { return false };
        // "the items array"
        let is_key = matches!(token.tag, Tag::Unit(_) | Tag::Record)
            && token.is_plural()
            && self.tokens.get(index + 1).is_some_and(|next| ["array", "field", "column"].contains(&next.text));
        is_key
            || token.tag.is_nominal()
            || self.is_proper(index) && !is_separator(&token.tag) && !matches!(token.tag, Tag::Texts(_) | Tag::Named(_))
    }

    /// In a list that is known to have begun, more can be taken for a name.
    fn in_listed_name(&self, index: usize) -> bool {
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

    fn list_from(&self, start: usize, in_item: impl Fn(usize) -> bool) -> List {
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
    fn list_to(&self, end: usize, is_several: bool) -> List {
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

    fn texts(&self, list: &List) -> Vec<Text> {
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

    fn join_texts(&mut self, start: usize, list: &List, kind: Literal) -> Option<usize> {
        let mut end = list.items.last()?.end;
        let texts = Texts { items: self.texts(list), is_choice: list.is_choice, kind };
        if *self.tag(end) == Tag::Close && self.tokens[start..end].iter().any(|token| token.tag == Tag::Open) {
            end += 1;
        }
        self.wording.merge(self.tokens, start..end, Tag::Texts(texts));
        Some(start)
    }

    fn join_named(&mut self, run: Range<usize>, list: &List, kind: Unit) -> Option<usize> {
        let named = Named { kind, names: self.texts(list), is_choice: list.is_choice };
        self.wording.merge(self.tokens, run.clone(), Tag::Named(named));
        Some(run.start)
    }

    /// "the word war", "keywords: a, b", "the letter q", "end with the phrase: Any questions?"
    fn cued(&mut self, index: usize) -> Option<usize> {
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
        if token.tag == Tag::Letter || token.text.eq_ignore_ascii_case("letter") || token.text == "字母" {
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
            return ["一词", "二字", "这个词", "字样"]
                .contains(&token.text)
                .then(|| self.join_texts(start, &list, Literal::Cued))?;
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
        let names_words = token.text.to_lowercase().contains("word") || token.text.to_lowercase().contains("term");
        let is_whole =
            list.items.last().is_some_and(|last| *self.tag(last.end) != Tag::Unknown || token.text.ends_with(" word"));
        let agrees = list.items.len() > 1 || !token.is_plural();
        (is_unquoted && (has_colon || names_words && agrees && is_whole))
            .then(|| self.join_texts(index, &list, Literal::Cued))?
    }

    /// "the Known Issues section", "Owner and Due columns", “摘要”“风险”两个章节.
    fn named_before(&mut self, index: usize) -> Option<usize> {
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
            && token.text != "部分";
        let is_plain_word = is_plain_word && !is_singled_out;
        let is_counted =
            matches!(before, Tag::Each | Tag::Number(_) | Tag::Classifier | Tag::Quality | Tag::Ordinal(_))
                && kind != Unit::Fields
                && kind != Unit::Columns;
        let is_name = match kind {
            _ if count.is_some_and(|count| count != list.items.len() as f64) => false,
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
                    || self.wording.is_chinese && token.text != "部分"
            }
            Unit::Tables => first.start == 0 || *before == Tag::The || *before == Tag::In,
            _ => true,
        };
        let start = first.start;
        is_name.then(|| self.join_named(start..index + 1, &list, kind))?
    }

    /// "the columns A, B and C", "a section titled Next steps", 表头必须有甲、乙.
    fn named_after(&mut self, index: usize) -> Option<usize> {
        let token = &self.tokens[index];
        let kind = kind_of(token)?;
        let is_several = token.is_plural() || token.tag == Tag::Header || self.wording.is_chinese;
        let leads_on = |tag: &Tag| match tag {
            Tag::Called | Tag::Colon | Tag::Open | Tag::Filler => true,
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
            _ if matches!(self.tag(start), Tag::Level(_)) => false,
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

    /// "is one of: new, open", 只能是P0、P1或P2, "order: Summary → Risks".
    fn values(&mut self, index: usize) -> Option<usize> {
        let is_exclusive = self.tokens[..=index].iter().any(|token| {
            matches!(token.tag, Tag::Only | Tag::OneOf | Tag::Limit)
                || token.tag == Tag::Value && *self.tag(index) == Tag::Colon
        });
        let leads_to_values = matches!(self.tag(index), Tag::OneOf | Tag::Be | Tag::Only | Tag::Colon | Tag::Order)
            || is_exclusive && matches!(self.tag(index), Tag::Contain | Tag::Have | Tag::To | Tag::Limit);
        if !leads_to_values {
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
                || is_exclusive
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
            || index > 0 && self.tokens[index - 1].text == "取值范围" && *self.tag(list.items[0].end) == Tag::ListComma
            || is_ordered
            || *self.tag(end) == Tag::OneOf
            || list.is_choice && (follows_name || list.items.iter().all(|item| self.stands_out(item)));
        let is_unquoted = !list.items.iter().all(|item| self.is_quoted(item));
        let start = start - usize::from(*self.tag(start - 1) == Tag::Open);
        (list.items.len() > 1 && ends_clause && is_enumeration && is_unquoted)
            .then(|| self.join_texts(start, &list, Literal::Values))?
    }

    /// "the Region column includes North and South". Chinese has no capitals, so the column has to be one of names.
    fn members(&mut self, index: usize) -> Option<usize> {
        let subject = self.tokens[..index].iter().rfind(|token| !matches!(token.tag, Tag::Modal | Tag::Filler))?;
        if *self.tag(index) != Tag::Contain || !matches!(&subject.tag, Tag::Named(named) if named.kind == Unit::Columns)
        {
            return None;
        }
        let holds_names = NAMING_COLUMNS.iter().any(|name| subject.text.contains(name));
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
    fn quoted(&mut self, index: usize) -> Option<usize> {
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
