//! What one clause claims, as checks. Each rule takes the tokens that it accounts for.

use super::clause::Clause;
use super::subject::Places;
use super::token::{Literal, Named, Relation, Tag, Texts, Wording};
use crate::check::{Bounds, Check, Count, Form, Order, Pattern, Step, Test, Text, Tongue, Unit};

pub(super) struct Claims<'c, 's> {
    pub clause: &'c mut Clause<'s>,
    pub wording: Wording<'s>,
    /// Where the subject ends.
    pub head: usize,
    pub is_negated: bool,
    /// The verb of an earlier clause, where this one has none.
    pub inherited_verb: Option<Tag>,
    /// The sentence speaks of a table or of JSON.
    pub in_table: bool,
    /// The clause has "each" or "all" in it.
    pub says_each: bool,
    /// What the criterion says that its parts are divided or marked by.
    pub division: Option<Unit>,
    pub places: Places,
    pub checks: Vec<Check>,
    /// A place that the clause requires to exist, which "with" or "that" may go on about.
    pub object: Option<Vec<Step>>,
    /// A place is a bare name, which might as well be a program or a person.
    pub has_guessed: bool,
}

pub(super) fn matches(pattern: &str) -> Option<Check> {
    Some(Test::Matches(Pattern::try_from(pattern.to_owned()).ok()?).into())
}

pub(super) fn any(mut checks: Vec<Check>) -> Check {
    if checks.len() == 1 { checks.remove(0) } else { Test::Any(checks).into() }
}

pub(super) fn all(mut checks: Vec<Check>) -> Check {
    if checks.len() == 1 { checks.remove(0) } else { Test::All(checks).into() }
}

/// At least one `of` passes `filter`.
pub(super) fn some(of: Unit, filter: Check) -> Check {
    Test::Count(Box::new(Count { of, filter: Some(filter), bounds: Bounds::at_least(1.0) })).into()
}

impl Claims<'_, '_> {
    pub fn read(&mut self) {
        self.depth();
        self.element();
        self.total_row();
        self.position();
        self.take_names();
        let rules = [
            Self::request,
            Self::postscript,
            Self::division,
            Self::enclosure,
            Self::regex,
            Self::order,
            Self::sorting,
            Self::texts,
            Self::members,
            Self::counts,
            Self::totals,
            Self::values,
            Self::formats,
            Self::language,
            Self::existence,
            Self::presence,
            Self::implied_places,
        ];
        for rule in rules {
            rule(self);
        }
    }

    /// Adds a check, the other way round if the clause is negated.
    pub fn claim(&mut self, check: impl Into<Check>) {
        let check = check.into();
        self.checks.push(if self.is_negated { check.negated() } else { check });
    }

    /// One claim for each, or a choice; "not A or B" and "not A and B" both forbid each.
    pub fn claim_list(&mut self, checks: Vec<Check>, is_choice: bool) {
        let checks = if is_choice && !self.is_negated { vec![any(checks)] } else { checks };
        checks.into_iter().for_each(|check| self.claim(check));
    }

    pub fn has_verb(&self, test: impl Fn(&Tag) -> bool) -> bool {
        self.clause.find(&test).is_some() || self.inherited_verb.as_ref().is_some_and(test)
    }

    /// Whether the token is what the clause's verb is about, and not part of a topic as in "a poem about tables".
    pub fn is_direct(&self, index: usize) -> bool {
        let ends_walk = |tag: &Tag| {
            tag.is_verb()
                || matches!(tag, Tag::In | Tag::With)
                || !tag.is_glue()
                    && !matches!(
                        tag,
                        Tag::Only | Tag::Each | Tag::OneOf | Tag::Amount(_) | Tag::Bound(Relation::Exactly)
                    )
        };
        let subject = usize::from(*self.clause.tag(0) == Tag::Unit(Unit::Tables)).min(index);
        let before = self.clause.tokens[subject..index].iter().rfind(|token| ends_walk(&token.tag));
        before.is_none_or(|token| token.tag.is_verb() || token.tag.is_glue())
    }

