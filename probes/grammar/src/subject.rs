//! What a clause is about: the output, a place in it, or something that code cannot find.

use std::ops::Range;

use specprobe_checks::{Form, Step, Unit};

use super::clause::Clause;
use super::groups::Group;
use super::token::{Named, Tag, Wording};

/// The places that a clause names, outermost first. Each may be several, as in "the Owner and Due columns".
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Places(Vec<Vec<Step>>);

/// More scopes than this are surely a misreading.
const MOST_SCOPES: usize = 64;

impl Places {
    pub fn add(&mut self, steps: Vec<Step>) {
        self.insert(self.0.len(), steps);
    }

    /// Among places of one depth, those with a lower `index` are outside.
    pub fn insert(&mut self, index: usize, steps: Vec<Step>) {
        if !steps.is_empty() && !self.0.contains(&steps) {
            self.0.insert(index.min(self.0.len()), steps);
            // English names the inner place first and Chinese the outer; what can hold what settles it.
            self.0.sort_by_key(|steps| depth(&steps[0]));
        }
    }

    pub fn extend(&mut self, other: &Self) {
        other.0.iter().for_each(|steps| self.add(steps.clone()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn any(&self, test: impl Fn(&Step) -> bool) -> bool {
        self.0.iter().flatten().any(test)
    }

    pub fn remove(&mut self, test: impl Fn(&Step) -> bool) -> bool {
        let before = self.0.len();
        self.0.retain(|steps| !test(&steps[0]));
        self.0.len() < before
    }

    /// Whether the innermost place is a value: a cell, a field, or a part known by name.
    pub fn is_value(&self) -> bool {
        self.any(|step| {
            matches!(step, Step::Column(_) | Step::Field(_) | Step::Part(_) | Step::Each(Unit::Cells | Unit::Fields))
        })
    }

    pub fn is_numbered_column(&self) -> bool {
        self.any(|step| {
            matches!(step, Step::First(Unit::Columns) | Step::Last(Unit::Columns) | Step::Nth { of: Unit::Columns, .. })
        })
    }

    pub fn scopes(&self) -> Vec<Vec<Step>> {
        // A column already stands for each of its values.
        let is_implied = |index: usize| {
            matches!(self.0[index][0], Step::Each(Unit::Rows | Unit::Items | Unit::Cells))
                && self.0.iter().any(|steps| matches!(steps[0], Step::Column(_)))
        };
        let levels = (0..self.0.len()).filter(|&index| !is_implied(index)).map(|index| &self.0[index]);
        levels.fold(vec![Vec::new()], |scopes, steps| {
            let longer = scopes
                .iter()
                .flat_map(|scope| steps.iter().map(|step| [scope.as_slice(), std::slice::from_ref(step)].concat()));
            longer.take(MOST_SCOPES).collect()
        })
    }
}

fn depth(step: &Step) -> u8 {
    match step {
        Step::File(_) => 0,
        Step::Section(_) | Step::PartOrWhole(_) => 1,
        Step::Part(_) | Step::Field(_) => 2,
        Step::Table(_) => 4,
        Step::Column(_) | Step::Text(_) => 7,
        Step::Each(unit) | Step::First(unit) | Step::Last(unit) | Step::Nth { of: unit, .. } => match unit {
            Unit::Files => 0,
            Unit::Sections | Unit::Subsections | Unit::SplitBy(_) => 3,
            Unit::Tables | Unit::MarkdownTables | Unit::Paragraphs | Unit::CodeBlocks => 5,
            Unit::Rows | Unit::Items | Unit::Bullets | Unit::NumberedItems => 6,
            Unit::Words | Unit::Characters | Unit::VisibleCharacters => 9,
            _ => 8,
        },
    }
}

impl Named {
    pub fn steps(&self) -> Vec<Step> {
        let step = match self.kind {
            Unit::Columns => Step::Column,
            Unit::Fields => Step::Field,
            Unit::Tables => Step::Table,
            Unit::Files => Step::File,
            _ => Step::Section,
        };
        self.names.iter().cloned().map(step).collect()
    }
}

impl<'s> Clause<'s> {
    /// Where the subject ends and what is said of it begins.
    pub fn head(&self, is_question: bool) -> usize {
        let opening = self.skip(0, |tag| *tag == Tag::Imperative);
        let is_inverted = is_question && matches!(self.tag(opening), Tag::Modal | Tag::Be | Tag::Have);
        let denies_subject = *self.tag(opening) == Tag::Not
            && self.tokens[opening + 1..].iter().skip(1).any(|token| {
                token.tag.is_verb()
                    || matches!(token.tag, Tag::Amount(_))
                        && (self.unit_at(opening + 1, false).is_some() || *self.tag(opening + 1) == Tag::Key)
            })
            && !self.tag(opening + 1).is_verb();
        let is_said = |tag: &Tag| {
            tag.is_verb()
                || matches!(
                    tag,
                    Tag::Not
                        | Tag::Only
                        | Tag::Colon
                        | Tag::Amount(_)
                        | Tag::OutputLanguage(_)
                        | Tag::DateLayout(_)
                        | Tag::Days(_)
                        | Tag::NoneBut
                        | Tag::Sum
                        | Tag::OneOf
                        | Tag::By
                        | Tag::Empty
                        | Tag::Duplicate
                        | Tag::Form(Form::Filled | Form::Unique)
                )
        };
        self.skip(opening + usize::from(is_inverted || denies_subject), |tag| !is_said(tag))
    }

    /// The unit that the token at `index` stands for when it is counted or gone through.
    pub fn unit_at(&self, index: usize, in_table: bool) -> Option<Unit> {
        Some(match self.tag(index) {
            Tag::Unit(Unit::Lines)
                if (in_table
                    || self.find(|tag| matches!(tag, Tag::Key | Tag::Sum | Tag::Direction(_))).is_some()
                    || *self.tag(index + 1) == Tag::Of
                        && self
                            .find(|tag| matches!(tag, Tag::Texts(_) | Tag::Title | Tag::Unit(Unit::Dates)))
                            .is_some_and(|name| name > index && name <= index + 4))
                    && self.tokens[index].is_han() =>
            {
                Unit::Rows
            }
            Tag::Unit(unit) => unit.clone(),
            Tag::Level(level) => Unit::HeadingLevel(*level),
            Tag::Title => Unit::Headings,
            Tag::Record | Tag::Form(Form::Object) => Unit::Items,
            Tag::Tally
                if self.tag(index + 1).is_nominal() && *self.tag(index + 1) != Tag::Output
                    || *self.tag(index + 1) == Tag::Quality =>
            {
                return None;
            }
            Tag::Tally => Unit::Items,
            _ => return None,
        })
    }

    /// Past measure words, to the noun.
    pub fn noun_after(&self, index: usize) -> usize {
        let next = self
            .skip(index + 1, |tag| matches!(tag, Tag::Classifier | Tag::The | Tag::Your | Tag::Form(Form::Markdown)));
        next + usize::from(
            *self.tag(next) == Tag::Tally && matches!(self.tag(next + 1), Tag::Unit(_) | Tag::Record | Tag::Level(_)),
        )
    }

    /// "each bullet", "the last paragraph", "paragraph 2".
    pub fn take_quantified(&mut self, places: &mut Places, in_table: bool) {
        for index in 0..self.tokens.len() {
            let noun = self.noun_after(index);
            let step = match (self.tag(index), self.unit_at(noun, in_table)) {
                // "links to all sections" is not said of each.
                (Tag::Each, _) if *self.tag(index.wrapping_sub(1)) == Tag::To => continue,
                (Tag::Each, Some(Unit::Dates)) if self.find(|tag| matches!(tag, Tag::Days(_))).is_some() => continue,
                (Tag::Each, Some(Unit::Dates)) if self.find(|tag| matches!(tag, Tag::DateLayout(_))).is_some() => None,
                (Tag::Each, Some(Unit::Words | Unit::Characters))
                    if self.find(|tag| matches!(tag, Tag::Form(_) | Tag::OutputLanguage(_))).is_some() =>
                {
                    None
                }
                // "under each heading" is each section, and 各项权重 is just 权重.
                (Tag::Each, Some(Unit::Headings | Unit::HeadingLevel(..=2))) if self.is_under(index, noun) => {
                    Some(Step::Each(Unit::Sections))
                }
                (Tag::Each, Some(Unit::HeadingLevel(_))) if self.is_under(index, noun) => {
                    Some(Step::Each(Unit::Subsections))
                }
                (Tag::Each, None) if *self.tag(noun) == Tag::Value => None,
                (Tag::Each, None) if *self.tag(noun) == Tag::Tally && *self.tag(noun + 1) == Tag::Key => None,
                (Tag::Each, Some(of)) => Some(Step::Each(of)),
                (Tag::Ordinal(1), Some(of)) => Some(Step::First(of)),
                (Tag::Ordinal(number), Some(of)) => Some(Step::Nth { of, number: *number as usize }),
                (Tag::Last, Some(of)) => Some(Step::Last(of)),
                (
                    Tag::Unit(of @ (Unit::Paragraphs | Unit::Sentences | Unit::Lines | Unit::Sections | Unit::Rows)),
                    _,
                ) if !self.tokens[index].is_plural() && !self.tokens[index].is_han() => {
                    let Tag::Amount(amount) = self.tag(index + 1) else { continue };
                    let Some(number) = amount
                        .bounds
                        .exactly
                        .as_ref()
                        .and_then(|number| number.fixed())
                        .filter(|_| amount.is_bare && self.tag(index + 2).is_verb())
                    else {
                        continue;
                    };
                    Some(Step::Nth { of: of.clone(), number: number as usize })
                }
                _ => continue,
            };
            places.add(step.into_iter().collect());
            (index..=noun).for_each(|at| drop(self.take_at(at)));
        }
    }

    /// Whether the name in `run` is where another is: "the price in `items`", items 中的 price.
    pub fn holds_another(&self, run: &Range<usize>, wording: Wording) -> bool {
        let is_link = |at: usize| matches!(self.tag(at), Tag::In | Tag::Of);
        let before = run.start.wrapping_sub(1 + usize::from(*self.tag(run.start.wrapping_sub(1)) == Tag::The));
        let is_possessive = |at: usize| self.tokens.get(at).is_some_and(|token| token.is(Group::Possessive));
        if wording.is_chinese {
            is_link(run.end)
        } else {
            is_link(before) && !is_possessive(before) || is_possessive(run.end)
        }
    }

    fn has_document_parts(&self, from: usize) -> bool {
        let verb = self.skip(from, |tag| *tag == Tag::Modal);
        let object = self.tag(self.skip(verb + 1, |tag| matches!(tag, Tag::A | Tag::The | Tag::Amount(_))));
        let is_part = matches!(
            object,
            Tag::Unit(Unit::Tables | Unit::MarkdownTables) | Tag::Named(Named { kind: Unit::Sections, .. })
        );
        is_part && matches!(self.tag(verb), Tag::Have | Tag::Contain)
    }

    fn is_under(&self, start: usize, end: usize) -> bool {
        let text = |index: usize| self.tokens.get(index).map_or("", |token| token.text);
        [start.wrapping_sub(1), end + 1].into_iter().any(|at| Group::Under.has(text(at)))
    }

    /// "your itinerary", "the poem", "the generated cover letter": all the output.
    pub fn take_output_names(&mut self) {
        for index in 0..self.tokens.len() {
            let end = self.skip(index + 1, |tag| matches!(tag, Tag::Unknown | Tag::Genre | Tag::Key));
            let last_genre = (index + 1..end).rfind(|&at| *self.tag(at) == Tag::Genre);
            let run = match self.tag(index) {
                Tag::Your if last_genre.is_some_and(|at| at <= index + 4) => {
                    index + 1..last_genre.map_or(end, |at| at + 1)
                }
                Tag::Your
                    if end == index + 2
                        && !self.tokens[index + 1].is_plural()
                        && *self.tag(index + 1) == Tag::Unknown =>
                {
                    index + 1..end
                }
                // What has tables and sections is a document, whatever it is called.
                Tag::The if index == 0 && end == 2 && *self.tag(1) == Tag::Unknown && self.has_document_parts(end) => {
                    1..end
                }
                Tag::Genre => {
                    let before = self.tag(index.wrapping_sub(1));
                    let is_known =
                        matches!(before, Tag::The | Tag::In | Tag::Stop | Tag::Imperative | Tag::Used) || index == 0;
                    if is_known
                        && (!self.tag(index + 1).is_nominal()
                            || matches!(self.tag(index + 1), Tag::Output | Tag::Title | Tag::Aspect))
                    {
                        index..index + 1
                    } else {
                        continue;
                    }
                }
                _ => continue,
            };
            self.tokens[run].iter_mut().for_each(|token| token.tag = Tag::Output);
        }
    }

    /// "the title", "in the conclusion", 摘要. With "a" they are objects, not places.
    pub fn take_parts(&mut self, places: &mut Places, head: usize, wording: Wording) {
        for index in 0..self.tokens.len() {
            let (before, after) = (self.tag(index.wrapping_sub(1)), self.tag(index + 1));
            let is_alone = (!before.is_nominal() || *before == Tag::Output)
                && (!after.is_nominal() || matches!(after, Tag::Output | Tag::Aspect));
            // The last name of 甲、乙、建议三个部分.
            let is_listed = matches!(after, Tag::Amount(amount) if amount.is_bare)
                && *self.tag(self.noun_after(index + 1)) == Tag::Unit(Unit::Sections);
            let is_alone = is_alone && !is_listed;
            let is_place = index < head
                && *before != Tag::A
                && !self.tokens[..index].iter().any(|token| matches!(token.tag, Tag::Preposition | Tag::By))
                || matches!(before, Tag::The | Tag::Your) && *self.tag(index.wrapping_sub(2)) != Tag::By
                || *before == Tag::In && !wording.is_chinese
                || *after == Tag::In && wording.is_chinese;
            let name = || wording.literal(self.tokens[index].text);
            // "the title of each item" is no part of the whole.
            let is_tied = |of: usize, item: usize| *self.tag(of) == Tag::Of && *self.tag(item) == Tag::Used;
            let is_of_each = places.any(|step| matches!(step, Step::Each(unit) if !unit.is_length()))
                && (is_tied(index + 1, index + 2) && !wording.is_chinese
                    || is_tied(index.wrapping_sub(1), index.wrapping_sub(2))
                        && (wording.is_chinese || self.tokens[index - 1].is(Group::Possessive))
                    || *before == Tag::Used && *self.tag(index) == Tag::Title);
            let step = match self.tag(index) {
                _ if is_of_each => continue,
                Tag::Part | Tag::Title if is_alone && is_place => Step::Part(name()),
                Tag::Either if is_alone && is_place && index > 0 && self.tokens[index].is_capitalised() => {
                    Step::Part(name())
                }
                Tag::Either if is_alone && is_place => Step::PartOrWhole(name()),
                _ => continue,
            };
            places.add(vec![step]);
            self.take_at(index);
        }
    }
}
