//! Claims that sections, columns and fields are there, and where.

use specprobe_checks::{Bounds, Check, Form, Step, Test, Unit};

use super::claims::{Claims, some};
use super::token::{Literal, Named, Tag};

impl Claims<'_, '_> {
    /// "has a Risks section", "needs Owner and Due columns", 每一项都要带 owner.
    pub fn existence(&mut self) -> Option<()> {
        if let Some(index) = self.clause.find(|tag| *tag == Tag::Title).filter(|&index| {
            self.stands_free(index) && self.has_verb(|tag| matches!(tag, Tag::Have | Tag::Contain | Tag::Make))
        }) {
            let title = Step::Part(self.wording.literal(self.clause.tokens[index].text));
            if index < self.head && !self.places.is_empty()
                || self.places.any(|step| matches!(step, Step::Each(unit) if !matches!(unit, Unit::Items | Unit::Rows)))
            {
                return None;
            }
            self.clause.take_at(index);
            self.object = Some(vec![title.clone()]);
            self.claim(Test::Has(vec![title]));
        }
        for (run, name) in self.bare_fields() {
            run.for_each(|index| drop(self.clause.take_at(index)));
            // A key is spelt like an identifier; any other name may be a column's, whose cell has to be filled.
            let is_key = name.as_str().starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
            if self.places.any(|step| *step == Step::Each(Unit::Rows) || *step == Step::Each(Unit::Items) && !is_key) {
                let filled = Check::from(Test::Is(Form::Filled));
                self.checks.push(if self.is_negated { filled.negated() } else { filled }.within(&[Step::Column(name)]));
            } else {
                // As a column, it lies inside each item.
                let is_of_each = self.places.any(|step| matches!(step, Step::Each(_)));
                self.object = Some(vec![if is_of_each { Step::Column } else { Step::Field }(name.clone())]);
                self.claim(Test::Has(vec![Step::Field(name)]));
            }
        }
        let index = self.clause.find(|tag| matches!(tag, Tag::Named(_))).filter(|&index| self.is_direct(index))?;
        let is_stated = self.has_verb(|tag| tag.is_verb() || *tag == Tag::NoneBut)
            || self.clause.tokens.iter().all(|token| {
                token.tag.is_glue() || matches!(token.tag, Tag::Named(_) | Tag::Only | Tag::Unit(Unit::Tables))
            });
        let is_described = index < self.head
            && self.clause.tokens[self.head..].iter().any(|token| {
                !token.tag.is_glue() && !matches!(token.tag, Tag::Only | Tag::NoneBut | Tag::Unit(Unit::Tables))
            });
        // "The Risks section is a list" asks for more than that it is there.
        let is_described = is_described
            || index < self.head
                && self.clause.tokens[self.head..].windows(2).any(|pair| {
                    matches!(pair[0].tag, Tag::A | Tag::Be)
                        && matches!(pair[1].tag, Tag::Data | Tag::Output | Tag::Value)
                });
        let Tag::Named(named) = self.clause.tag(index).clone() else { return None };
        // `"Name" is the widest column` does not say that Name has a column.
        let is_equated = index > self.head
            && *self.clause.tag(index - 1) != Tag::Used
            && self.has_guessed
            && self.clause.has(&Tag::Be)
            && !self.has_verb(|tag| matches!(tag, Tag::Have | Tag::Contain));
        if !is_stated || named.kind == Unit::Tables && !self.has_verb(Tag::is_verb) || is_described || is_equated {
            return None;
        }
        self.clause.take_at(index);
        self.clause.take_all(|tag| matches!(tag, Tag::Header | Tag::Called));
        if let Some(each) = self.clause.find(|tag| *tag == Tag::Each).filter(|&at| {
            at > index
                && named.names.len() > 1
                && !self.is_negated
                && self.clause.tokens[at + 1..].iter().all(|token| token.tag.is_glue())
        }) {
            self.clause.take_at(each);
        }
        let has = |steps: Vec<Step>| Check::from(Test::Has(steps));
        let is_one_table = named.kind == Unit::Columns
            && named.names.len() > 1
            && !self.places.any(|step| matches!(step, Step::Table(_) | Step::Each(_)));
        if !self.is_negated && self.clause.take(&Tag::NoneBut) {
            self.claim(Test::HasOnly(named.steps()));
            return None;
        }
        match (self.is_negated, named.is_choice) {
            (false, false) if is_one_table => self.claim(some(Unit::Tables, has(named.steps()))),
            (false, false) => self.claim(has(named.steps())),
            _ => self.claim_list(named.steps().into_iter().map(|step| has(vec![step])).collect(), named.is_choice),
        }
        if !self.is_negated && !named.is_choice {
            let is_of_each = named.kind == Unit::Fields && self.places.any(|step| *step == Step::Each(Unit::Items));
            self.object = Some(
                Named { kind: if is_of_each { Unit::Columns } else { named.kind.clone() }, ..named.clone() }.steps(),
            );
            if self.clause.take(&Tag::Only) {
                self.claim(match named.kind {
                    Unit::Files | Unit::Tables => Check::count(named.kind, Bounds::exactly(named.names.len() as f64)),
                    _ => Test::HasOnly(named.steps()).into(),
                });
            }
        }
        None
    }