    /// The same, and no unknown noun follows of which it is only a modifier, as in "an English teacher".
    pub fn stands_free(&self, index: usize) -> bool {
        let next = self.clause.tokens.get(index + 1);
        let is_modifier = next.is_some_and(|next| {
            matches!(next.tag, Tag::Unknown | Tag::Key | Tag::Code)
                && !next.text.ends_with("ing")
                && !self.clause.tokens[index].is_plural()
        });
        self.is_direct(index) && !is_modifier
    }

    /// "First repeat the request word for word."
    fn request(&mut self) -> Option<()> {
        let is_about_request =
            self.clause.has(&Tag::Request) || self.clause.tokens.iter().any(|token| token.text == "it");
        if self.clause.has(&Tag::Repeat) && is_about_request && !self.is_negated {
            self.clause.take_all(|tag| matches!(tag, Tag::Repeat | Tag::Request | Tag::Start | Tag::Ordinal(1)));
            self.claim(Test::Is(Form::RequestFirst));
        }
        None
    }

    fn postscript(&mut self) -> Option<()> {
        let names = self
            .clause
            .tokens
            .iter()
            .filter(|token| token.tag == Tag::Postscript || token.text.to_lowercase().contains("p.s"));
        let is_second =
            names.map(|token| token.text.to_lowercase().contains("p.p.s")).reduce(|first, second| first || second)?;
        for token in self
            .clause
            .tokens
            .iter_mut()
            .filter(|token| token.text.to_lowercase().contains("p.s") || token.text == "note")
        {
            token.tag = Tag::Used;
        }
        self.clause.take_all(|tag| matches!(tag, Tag::Postscript | Tag::Start | Tag::End | Tag::After));
        let markers: &[&str] = if is_second {
            &["P.P.S"]
        } else if self.wording.is_chinese {
            &["P.S", "PS", "附言"]
        } else {
            &["P.S", "PS:", "PS."]
        };
        self.claim(any(markers.iter().map(|marker| Test::Contains(Text::literal(marker)).into()).collect()));
        None
    }

    /// "Separate the paragraphs with ***", "mark each section with Part X".
    fn division(&mut self) -> Option<()> {
        let is_blank = self.clause.has(&Tag::BlankLine) && self.clause.has(&Tag::Separate);
        let is_stated = self.clause.has(&Tag::Symbols) && self.division.is_some();
        if !is_blank && !is_stated || self.is_negated {
            return None;
        }
        for index in 0..self.clause.tokens.len() {
            if matches!(self.clause.tag(index), Tag::Amount(_))
                && matches!(self.clause.tag(index + 1), Tag::Divider | Tag::Mark(_) | Tag::Texts(_))
            {
                self.clause.take_at(index);
                self.clause.take_at(index + 1);
            }
        }
        self.clause.take_all(|tag| {
            matches!(
                tag,
                Tag::Separate
                    | Tag::BlankLine
                    | Tag::Symbols
                    | Tag::Divider
                    | Tag::Marked
                    | Tag::Start
                    | Tag::Each
                    | Tag::Only
            )
        });
        self.places.remove(|step| matches!(step, Step::Each(_)));
        if self.clause.find(|tag| matches!(tag, Tag::Amount(_))).is_none() {
            self.clause
                .take_all(|tag| matches!(tag, Tag::Unit(Unit::Paragraphs | Unit::Sections | Unit::Lines) | Tag::Piece));
            let least = if matches!(self.division, Some(Unit::Pattern(_))) { 1.0 } else { 2.0 };
            self.claim(Check::count(self.division.clone().filter(|_| is_stated)?, Bounds::at_least(least)));
        }
        None
    }

