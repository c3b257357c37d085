//! Claims about literal text: present, absent, repeated, at an edge, or one of several.

use specprobe_checks::{Bounds, Check, Number, Step, Test, Text, Unit};

use super::claims::{Claims, some};
use super::groups::Group;
use super::token::{Literal, Relation, Tag, Texts};

/// "The answer is ..." and 共XX人 are forms to fill in.
fn has_blanks(text: &Text) -> bool {
    let said = text.as_str();
    said.contains(|c: char| c.is_alphanumeric() && !"xX".contains(c))
        && Group::Blank.is_in(said)
        && !said.contains(|c: char| c.is_ascii_digit())
}

impl Claims<'_, '_> {
    pub fn texts(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::Texts(_)))?;
        let Tag::Texts(texts) = self.clause.tag(index).clone() else { return None };
        let is_exception = texts.kind == Literal::Marks
            && (self.clause.has(&Tag::Except)
                || self.clause.has(&Tag::Only) && self.clause.has(&Tag::Unit(Unit::PunctuationMarks)));
        let is_open = !self.is_negated && (self.clause.has(&Tag::Etc) || texts.items.iter().any(has_blanks));
        let is_modifier = texts.kind == Literal::Quoted
            && (matches!(self.clause.tag(index + 1), Tag::Unknown | Tag::Key | Tag::Part | Tag::Either | Tag::Genre)
                || self.wording.is_chinese && *self.clause.tag(index + 1) == Tag::Of);
        if is_open
            || is_modifier
            || !self.bare_fields().is_empty()
            || !(self.is_direct(index) || is_exception || self.take_label_of(index, &texts))
        {
            return None;
        }
        let rules = [Self::keys, Self::frequency, Self::edge, Self::allowed_marks, Self::choice, Self::occurrence];
        rules.iter().find_map(|rule| rule(self, index, &texts))?;
        self.clause.take(&Tag::Cue);
        self.clause.take_at(index);
        None
    }

    /// In `the case number "HB-1"`, the words before an identifier only say what it is.
    fn take_label_of(&mut self, index: usize, texts: &Texts) -> bool {
        let is_label = |tag: &Tag| tag.is_nominal() && *tag != Tag::Output;
        let start = (index.saturating_sub(if self.wording.is_chinese { 4 } else { 3 })..index)
            .rev()
            .take_while(|&at| is_label(self.clause.tag(at)))
            .last()
            .unwrap_or(index);
        let is_identifier =
            texts.items.iter().all(|text| text.as_str().contains(|c: char| c.is_numeric() || "@/{".contains(c)));
        let ends_clause = self.clause.tokens[index + 1..].iter().all(|token| token.tag.is_glue());
        let is_labelled = start < index
            && self.is_direct(start)
            && ends_clause
            && self.has_verb(|tag| *tag == Tag::Contain || *tag == Tag::Have && is_identifier)
            && (is_identifier || matches!(self.clause.tag(index - 1), Tag::Key));
        if is_labelled {
            (start..index).for_each(|at| drop(self.clause.take_at(at)));
        }
        is_labelled
    }

    fn unit_of(text: &Text, texts: &Texts) -> Unit {
        if texts.kind == Literal::Letters { Unit::Letters(text.clone()) } else { Unit::Text(text.clone()) }
    }

    /// In "every item has `id` and `name`", the texts are fields.
    fn keys(&mut self, index: usize, texts: &Texts) -> Option<()> {
        let is_of_items = self.places.any(|step| *step == Step::Each(Unit::Items))
            && self.has_verb(|tag| matches!(tag, Tag::Have | Tag::Contain));
        (is_of_items && self.clause.tokens[index].text.starts_with('`')).then(|| {
            let has = |name: &Text| Test::Has(vec![Step::Field(name.clone())]).into();
            self.claim_list(texts.items.iter().map(has).collect(), texts.is_choice);
        })
    }

    /// "at least twice", "no more than two commas".
    fn frequency(&mut self, index: usize, texts: &Texts) -> Option<()> {
        let counts = |at: &usize| {
            let noun = self.clause.noun_after(*at);
            let counts_marks = texts.kind == Literal::Marks && (noun == index || noun >= self.clause.tokens.len());
            let Tag::Amount(amount) = self.clause.tag(*at) else { return false };
            // "Positive" counts nothing, and a bare number may only say how many texts are listed.
            let is_sign =
                [&amount.bounds.above, &amount.bounds.min, &amount.bounds.below].contains(&&Some(Number::Fixed(0.0)));
            let is_stated = !amount.is_bare && !is_sign
                || amount.is_bare
                    && amount.bounds != Bounds::exactly(texts.items.len() as f64)
                    && (!self.wording.is_chinese || texts.items.len() == 1);
            *self.clause.tag(noun) == Tag::Times
                || is_stated
                    && (counts_marks
                        || noun == index
                            && texts.items.len() == 1
                            && (texts.kind != Literal::Quoted || !self.wording.is_chinese)
                            && self.clause.tokens[*at].range.end < self.clause.tokens[index].range.start)
        };
        let at = (0..self.clause.tokens.len()).find(counts).filter(|_| !texts.is_choice || texts.items.len() == 1)?;
        let Tag::Amount(amount) = self.clause.take_at(at) else { return None };
        let bounds = self.limits(&amount, &Unit::Tables);
        self.clause.take_all(|tag| {
            matches!(tag, Tag::Times | Tag::Each | Tag::Only | Tag::Repeat | Tag::Duplicate | Tag::NumberOf)
        });
        for text in &texts.items {
            self.claim_count(Self::unit_of(text, texts), bounds.clone());
        }
        Some(())
    }

    fn edge(&mut self, index: usize, texts: &Texts) -> Option<()> {
        let is_equated = self.has_verb(|tag| *tag == Tag::Be) && !self.has_verb(|tag| *tag == Tag::Contain);
        let is_sentence =
            |unit: &Unit| matches!(unit, Unit::Sentences | Unit::Words | Unit::VisibleCharacters | Unit::Characters);
        let is_first = is_equated && self.places.any(|step| matches!(step, Step::First(unit) if is_sentence(unit)));
        let is_last = is_equated && self.places.any(|step| matches!(step, Step::Last(unit) if is_sentence(unit)));
        let is_repeated_first = self.clause.has(&Tag::Repeat) && index > self.head.min(1);
        let (at_start, at_end) =
            (self.clause.has(&Tag::Start) || is_first || is_repeated_first, self.clause.has(&Tag::End) || is_last);
        // "Mentions X at the end" asks for less than "ends with X".
        if !at_start && !at_end
            || texts.kind == Literal::Values
            || self.has_verb(|tag| *tag == Tag::Contain)
            || texts.items.len() > 1 && !texts.is_choice && !self.is_negated && !self.clause.has(&Tag::OneOf)
        {
            return None;
        }
        if is_first || is_last {
            self.places.remove(|step| matches!(step, Step::First(unit) | Step::Last(unit) if is_sentence(unit)));
        }
        self.clause.take_all(|tag| {
            matches!(
                tag,
                Tag::Start | Tag::End | Tag::Repeat | Tag::Ordinal(1) | Tag::OneOf | Tag::Bound(Relation::Exactly)
            )
        });
        if at_start {
            self.claim_list(texts.items.iter().map(|text| Test::StartsWith(text.clone()).into()).collect(), true);
        }
        if at_end {
            self.claim_list(texts.items.iter().map(|text| Test::EndsWith(text.clone()).into()).collect(), true);
        }
        Some(())
    }

    /// "only commas and full stops", 不能使用逗号以外的标点.
    fn allowed_marks(&mut self, _: usize, texts: &Texts) -> Option<()> {
        let is_exclusive = if self.is_negated {
            self.clause.has(&Tag::Except) && self.clause.has(&Tag::Unit(Unit::PunctuationMarks))
        } else {
            self.clause.has(&Tag::Only)
        };
        if texts.kind != Literal::Marks || !is_exclusive {
            return None;
        }
        self.clause.take_all(|tag| matches!(tag, Tag::Only | Tag::Except | Tag::Unit(Unit::PunctuationMarks)));
        self.checks.push(Test::OnlyPunctuation(texts.items.iter().map(Text::as_str).collect()).into());
        Some(())
    }

    /// "is one of", "may only be", "equals".
    fn choice(&mut self, index: usize, texts: &Texts) -> Option<()> {
        // "Uses only public tools" lists no values.
        if self.has_guessed && self.has_verb(|tag| *tag == Tag::Have) && texts.kind == Literal::Values {
            return None;
        }
        let is_exclusive = self.clause.has(&Tag::Only) || self.clause.has(&Tag::Limit);
        let is_contained = self.has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have));
        let is_equated = self.has_verb(|tag| matches!(tag, Tag::Be | Tag::Colon))
            || self.places.is_value() && self.clause.has(&Tag::OneOf);
        let is_located =
            self.clause.tokens[index..].iter().any(|token| token.tag == Tag::In) && !self.wording.is_chinese;
        let is_line = self.places.any(|step| {
            matches!(step, Step::First(Unit::Lines) | Step::Last(Unit::Lines) | Step::Nth { of: Unit::Lines, .. })
        });
        let has_subject = is_line
            || self.places.is_value()
            || texts.kind != Literal::Values
                && !self.clause.tokens[index].text.starts_with('`')
                && (is_exclusive
                    || self.clause.tokens[..self.head.min(index)].iter().any(|token| token.tag == Tag::Output)
                        && !self.clause.has(&Tag::Colon));
        if !(is_exclusive || is_equated && !is_contained)
            || !has_subject
            || index < self.head
            || is_located
            || self.clause.tokens[index].text.contains(['→', '>'])
            || texts.kind == Literal::Marks
            || texts.kind == Literal::Letters
        {
            return None;
        }
        self.clause.take_all(|tag| matches!(tag, Tag::Only | Tag::OneOf | Tag::Limit | Tag::Bound(Relation::Exactly)));
        self.claim(Test::OneOf(texts.items.clone()));
        Some(())
    }

    fn occurrence(&mut self, index: usize, texts: &Texts) -> Option<()> {
        let is_asked = self
            .has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have | Tag::Make | Tag::OneOf | Tag::Lack))
            || self.is_negated
            || texts.kind == Literal::Cued && !self.has_verb(|tag| matches!(tag, Tag::Compose | Tag::Tell))
            || self.clause.tokens[0].tag == Tag::Output
                && index <= 2
                && self.clause.find(|tag| tag.is_verb() || *tag == Tag::Colon).is_none();
        let is_share = |tag: &Tag| matches!(tag, Tag::Amount(_)) && texts.items.len() > 1;
        // Before the verb, a text is what the clause is about; it has to be said to appear.
        let is_acting = index < self.head
            && self.inherited_verb.is_none()
            && !self.is_negated
            && (self.has_verb(|tag| *tag == Tag::Make)
                || self.clause.tokens[index + 1..]
                    .iter()
                    .any(|token| !token.tag.is_glue() && token.tag != Tag::Lack && !is_share(&token.tag)));
        // `{"id": N}` is a shape to follow, not a text to copy.
        let is_template = texts.kind == Literal::Quoted
            && self.clause.tokens[index].text.starts_with("`{")
            && !self.clause.tokens[index].text.starts_with("`{{");
        // A path that has to exist is a file.
        let is_path = texts.items[0].as_str().contains('/')
            && self.clause.tokens[index].is_technical()
            && !self.has_verb(|tag| *tag == Tag::Contain)
            && index < self.head;
        if is_template
            || is_path
            || !is_asked
            || is_acting
            || texts.kind == Literal::Values && !self.clause.has(&Tag::Cue)
        {
            return None;
        }
        let present = |text: &Text| match texts.kind {
            Literal::Letters => Check::count(Unit::Letters(text.clone()), Bounds::at_least(1.0)),
            // The full stop of `says "yes."` belongs to the criterion.
            _ => Test::Contains(
                text.as_str()
                    .strip_suffix('.')
                    .filter(|bare| bare.ends_with(char::is_alphabetic))
                    .map_or(text.clone(), |bare| self.wording.literal(bare)),
            )
            .into(),
        };
        let checks: Vec<_> = texts.items.iter().map(present).collect();
        let share = self.share(checks.len());
        let is_choice = self.clause.take(&Tag::OneOf) || texts.is_choice;
        let is_single =
            is_choice && self.clause.has(&Tag::Bound(Relation::Exactly)) && self.has_verb(|tag| *tag == Tag::Contain);
        if is_single && checks.len() > 1 && !self.is_negated {
            self.checks.push(Check::from(Test::AtLeast { count: 2, of: checks.clone() }).negated());
        }
        // A column that includes a text has it in some row.
        if let [scope] = self.places.scopes().as_slice()
            && let Some(column @ Step::Column(_)) = scope.last()
            && (checks.len() > 1
                || !self.says_each && self.has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have)) && !texts.is_choice)
            && share.is_none()
            && !is_choice
            && !self.is_negated
            && !self.places.any(|step| matches!(step, Step::Each(_)))
        {
            self.places.remove(|step| step == column);
            self.checks
                .extend(checks.into_iter().map(|check| some(Unit::Rows, check.within(std::slice::from_ref(column)))));
            return Some(());
        }
        match share {
            Some(count) if count < checks.len() && !self.is_negated => {
                self.claim(if count == 1 { Test::Any(checks) } else { Test::AtLeast { count, of: checks } })
            }
            _ => self.claim_list(checks, is_choice),
        }
        self.clause.take_all(|tag| matches!(tag, Tag::Each | Tag::Bound(Relation::Exactly)));
        Some(())
    }

    /// The 2 of "at least two of" and of 中的两个.
    fn share(&mut self, listed: usize) -> Option<usize> {
        let is_share = |at: &usize| {
            let noun = self.clause.noun_after(*at);
            matches!(self.clause.tag(*at), Tag::Amount(_))
                && matches!(self.clause.tag(noun), Tag::Of | Tag::Colon | Tag::Stop | Tag::Cue | Tag::Texts(_))
        };
        let at = (0..self.clause.tokens.len()).find(is_share)?;
        let Tag::Amount(amount) = self.clause.tag(at) else { return None };
        let (least, most) = amount.bounds.range(true);
        let is_lower_bound = amount.is_bare || most >= listed as f64;
        (is_lower_bound && (1.0..=listed as f64).contains(&least)).then(|| {
            self.clause.take_at(at);
            self.clause.take(&Tag::Bound(Relation::AtLeast));
            least as usize
        })
    }
}