    /// "The last section is References", "ends with a Sources section", 结论放在最后一节.
    pub fn position(&mut self) -> Option<()> {
        let is_placed = |step: &Step| {
            matches!(
                step,
                Step::First(Unit::Sections | Unit::Columns | Unit::Headings)
                    | Step::Last(Unit::Sections | Unit::Columns | Unit::Headings)
                    | Step::Nth { of: Unit::Sections | Unit::Columns | Unit::Headings, .. }
            )
        };
        let is_of_columns = self.places.is_numbered_column();
        let mut rest = self.clause.tokens.iter().filter(|token| {
            !token.tag.is_glue() && token.tag != Tag::Called && !(is_of_columns && token.tag == Tag::Unit(Unit::Tables))
        });
        let is_edge = |tag: &Tag| matches!(tag, Tag::Start | Tag::End | Tag::Last | Tag::Ordinal(1));
        let named = rest.clone().find(|token| !is_edge(&token.tag))?;
        let is_equated = self.has_verb(|tag| *tag == Tag::Be)
            || self.clause.has(&Tag::Called)
            || self.wording.is_chinese && !self.has_verb(|tag| *tag == Tag::Contain);
        let (kind, names) = match &named.tag {
            Tag::Named(named) if matches!(named.kind, Unit::Sections | Unit::Columns) => {
                (Some(named.kind.clone()), named.names.clone())
            }
            Tag::Texts(texts) if texts.kind == Literal::Quoted => (None, texts.items.clone()),
            Tag::Part | Tag::Either => (None, vec![self.wording.literal(named.text)]),
            Tag::Unknown | Tag::Key if named.is_capitalised() || is_of_columns && named.is_han() => {
                (None, vec![self.wording.literal(named.text)])
            }
            _ => return None,
        };
        match (rest.clone().count(), rest.find(|token| is_edge(&token.tag)), kind) {
            (1, None, _) if is_equated && self.places.any(is_placed) => {}
            (2, Some(edge), Some(kind)) if self.places.is_empty() && names.len() == 1 => {
                let step = if matches!(edge.tag, Tag::End | Tag::Last) { Step::Last } else { Step::First };
                self.places.add(vec![step(kind)]);
            }
            _ => return None,
        }
        self.clause.take_all(|tag| !tag.is_glue());
        self.claim(Test::OneOf(names));
        None
    }

    /// "A, B and C in that order", "A comes before B".
    pub fn order(&mut self) -> Option<()> {
        let kind = self.clause.tokens.iter().find_map(|token| match &token.tag {
            Tag::Named(named) => Some(named.kind.clone()),
            Tag::Unit(kind @ (Unit::Sections | Unit::Headings | Unit::Columns | Unit::Fields)) => Some(kind.clone()),
            Tag::Header => Some(Unit::Columns),
            _ => None,
        });
        let is_of_sections =
            self.places.any(|step| *step == Step::Each(Unit::Sections)) && self.clause.has(&Tag::Order);
        let kind = kind.or(is_of_sections.then_some(Unit::Sections));
        let steps = |index: usize| -> Option<Vec<Step>> {
            let token = &self.clause.tokens[index];
            match (&token.tag, &kind) {
                (Tag::Named(named), _) => Some(named.steps()),
                (Tag::Texts(texts), Some(kind)) => {
                    Some(Named { kind: kind.clone(), names: texts.items.clone(), is_choice: false }.steps())
                }
                (Tag::Texts(texts), None) if texts.kind != Literal::Values && !token.text.starts_with('`') => {
                    Some(texts.items.iter().cloned().map(Step::Text).collect())
                }
                (Tag::Texts(texts), None)
                    if texts.items.iter().all(|item| !item.as_str().starts_with(char::is_lowercase))
                        && self.clause.has(&Tag::Order)
                        && token.text.contains(['→', '>']) =>
                {
                    Some(texts.items.iter().cloned().map(Step::Section).collect())
                }
                (Tag::Unknown, _)
                    if token.is_capitalised()
                        && self.clause.find(|tag| matches!(tag, Tag::Part | Tag::Either | Tag::Named(_))).is_some() =>
                {
                    Some(vec![Step::Section(self.wording.literal(token.text))])
                }
                (Tag::Part | Tag::Either, _) => Some(vec![Step::Section(self.wording.literal(token.text))]),
                _ => None,
            }
        };
        let found: Vec<_> = (0..self.clause.tokens.len()).filter_map(|index| Some((index, steps(index)?))).collect();
        let sequence = match found.as_slice() {
            [(_, listed)] if listed.len() > 1 && self.clause.has(&Tag::Order) => listed.clone(),
            [(_, first), (_, second)] if first.len() == 1 && second.len() == 1 && self.clause.has(&Tag::Before) => {
                [first.as_slice(), second].concat()
            }
            [(_, first), (_, second)] if first.len() == 1 && second.len() == 1 && self.clause.has(&Tag::After) => {
                [second.as_slice(), first].concat()
            }
            _ => return None,
        };
        found.iter().for_each(|(index, _)| drop(self.clause.take_at(*index)));
        self.clause.take_all(|tag| {
            matches!(
                tag,
                Tag::Order
                    | Tag::Before
                    | Tag::After
                    | Tag::Sorted
                    | Tag::Header
                    | Tag::Unit(Unit::Sections | Unit::Headings | Unit::Columns | Unit::Fields)
            )
        });
        self.places.remove(|step| is_of_sections && *step == Step::Each(Unit::Sections));
        let test = if self.clause.take(&Tag::Adjoining) { Test::Consecutive } else { Test::InOrder };
        self.claim(test(sequence));
        None
    }
}
