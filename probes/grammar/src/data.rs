//! Claims about the values in columns and fields.

use specprobe_checks::{Bounds, Check, Count, Form, Order, Step, Test, Text, Unit};

use super::amounts::opposite;
use super::claims::Claims;
use super::groups::Group;
use super::token::Tag;

/// Said only of a value, so that whatever it is said of is likely a column or field.
pub(super) fn is_typing(tag: &Tag) -> bool {
    matches!(
        tag,
        Tag::Form(
            Form::Integer | Form::Boolean | Form::Number | Form::Array | Form::Object | Form::String | Form::Null
        ) | Tag::DateLayout(_)
            | Tag::Days(_)
    )
}

pub(super) fn is_valuing(tag: &Tag) -> bool {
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
    pub fn plain_amount(&self) -> Option<usize> {
        let counts_values = |at: usize| {
            self.clause.tokens[at].text.ends_with(char::is_numeric)
                && self.clause.tokens.get(at + 1).is_some_and(|next| next.text == "values")
        };
        let is_plain = |at: &usize| {
            matches!(self.clause.tag(*at), Tag::Amount(_))
                && !counts_values(*at)
                && !matches!(self.clause.tag(at.wrapping_sub(1)), Tag::By | Tag::Preposition)
                && self.clause.tokens[at + 1..].iter().all(|token| {
                    token.tag.is_glue() && token.tag != Tag::Classifier
                        || is_typing(&token.tag)
                        || matches!(token.tag, Tag::Percent | Tag::Currency)
                })
        };
        (0..self.clause.tokens.len()).find(is_plain)
    }

    /// Takes the amount at `index`, with its percent sign or currency.
    fn claim_bounds(&mut self, test: fn(Box<Bounds>) -> Test, bounds: Bounds, index: usize) {
        let (low, high) = bounds.range(false);
        let is_large = [low, high].into_iter().any(|end| end.is_finite() && end >= 1000.0);
        let is_scaled = is_large && !self.clause.tokens[index].text.ends_with(|c: char| c.is_ascii_digit());
        let in_full = self.clause.take(&Tag::Currency) || is_scaled;
        self.clause.take_at(index);
        self.clause.take(&Tag::Percent);
        match opposite(&bounds).filter(|_| self.is_negated) {
            Some(opposite) => self.checks.push(test(Box::new(Bounds { in_full, ..opposite })).into()),
            None => self.claim(test(Box::new(Bounds { in_full, ..bounds }))),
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

    pub fn sorting(&mut self) -> Option<()> {
        let direction = self.clause.tokens.iter().find(|token| matches!(token.tag, Tag::Direction(_)));
        let is_alphabetical = direction.is_some_and(|token| Group::Alphabet.is_in(token.text));
        let has_key = self.places.any(|step| matches!(step, Step::Column(_) | Step::Field(_)))
            || self.places.is_value() && (self.in_table || self.has_guessed && direction.is_some());
        if !(has_key && self.clause.has(&Tag::Sorted) || direction.is_some() && (has_key || is_alphabetical)) {
            return None;
        }
        let order = self.clause.pick(|tag| if let Tag::Direction(order) = tag { Some(*order) } else { None });
        self.clause.take_all(|tag| matches!(tag, Tag::Sorted | Tag::Order));
        self.claim(Test::Sorted(order.unwrap_or(Order::Either)));
        None
    }

    pub fn totals(&mut self) -> Option<()> {
        let sums = self.clause.tokens.iter().filter(|token| token.tag == Tag::Sum).count();
        let is_added = sums > 0 || self.clause.is_total && self.places.any(|step| matches!(step, Step::Column(_)));
        if !is_added || !self.places.is_value() {
            return None;
        }
        match self.plain_amount().map(|at| (at, self.clause.tag(at).clone())) {
            Some((at, Tag::Amount(amount))) => {
                let bounds = self.limits(&amount, &Unit::Numbers);
                self.claim_bounds(
                    Test::Sum,
                    if amount.is_bare && bounds.min.is_some() { amount.bounds } else { bounds },
                    at,
                );
            }
            _ if sums > 1 => {
                self.clause.take_all(|tag| matches!(tag, Tag::Matches | Tag::Unit(Unit::Rows | Unit::Lines)));
                self.places.remove(|step| matches!(step, Step::Each(Unit::Rows)));
                self.claim(Test::Is(Form::Totalled));
            }
            _ => return None,
        }
        self.clause.take(&Tag::Sum);
        None
    }

    pub fn values(&mut self) -> Option<()> {
        let is_value = self.places.is_value();
        let has_members = is_value
            || self.places.any(|step| matches!(step, Step::Each(_)))
            || self.clause.find(|tag| matches!(tag, Tag::Unit(_) | Tag::Record | Tag::Data)).is_some();
        let is_of_size = self.clause.has(&Tag::Aspect) || self.clause.has(&Tag::Form(Form::Array));
        if let Some(at) = self.plain_amount().filter(|_| is_value && !is_of_size)
            && let Tag::Amount(amount) = self.clause.tag(at).clone()
            // "is in 2026", or the 2 of "steps 1, 2 and 3"
            && !(amount.is_bare && (at == 0 || *self.clause.tag(at - 1) == Tag::In))
        {
            let bounds =
                if self.clause.has(&Tag::Limit) { self.limits(&amount, &Unit::Numbers) } else { amount.bounds };
            self.clause.take(&Tag::Only);
            self.claim_bounds(Test::Value, bounds, at);
        }
        let is_about_emptiness = self.clause.has(&Tag::Empty);
        for index in 0..self.clause.tokens.len() {
            let is_equated = index >= self.head
                && is_value
                && !self.has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have))
                && (!self.is_negated || self.clause.has(&Tag::Be))
                || self.clause.has(&Tag::Only) && is_value;
            let check: Check = match self.clause.tag(index).clone() {
                Tag::DateLayout(layout) => Test::DateFormat(Text::literal(&layout)).into(),
                Tag::Empty if has_members || self.is_negated => Check::from(Test::Is(Form::Filled)).negated(),
                Tag::Duplicate if has_members && self.is_negated => Check::from(Test::Is(Form::Unique)).negated(),
                Tag::Form(Form::Unique)
                    if has_members
                        && (self.has_guessed
                            || self.places.is_empty()
                            || self.places.any(|step| !matches!(step, Step::Part(_) | Step::PartOrWhole(_)))) =>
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
