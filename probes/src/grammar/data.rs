//! Claims about the values in columns and fields, and the names that those go by.

use std::ops::Range;

use super::amounts::opposite;
use super::claims::Claims;
use super::subject::BareName;
use super::token::{Literal, Tag, Token};
use crate::check::{Bounds, Check, Count, Form, Step, Test, Text, Unit};

/// Said only of a value, so that whatever it is said of is likely a column or field.
fn is_typing(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::Form(
            Form::Integer | Form::Boolean | Form::Number | Form::Array | Form::Object | Form::String | Form::Null
        ) | Tag::DateLayout(_)
    )
}

fn is_valuing(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::Empty
            | Tag::Duplicate
            | Tag::Form(Form::Filled | Form::Unique)
            | Tag::Direction(_)
            | Tag::Sorted
            | Tag::Sum
    )
}

impl Claims<'_, '_> {
    /// An amount with no unit, as in "between 0 and 1".
    fn plain_amount(&self) -> Option<usize> {
        let counts_values = |at: usize| {
            self.clause.tokens[at].text.ends_with(char::is_numeric)
                && self.clause.tokens.get(at + 1).is_some_and(|next| next.text == "values")
        };
        let is_plain = |at: &usize| {
            matches!(self.clause.tag(*at), Tag::Amount(_))
                && !counts_values(*at)
                && self.clause.tokens[at + 1..].iter().all(|token| {
                    token.tag.is_glue() && token.tag != Tag::Classifier
                        || is_typing(&token.tag)
                        || token.tag == Tag::Percent
                })
        };
        (0..self.clause.tokens.len()).find(is_plain)
    }