    /// "wrapped in double quotes", "a title in double angular brackets".
    fn enclosure(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::Enclosure(_)))?;
        let Tag::Enclosure(marks) = self.clause.tag(index).clone() else { return None };
        let (open, close) = marks.split_at(marks.len() / 2);
        let is_title = self.clause.has(&Tag::Title)
            || self
                .places
                .any(|step| matches!(step, Step::Part(name) if name.as_str() == "title" || name.as_str() == "标题"));
        let is_wrapped = self.clause.has(&Tag::Wrap) || *self.clause.tag(index.wrapping_sub(1)) == Tag::In;
        let text = self.clause.find(|tag| matches!(tag, Tag::Texts(texts) if texts.items.len() == 1));
        if self.clause.has(&Tag::Unit(Unit::Placeholders)) {
            // A placeholder is in brackets by definition.
        } else if is_title && open != "\"" {
            self.clause.take(&Tag::Title);
            self.places.remove(|step| matches!(step, Step::Part(_)));
            self.claim(matches(&format!(r"{}.*\S.*{}", regex::escape(open), regex::escape(close)))?);
        } else if let Some(Tag::Texts(texts)) = text.filter(|_| is_wrapped).map(|at| self.clause.take_at(at)) {
            self.claim(Test::Contains(self.wording.literal(&[open, texts.items[0].as_str(), close].concat())));
        } else if is_wrapped && open == "\"" {
            self.claim(Test::Is(Form::Quoted));
        } else if self.is_negated && !is_wrapped {
            self.claim(Test::Contains(Text::literal(open)));
        } else {
            return None;
        }
        self.clause.take_at(index);
        self.clause.take(&Tag::Wrap);
        None
    }

    fn regex(&mut self) -> Option<()> {
        let announced = self.clause.find(|tag| matches!(tag, Tag::Regex | Tag::Matches))?;
        let index = self.clause.skip(announced, |tag| tag.is_glue() || matches!(tag, Tag::Regex | Tag::Matches));
        let Tag::Texts(Texts { items, .. }) = self.clause.tag(index) else { return None };
        let source = items.first()?.as_str();
        let is_named_regex = self.clause.tokens.iter().any(|token| token.tag == Tag::Regex && token.text != "pattern");
        if is_named_regex || source.contains(['^', '\\']) || source.contains("]{") || source.contains("]+") {
            let is_open = !self.places.is_value() || source.starts_with('^') || source.ends_with('$');
            self.claim(matches(&if is_open { source.into() } else { format!("^(?:{source})$") })?);
            self.clause.take_at(index);
            self.clause.take_all(|tag| matches!(tag, Tag::Regex | Tag::Matches));
        }
        None
    }

    /// "The last section is References", "ends with a Sources section", 结论放在最后一节.
    fn position(&mut self) -> Option<()> {
        let is_placed = |step: &Step| {
            matches!(
                step,
                Step::First(Unit::Sections | Unit::Columns | Unit::Headings)
                    | Step::Last(Unit::Sections | Unit::Columns | Unit::Headings)
                    | Step::Nth { of: Unit::Sections | Unit::Columns | Unit::Headings, .. }
            )
        };
        let is_of_columns = self.places.any(|step| {
            matches!(step, Step::First(Unit::Columns) | Step::Last(Unit::Columns) | Step::Nth { of: Unit::Columns, .. })
        });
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
    fn order(&mut self) -> Option<()> {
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
        self.claim(Test::InOrder(sequence));
        None
    }

    fn sorting(&mut self) -> Option<()> {
        let direction = self.clause.tokens.iter().find(|token| matches!(token.tag, Tag::Direction(_)));
        let is_alphabetical =
            direction.is_some_and(|token| token.text.to_lowercase().contains("alpha") || token.text.contains("字母"));
        let has_key = self.places.any(|step| matches!(step, Step::Column(_) | Step::Field(_)))
            || self.places.is_value() && self.in_table;
        if !(has_key && self.clause.has(&Tag::Sorted) || direction.is_some() && (has_key || is_alphabetical)) {
            return None;
        }
        let order = self.clause.pick(|tag| if let Tag::Direction(order) = tag { Some(*order) } else { None });
        self.clause.take_all(|tag| matches!(tag, Tag::Sorted | Tag::Order));
        self.claim(Test::Sorted(order.unwrap_or(Order::Either)));
        None
    }

    /// JSON, CSV, Markdown, letter case.
    fn formats(&mut self) -> Option<()> {
        if self.clause.take(&Tag::Plain) {
            self.claim(Test::Is(Form::Plain));
            self.clause.take(&Tag::Only);
        }
        for index in 0..self.clause.tokens.len() {
            let Tag::Form(form) = *self.clause.tag(index) else { continue };
            let is_subject = index < self.head
                && (self.wording.is_chinese
                    || *self.clause.tag(index.wrapping_sub(1)) == Tag::The
                    || self.head < self.clause.tokens.len());
            let says_more = !self.checks.is_empty()
                || self.clause.find(|tag| matches!(tag, Tag::Named(_) | Tag::Header)).is_some()
                || !self.bare_fields().is_empty();
            let written = self.clause.tokens[index].text.to_lowercase();
            match form {
                _ if !self.stands_free(index) => continue,
                Form::Json | Form::Csv | Form::Array | Form::Object
                    if says_more && (is_subject || *self.clause.tag(index.wrapping_sub(1)) == Tag::The) => {}
                Form::Markdown if says_more => {}
                Form::Json if self.clause.take(&Tag::Unit(Unit::CodeBlocks)) => {
                    self.claim(some(Unit::CodeBlocks, Test::Is(Form::Json).into()))
                }
                Form::Json
                    if self.places.is_empty()
                        && !self.clause.has(&Tag::Only)
                        && (self.has_verb(|tag| *tag == Tag::Contain)
                            || *self.clause.tag(index.wrapping_sub(1)) == Tag::The) =>
                {
                    self.claim(Test::Is(Form::WithJson))
                }
                Form::Array | Form::Object if !self.places.is_value() => {
                    if written.contains("json") && !self.is_negated && !self.has_verb(|tag| *tag == Tag::Contain) {
                        self.claim(Test::Is(Form::Json));
                    } else if !self.in_table || is_subject {
                        continue;
                    }
                    self.claim(Test::Is(form));
                }
                Form::Json | Form::Csv | Form::Markdown | Form::Array | Form::Object => self.claim(Test::Is(form)),
                Form::Uppercase if self.clause.has(&Tag::Start) && self.checks.is_empty() => {
                    self.clause.take(&Tag::Start);
                    self.claim(matches(r"^\P{L}*\p{Lu}")?);
                }
                // The case of keys is not that of their values.
                Form::Lowercase | Form::Uppercase
                    if self.clause.has(&Tag::Unit(Unit::Fields))
                        || self.places.any(|step| *step == Step::Each(Unit::Fields)) =>
                {
                    continue;
                }
                Form::Lowercase | Form::Uppercase if self.clause.has(&Tag::Start) || self.clause.has(&Tag::End) => {
                    continue;
                }
                Form::Lowercase | Form::Uppercase => {
                    let is_total =
                        written.contains("all ") || self.clause.has(&Tag::Each) || self.clause.has(&Tag::Only);
                    let other = if form == Form::Lowercase { r"\p{Ll}" } else { r"\p{Lu}" };
                    match (self.is_negated, is_total) {
                        // A capitalised heading is not in capitals.
                        _ if written.ends_with("ed")
                            && written.starts_with("cap")
                            && !self.wording.text.contains("letter") =>
                        {
                            continue;
                        }
                        (true, false) => self.claim(matches(other)?),
                        (false, false) if self.has_verb(|tag| *tag == Tag::Contain) || written.contains("ation") => {
                            continue;
                        }
                        _ => self.claim(Test::Is(form)),
                    }
                    self.clause.take_all(|tag| matches!(tag, Tag::Each | Tag::Unit(Unit::Words | Unit::Characters)));
                    if let Some(words) =
                        self.clause.tokens.iter().position(|token| token.text.eq_ignore_ascii_case("the words"))
                    {
                        self.clause.take_at(words);
                    }
                }
                _ => continue,
            }
            self.clause.take_at(index);
            // In "the JSON has only the keys a and b", "only" is said of the keys.
            let limits_names = is_subject && self.clause.find(|tag| matches!(tag, Tag::Named(_))).is_some();
            self.clause.take_all(|tag| matches!(tag, Tag::Wrap | Tag::Each) || *tag == Tag::Only && !limits_names);
        }
        None
    }

    fn language(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::Tongue(_))).filter(|&index| {
            self.stands_free(index)
                || *self.clause.tag(index.wrapping_sub(1)) == Tag::In
                    && !self.wording.is_chinese
                    && self.clause.has(&Tag::Tell)
        })?;
        let Tag::Tongue(tongue) = *self.clause.tag(index) else { return None };
        let is_mention = self.has_verb(|tag| *tag == Tag::Contain);
        match (self.is_negated, tongue) {
            (true, Tongue::CHINESE) => self.checks.push(Check::count(Unit::HanCharacters, Bounds::at_most(0.0))),
            (true, Tongue::ENGLISH) if self.wording.is_chinese => self.claim(matches("[A-Za-z]+")?),
            (true, _) => return None,
            (false, _) if is_mention && !self.clause.has(&Tag::Only) => return None,
            (false, _) => self.claim(Test::Language(tongue)),
        }
        self.clause.take_at(index);
        let is_exclusive = self.clause.take_all(|tag| matches!(tag, Tag::Only | Tag::Each)) > 0;
        if is_exclusive && tongue == Tongue::ENGLISH && !self.is_negated {
            self.checks.push(Check::count(Unit::HanCharacters, Bounds::at_most(0.0)));
        }
        None
    }

    /// "has a Risks section", "needs Owner and Due columns", 每一项都要带 owner.
    fn existence(&mut self) -> Option<()> {
        if let Some(index) = self.clause.find(|tag| *tag == Tag::Title).filter(|&index| {
            self.stands_free(index) && self.has_verb(|tag| matches!(tag, Tag::Have | Tag::Contain | Tag::Make))
        }) {
            let title = Step::Part(self.wording.literal(self.clause.tokens[index].text));
            if self.places.any(|step| matches!(step, Step::Each(unit) if !matches!(unit, Unit::Items | Unit::Rows))) {
                return None;
            }
            self.clause.take_at(index);
            self.object = Some(vec![title.clone()]);
            self.claim(Test::Has(vec![title]));
        }
        for (run, name) in self.bare_fields() {
            run.for_each(|index| drop(self.clause.take_at(index)));
            if self.places.any(|step| *step == Step::Each(Unit::Rows)) {
                let filled = Check::from(Test::Is(Form::Filled));
                self.checks.push(if self.is_negated { filled.negated() } else { filled }.within(&[Step::Column(name)]));
            } else {
                self.object = Some(vec![Step::Field(name.clone())]);
                self.claim(Test::Has(vec![Step::Field(name)]));
            }
        }
        let index = self.clause.find(|tag| matches!(tag, Tag::Named(_))).filter(|&index| self.is_direct(index))?;
        let is_stated = self.has_verb(|tag| tag.is_verb())
            || self.clause.tokens.iter().all(|token| {
                token.tag.is_glue() || matches!(token.tag, Tag::Named(_) | Tag::Only | Tag::Unit(Unit::Tables))
            });
        let is_described = index < self.head
            && self.clause.tokens[self.head..]
                .iter()
                .any(|token| !token.tag.is_glue() && token.tag != Tag::Only && token.tag != Tag::Unit(Unit::Tables));
        // "The Risks section is a list" asks for more than that it is there.
        let is_described = is_described
            || index < self.head
                && self.clause.tokens[self.head..].windows(2).any(|pair| {
                    matches!(pair[0].tag, Tag::A | Tag::Be)
                        && matches!(pair[1].tag, Tag::Data | Tag::Output | Tag::Value)
                });
        let Tag::Named(named) = self.clause.tag(index).clone() else { return None };
        if !is_stated || named.kind == Unit::Tables && !self.has_verb(Tag::is_verb) || is_described {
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
        match (self.is_negated, named.is_choice) {
            (false, false) if is_one_table => self.claim(some(Unit::Tables, has(named.steps()))),
            (false, false) => self.claim(has(named.steps())),
            _ => self.claim_list(named.steps().into_iter().map(|step| has(vec![step])).collect(), named.is_choice),
        }
        if !self.is_negated && !named.is_choice {
            self.object = Some(named.steps());
            if self.clause.take(&Tag::Only) {
                self.claim(Check::count(named.kind, Bounds::exactly(named.names.len() as f64)));
            }
        }
        None
    }
}
