//! Which of the names in a clause are the places that it is about.

use std::ops::Range;

use specprobe_checks::{Form, Step, Text, Unit};

use super::bare::BareName;
use super::claims::Claims;
use super::data::{is_typing, is_valuing};
use super::mention::Mention;
use super::token::{Tag, Token};

impl Claims<'_, '_> {
    /// Turns names into places, where the clause says something of them.
    pub fn take_names(&mut self) {
        let is_ordering = self.clause.find(|tag| matches!(tag, Tag::Order | Tag::Before | Tag::After)).is_some()
            && self.clause.find(|tag| matches!(tag, Tag::Direction(_) | Tag::Days(_))).is_none();
        if !is_ordering {
            self.clause.take_parts(&mut self.places, self.head, self.wording);
        }
        for index in 0..self.clause.tokens.len() {
            let Tag::Named(named) = self.clause.tag(index).clone() else { continue };
            let is_located = !self.wording.is_chinese && self.clause.holds_another(&(index..index + 1), self.wording);
            let is_put_in_order =
                is_ordering && (index >= self.head || !matches!(named.kind, Unit::Tables | Unit::Files));
            if (is_located || self.is_described(index, &named.kind)) && !named.is_choice && !is_put_in_order {
                if is_located {
                    self.places.insert(0, named.steps());
                } else {
                    self.places.add(named.steps());
                }
                self.clause.take_at(index);
                self.take_each_before(index);
            }
        }
        if !is_ordering {
            self.take_bare_names();
        }
    }

    /// Whether more is said of the name at `index` than that it is there.
    fn is_described(&self, index: usize, kind: &Unit) -> bool {
        let is_claim = |(at, token): (usize, &Token)| match &token.tag {
            _ if at == index => false,
            tag if is_valuing(tag) => true,
            tag if is_typing(tag) => at >= self.head,
            Tag::Amount(_)
            | Tag::Texts(_)
            | Tag::OutputLanguage(_)
            | Tag::Form(Form::Lowercase | Form::Uppercase | Form::Json) => at >= self.head || at > index,
            Tag::Unit(Unit::Tables) if *kind == Unit::Columns => false,
            Tag::Named(_) | Tag::Listing(_) | Tag::Unit(_) | Tag::Level(_) | Tag::Form(Form::Csv) => at > index,
            _ => false,
        };
        let says_more = self.clause.tokens.iter().enumerate().any(is_claim)
            || index < self.head && *kind == Unit::Fields && !self.bare_fields().is_empty();
        let is_place = index < self.head
            || self.clause.find(|tag| is_valuing(tag) || is_typing(tag)).is_some()
            || self.wording.is_chinese && *self.clause.tag(index + 1) == Tag::In;
        says_more && is_place
    }

    fn take_bare_names(&mut self) {
        let names = self.clause.bare_names(self.wording);
        // Several guesses in one clause are more likely a sentence about something else.
        let guesses: Vec<_> =
            names.iter().filter(|name| !name.is_marked).filter_map(|name| self.place_of(name)).collect();
        if guesses.len() > 1 && names.len() > 2
            || guesses.iter().filter(|step| matches!(step, Step::Part(_))).count() > 1
            || names.windows(2).any(|pair| pair[0].run.end == pair[1].run.start && pair[1].run.end <= self.head)
        {
            return;
        }
        let mut outer = 0;
        for name in names {
            let Some(step) = self.place_of(&name) else { continue };
            if self.clause.holds_another(&name.run, self.wording) {
                self.places.insert(outer, vec![step]);
                outer += usize::from(self.wording.is_chinese);
            } else {
                self.places.add(vec![step]);
            }
            self.take_each_before(name.run.start);
            self.has_guessed = true;
            // In `has Status "Open"`, the status is that.
            if *self.clause.tag(name.run.start.wrapping_sub(1)) == Tag::Have
                && matches!(self.clause.tag(name.run.end), Tag::Texts(_))
            {
                self.clause.tokens[name.run.start - 1].tag = Tag::Be;
            }
            name.run.for_each(|index| drop(self.clause.take_at(index)));
        }
    }

    /// A column or field already stands for each of its values.
    fn take_each_before(&mut self, index: usize) {
        if let Some(each) = self.clause.tokens[..index]
            .iter()
            .rposition(|token| !token.tag.is_glue())
            .filter(|&at| *self.clause.tag(at) == Tag::Each)
        {
            self.clause.take_at(each);
        }
    }

    fn place_of(&self, name: &BareName) -> Option<Step> {
        Mention::new(self, name).place()
    }

    /// The "owner" of "every record has an owner", where the subject shows that it is a field.
    pub fn bare_fields(&self) -> Vec<(Range<usize>, Text)> {
        let is_of_records = self.places.any(|step| {
            matches!(step, Step::Each(Unit::Rows))
                || self.in_table && matches!(step, Step::Each(Unit::Items) | Step::Field(_))
        });
        let is_of_items = self.places.any(|step| matches!(step, Step::Each(Unit::Items)));
        let is_of_json = self.clause.tokens[..self.head.min(self.clause.tokens.len())].iter().any(|token| {
            matches!(token.tag, Tag::Form(Form::Json | Form::Object))
                || token.tag == Tag::Used && token.text.eq_ignore_ascii_case("json")
        });
        let is_field = |name: &BareName| {
            let is_identifier = name.is_marked && !matches!(self.clause.tag(name.run.start), Tag::Texts(_))
                || self.clause.tokens[name.run.start].text.starts_with('`');
            let is_word =
                name.run.len() == 1 && !self.clause.tokens[name.run.start].is_han() || name.is_usual || name.is_proper;
            let is_alone = self.clause.tokens[name.run.end..].iter().all(|token| token.tag.is_glue())
                && !self.places.any(|step| matches!(step, Step::Column(_)));
            let is_in_any_column = matches!(self.clause.tag(name.run.start), Tag::Unit(Unit::Urls | Unit::Emails))
                && name.run.len() == 1
                && !name.is_proper
                && !is_of_items
                && !self.clause.tokens[name.run.start].is_capitalised();
            // What a field holds may be a date or a quoted text, and no further field.
            let is_content = !is_of_items
                && self.places.is_value()
                && match self.clause.tag(name.run.start) {
                    Tag::Texts(_) => !is_identifier && self.has_verb(|tag| *tag == Tag::Contain),
                    tag => matches!(tag, Tag::Unit(_)),
                };
            (name.run.start >= self.head || self.inherited_verb.is_some())
                && self.is_direct(name.run.start)
                && !is_content
                && is_alone
                && !is_in_any_column
                && (is_identifier && (is_of_items || is_of_json || is_of_records) || is_word && is_of_records)
        };
        let names = self.clause.bare_names(self.wording).into_iter().filter(is_field);
        names
            .filter(|_| self.has_verb(|tag| matches!(tag, Tag::Have | Tag::Contain | Tag::Lack)))
            .map(|name| (name.run, name.text))
            .collect()
    }
}