    /// Turns names into places, where the clause says something of them.
    pub fn take_names(&mut self) {
        let is_ordering = self.clause.find(|tag| matches!(tag, Tag::Order | Tag::Before | Tag::After)).is_some()
            && self.clause.find(|tag| matches!(tag, Tag::Direction(_))).is_none();
        if !is_ordering {
            self.clause.take_parts(&mut self.places, self.head, self.wording);
        }
        for index in 0..self.clause.tokens.len() {
            let Tag::Named(named) = self.clause.tag(index).clone() else { continue };
            let is_claim = |(at, token): (usize, &Token)| {
                at != index
                    && (is_typing(&token.tag) && at >= self.head
                        || is_valuing(&token.tag)
                        || matches!(token.tag, Tag::Amount(_) | Tag::Texts(_) | Tag::Tongue(_) | Tag::Form(Form::Lowercase | Form::Uppercase | Form::Json) if at >= self.head || at > index)
                        || at > index
                            && matches!(
                                token.tag,
                                Tag::Named(_) | Tag::Listing(_) | Tag::Unit(_) | Tag::Level(_) | Tag::Form(Form::Csv)
                            )
                            && !(token.tag == Tag::Unit(Unit::Tables) && named.kind == Unit::Columns))
            };
            let is_located = matches!(
                self.clause
                    .tag(index.wrapping_sub(1 + usize::from(*self.clause.tag(index.wrapping_sub(1)) == Tag::The))),
                Tag::In | Tag::Of
            ) && !self.wording.is_chinese
                && self.clause.tokens[index - 1].text != "'s";
            let says_more = self.clause.tokens.iter().enumerate().any(is_claim)
                || index < self.head && named.kind == Unit::Fields && !self.bare_fields().is_empty();
            if (says_more
                && (index < self.head
                    || self.clause.find(|tag| is_valuing(tag) || is_typing(tag)).is_some()
                    || self.wording.is_chinese && *self.clause.tag(index + 1) == Tag::In)
                || is_located)
                && !named.is_choice
                && !(is_ordering && index >= self.head)
                && !(is_ordering && named.kind != Unit::Tables && named.kind != Unit::Files)
            {
                self.places.add(named.steps());
                self.clause.take_at(index);
                self.take_each_before(index);
            }
        }
        let names = self.clause.bare_names(self.wording);
        // Several guesses in one clause are more likely a sentence about something else.
        let is_guesswork = names.iter().filter(|name| !name.is_marked && self.place_of(name).is_some()).count() > 1
            && names.len() > 2
            || names.windows(2).any(|pair| pair[0].run.end == pair[1].run.start && pair[1].run.end <= self.head);
        for name in names {
            let Some(step) = self.place_of(&name).filter(|_| !is_ordering && !is_guesswork) else { continue };
            self.places.add(vec![step]);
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
        let clause = &self.clause;
        let before = clause.tokens[..name.run.start].iter().rfind(|token| !matches!(token.tag, Tag::The | Tag::A));
        let (before_tag, after) = (before.map_or(&Tag::Stop, |token| &token.tag), clause.tag(name.run.end));
        let said = &clause.tokens[self.head.max(name.run.end).min(clause.tokens.len())..];
        let says = |test: &dyn Fn(&Tag) -> bool| said.iter().any(|token| test(&token.tag));
        let is_of_rows = self.places.any(|step| matches!(step, Step::Each(Unit::Rows) | Step::Table(_)));
        let is_in_rows = self.in_table || is_of_rows;
        let is_column = is_of_rows
            || self.places.any(|step| *step == Step::Each(Unit::Items))
            || clause.has(&Tag::Unit(Unit::Rows));
        // In "each element of `items`", the name is that of the list.
        let is_list = before.is_some_and(|token| token.text == "of")
            && *clause.tag(name.run.start.wrapping_sub(2)) == Tag::Used
            && !is_of_rows;
        let step = if is_column && !is_list { Step::Column } else { Step::Part };
        let is_sure = name.is_marked || name.is_proper && name.run.start > 0;
        let is_a_unit = name.run.len() == 1 && matches!(clause.tag(name.run.start), Tag::Unit(_));

        let is_sorting = clause.find(|tag| matches!(tag, Tag::Sorted | Tag::Direction(_))).is_some();
        if is_sorting && matches!(before_tag, Tag::By | Tag::Of | Tag::Direction(_)) {
            let is_of_items = self.places.is_empty()
                && clause.find(|tag| matches!(tag, Tag::Unit(Unit::Items) | Tag::Record | Tag::Data)).is_some();
            return (is_sure
                || is_in_rows
                || name.is_usual && (is_of_items || self.places.is_empty() && self.head == 0))
                .then(|| Step::Column(name.text.clone()));
        }
        let is_subject = name.run.end <= self.head
            && (before_tag.is_glue() || matches!(before_tag, Tag::Each | Tag::Unit(Unit::Tables) | Tag::Form(_)));
        let is_attached = is_valuing(before_tag)
            || is_valuing(after) && *after != Tag::Sorted && !(is_sorting && clause.tag(name.run.end + 1).is_nominal())
            || *before_tag == Tag::Of && clause.has(&Tag::Sum);
        let is_valued = clause.find(is_valuing).is_some();
        let is_prose_total = !clause.has(&Tag::Percent)
            && clause.tokens.iter().any(|token| {
                token.tag == Tag::Sum
                    && ["total", "合计", "总计", "总额", "累计"].contains(&token.text.to_lowercase().as_str())
            });
        if is_valued
            && (is_subject || is_attached)
            && !(is_a_unit && clause.tokens[name.run.start].is_plural() && !is_in_rows)
        {
            if !is_sure && !is_subject && self.places.any(|step| matches!(step, Step::Column(_))) {
                return None;
            }
            let is_likely = is_sure
                || is_in_rows
                || !self.places.is_empty() && !self.has_guessed && is_attached
                || name.is_usual && !is_prose_total && !is_sorting;
            return is_likely.then(|| step(name.text.clone()));
        }
        if is_of_rows && *before_tag == Tag::Have && matches!(after, Tag::Texts(_)) && name.is_proper {
            return Some(Step::Column(name.text.clone()));
        }
        let is_under = before.is_some_and(|token| token.text.eq_ignore_ascii_case("under"));
        let is_quoted = matches!(clause.tag(name.run.start), Tag::Texts(_));
        let is_located = if self.wording.is_chinese {
            *after == Tag::In && name.is_marked
        } else {
            *before_tag == Tag::In && name.is_marked && !clause.has(&Tag::Wrap) || is_under && name.is_proper
        };
        if is_located
            && clause.tokens.iter().enumerate().any(|(at, token)| !name.run.contains(&at) && !token.tag.is_glue())
        {
            return Some(Step::Part(name.text.clone()));
        }
        let is_acronym = name.text.as_str().len() > 2
            && name.text.as_str().bytes().all(|byte| byte.is_ascii_uppercase())
            && !is_quoted
            && name.text.as_str() != "SKU";
        if !is_subject
            || *after == Tag::NumberOf && !name.is_marked
            || is_acronym
            || says(&|tag| matches!(tag, Tag::Make | Tag::Compose | Tag::Times))
                && !says(&|tag| matches!(tag, Tag::Unit(Unit::Items | Unit::Bullets)))
        {
            return None;
        }
        let range = self.plain_amount().and_then(|at| {
            if let Tag::Amount(amount) = clause.tag(at) { Some(amount.bounds.range(false)) } else { None }
        });
        let is_ranged = range.is_some_and(|(low, high)| low.is_finite() && high.is_finite() && low < high);
        let is_listed = says(&|tag| matches!(tag, Tag::Texts(texts) if texts.items.len() > 1))
            && says(&|tag| matches!(tag, Tag::Only | Tag::OneOf | Tag::Be | Tag::Colon));
        let is_dated = says(&|tag| matches!(tag, Tag::DateLayout(_)));
        let is_formed = says(&|tag| matches!(tag, Tag::Unit(Unit::Urls | Unit::Emails | Unit::Dates | Unit::Numbers)))
            && says(&|tag| *tag == Tag::Be);
        let counts_writing = says(&|tag| {
            matches!(
                tag,
                Tag::Unit(
                    Unit::Bullets
                        | Unit::NumberedItems
                        | Unit::Items
                        | Unit::Words
                        | Unit::Sentences
                        | Unit::Paragraphs
                )
            )
        }) && !says(&|tag| *tag == Tag::Colon)
            && clause.find(|tag| matches!(tag, Tag::Amount(_))).is_some();
        let counts_points = self.wording.is_chinese
            && name.run.len() <= 4
            && name.text.as_str().chars().count() <= 5
            && matches!(clause.tag(name.run.end - 1), Tag::Part)
            && says(&|tag| *tag == Tag::Tally);
        // A capital at the start may be that of a verb: "Pick three sentences".
        let is_order = name.run.start == 0
            && !self.wording.is_chinese
            && (matches!(after, Tag::To | Tag::In | Tag::With | Tag::A | Tag::The | Tag::Amount(_))
                || clause.tokens.get(name.run.end).is_some_and(|next| next.text == "as"));
        let is_place = if is_a_unit && is_dated {
            is_in_rows && !clause.tokens[name.run.start].is_plural()
        } else if name.is_marked {
            says(&|tag| {
                !tag.is_glue()
                    && !matches!(tag, Tag::May | Tag::Lack | Tag::Start | Tag::End | Tag::Wrap | Tag::Enclosure(_))
            }) && *before_tag != Tag::Used
                || says(&|tag| matches!(tag, Tag::Texts(_) | Tag::Amount(_)) || is_typing(tag))
        } else {
            let is_of_value = says(&is_typing) || is_ranged || is_listed || is_formed;
            is_of_value
                && (name.is_usual
                    || is_in_rows
                    || name.is_proper && name.run.start > 0
                    || name.run.len() == 1 && !name.is_proper && !self.wording.is_chinese && *before_tag != Tag::The)
                || range.is_some()
                    && (is_in_rows
                        || *after == Tag::Value
                        || name.is_usual && name.run.len() == 1 && !clause.has(&Tag::Percent))
                || *before_tag != Tag::The
                    && (is_listed && says(&|tag| matches!(tag, Tag::Only | Tag::OneOf))
                        || says(&|tag| matches!(tag, Tag::Form(Form::Integer | Form::Boolean))))
                || is_of_rows && *before_tag == Tag::Of && says(&|tag| matches!(tag, Tag::Amount(_) | Tag::Texts(_)))
                || name.is_proper && counts_writing && !is_order
                || counts_points
        };
        is_place.then(|| step(name.text.clone()))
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

    fn claim_bounds(&mut self, test: fn(Box<Bounds>) -> Test, bounds: Bounds) {
        match opposite(&bounds).filter(|_| self.is_negated) {
            Some(opposite) => self.checks.push(test(Box::new(opposite)).into()),
            None => self.claim(test(Box::new(bounds))),
        }
    }

    /// "an array of strings", 字符串数组.
    pub fn members(&mut self) -> Option<()> {
        let array = self
            .clause
            .find(|tag| *tag == Tag::Form(Form::Array))
            .filter(|_| self.places.is_value() && !self.is_negated)?;
        let index = match self.wording.is_chinese {
            true => array.checked_sub(1)?,
            false => Some(array + 2).filter(|_| *self.clause.tag(array + 1) == Tag::Of)?,
        };
        let form = match (self.clause.tag(index), self.clause.tokens.get(index)?.text) {
            (Tag::Form(form), _) if is_typing(self.clause.tag(index)) => *form,
            (_, "strings") => Form::String,
            (_, "objects") => Form::Object,
            (Tag::Unit(Unit::Numbers), _) => Form::Number,
            _ => return None,
        };
        // In "an array of objects with an id", more is said of the members than their type.
        let rest = &self.wording.text[self.clause.tokens[index.max(array)].range.end..];
        if rest.trim_start().starts_with(char::is_alphanumeric) {
            [self.clause.tokens[array].tag, self.clause.tokens[index].tag] = [Tag::Hedge, Tag::Hedge];
            return None;
        }
        // An empty array has nothing of the wrong type.
        let filter = Some(Check::from(Test::Is(form)).negated());
        self.claim(Test::Is(Form::Array));
        self.claim(Test::Count(Box::new(Count { of: Unit::Items, filter, bounds: Bounds::at_most(0.0) })));
        self.clause.take_at(array);
        self.clause.take_at(index);
        None
    }

    pub fn totals(&mut self) -> Option<()> {
        let sums = self.clause.tokens.iter().filter(|token| token.tag == Tag::Sum).count();
        let is_added = sums > 0 || self.clause.is_total && self.places.any(|step| matches!(step, Step::Column(_)));
        if !is_added || !self.places.is_value() {
            return None;
        }
        match self.plain_amount().map(|at| self.clause.take_at(at)) {
            Some(Tag::Amount(amount)) => {
                let bounds = self.limits(&amount, &Unit::Numbers);
                self.claim_bounds(
                    Test::Sum,
                    if amount.is_bare && bounds.min.is_some() { amount.bounds } else { bounds },
                );
            }
            _ if sums > 1 => {
                self.clause.take_all(|tag| matches!(tag, Tag::Matches | Tag::Unit(Unit::Rows | Unit::Lines)));
                self.places.remove(|step| matches!(step, Step::Each(Unit::Rows)));
                self.claim(Test::Is(Form::Totalled));
            }
            _ => return None,
        }
        self.clause.take_all(|tag| matches!(tag, Tag::Sum | Tag::Percent));
        None
    }

    pub fn values(&mut self) -> Option<()> {
        let is_value = self.places.is_value();
        let has_members = is_value
            || self.places.any(|step| matches!(step, Step::Each(_)))
            || self.clause.find(|tag| matches!(tag, Tag::Unit(_) | Tag::Record | Tag::Data)).is_some();
        if let Some(Tag::Amount(amount)) = self
            .plain_amount()
            // "is in 2026"
.filter(|&at| !matches!(&self.clause.tokens[..=at], [.., before, Token { tag: Tag::Amount(amount), .. }] if before.text == "in" && amount.is_bare))
.filter(|_| is_value && !self.clause.has(&Tag::Aspect) && !self.clause.has(&Tag::Form(Form::Array)))
            .map(|at| self.clause.take_at(at))
        {
            self.clause.take_all(|tag| matches!(tag, Tag::Percent | Tag::Only));
            self.claim_bounds(Test::Value, amount.bounds);
        }
        let is_about_emptiness = self.clause.has(&Tag::Empty);
        for index in 0..self.clause.tokens.len() {
            let is_equated =
                index >= self.head && is_value && !self.has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have))
                    || self.clause.has(&Tag::Only) && is_value;
            let check: Check = match self.clause.tag(index).clone() {
                Tag::DateLayout(layout) => Test::DateFormat(Text::literal(&layout)).into(),
                Tag::Texts(texts)
                    if texts.kind == Literal::Quoted && texts.items[0].as_str().to_lowercase().contains("yyyy") =>
                {
                    Test::DateFormat(texts.items[0].clone()).into()
                }
                Tag::Empty if has_members || self.is_negated => Check::from(Test::Is(Form::Filled)).negated(),
                Tag::Duplicate if has_members && self.is_negated => Check::from(Test::Is(Form::Unique)).negated(),
                Tag::Form(Form::Unique)
                    if has_members
                        && self.places.any(|step| !matches!(step, Step::Part(name) if name.as_str() == "title"))
                            | self.places.is_empty() =>
                {
                    Test::Is(Form::Unique).into()
                }
                Tag::Form(Form::Filled) if has_members || self.clause.has(&Tag::Output) || index == self.head => {
                    Test::Is(Form::Filled).into()
                }
                // "an empty array" is one idea.
                Tag::Form(Form::Array | Form::Object | Form::String) if is_about_emptiness => {
                    self.clause.take_at(index);
                    continue;
                }
                Tag::Form(form @ (Form::String | Form::Number | Form::Integer | Form::Boolean | Form::Null))
                    if is_value || self.clause.has(&Tag::Unit(Unit::Fields)) =>
                {
                    Test::Is(form).into()
                }
                Tag::Unit(Unit::Numbers) if is_equated => Test::Is(Form::Number).into(),
                Tag::Unit(Unit::Urls) if is_equated => Test::Is(Form::Url).into(),
                Tag::Unit(Unit::Emails) if is_equated => Test::Is(Form::Email).into(),
                Tag::Unit(Unit::Dates)
                    if is_equated && self.clause.find(|tag| matches!(tag, Tag::DateLayout(_))).is_none() =>
                {
                    Test::Is(Form::Date).into()
                }
                _ => continue,
            };
            self.clause.take_at(index);
            self.clause.take_all(|tag| matches!(tag, Tag::Only | Tag::Matches | Tag::Regex));
            if matches!(check.test, Test::DateFormat(_)) {
                self.clause.take_all(|tag| matches!(tag, Tag::Unit(Unit::Dates) | Tag::Each));
            }
            self.claim(check);
        }
        None
    }
}
