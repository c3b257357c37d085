//! Units without a number: things that have to be there, or places that a claim is about.

use specprobe_checks::{Bounds, Check, Form, Step, Test, Unit};

use super::claims::{Claims, all, some};
use super::clause::Joint;
use super::counts::{is_emphasis, is_fine_length};
use super::token::{Tag, Token};

impl Claims<'_, '_> {
    /// "includes a table", "no emoji", "as a numbered list".
    pub fn presence(&mut self) -> Option<()> {
        for index in 0..self.clause.tokens.len() {
            let (unit, is_listing) = match self.clause.tag(index) {
                Tag::Listing(unit) => (unit.clone(), true),
                Tag::Unit(_) | Tag::Level(_) => (self.clause.unit_at(index, self.in_table)?, false),
                _ => continue,
            };
            let others_are_glue = self.clause.tokens.iter().enumerate().all(|(at, token)| {
                at == index || token.tag.is_glue() || matches!(token.tag, Tag::May | Tag::Lack | Tag::Wrap)
            });
            let is_passive = self.checks.is_empty()
                && others_are_glue
                && (self.is_negated
                    || self.has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have))
                    || self.head == self.clause.tokens.len());
            // "Sections with no data are left out" asks for none.
            if index == 0
                && unit.is_container()
                && self.clause.tokens.len() == 1
                && self.clause.joint == Joint::None
                && !is_listing
                && !self.is_negated
            {
                continue;
            }
            let is_where = match self.wording.is_chinese {
                true => *self.clause.tag(index + 1) == Tag::In,
                false => *self.clause.tag(index.wrapping_sub(1)) == Tag::In && unit == Unit::Items && !is_listing,
            };
            let is_object = index >= self.head
                && !matches!(self.clause.tag(index.wrapping_sub(1)), Tag::The | Tag::Your)
                && (!is_where || self.checks.is_empty());
            let is_always_there = unit == Unit::Sections && self.checks.iter().any(|check| check.as_count().is_some())
                || unit.is_length() && unit != Unit::HanCharacters
                || matches!(unit, Unit::Fields | Unit::Files | Unit::Cells | Unit::Columns | Unit::Rows);
            // Titles and cells are read without their markup, and in "no empty sections" the unit is a place.
            let is_unmarked = is_emphasis(self.clause.tag(index))
                && self.places.any(|step| {
                    !matches!(
                        step,
                        Step::Section(_) | Step::Each(Unit::Bullets | Unit::Items | Unit::Paragraphs | Unit::Sections)
                    )
                });
            // "Each section has a heading" and "headings are H2" look for none further inside.
            let is_of_headings = |token: &Token| matches!(token.tag, Tag::Unit(Unit::Headings) | Tag::Title);
            let is_own_heading = match unit {
                Unit::Headings => !self.is_negated && self.places.any(|step| matches!(step, Step::Each(_))),
                Unit::HeadingLevel(_) => {
                    self.places.any(|step| matches!(step, Step::Each(Unit::Headings) | Step::Part(_)))
                        || self.clause.tokens[..index].iter().any(is_of_headings)
                }
                _ => false,
            };
            // "Headings are numbered" asks for no list.
            let is_equated = self.has_verb(|tag| *tag == Tag::Be);
            let is_numbered = |step: &Step| matches!(step, Step::Each(unit) if *unit != Unit::Sections || is_equated);
            let mut subject = self.clause.tokens[..self.head.min(index)].iter();
            let is_numbering = is_listing
                && (self.places.any(is_numbered)
                    || subject.any(|token| matches!(token.tag, Tag::Unit(_) | Tag::Level(_))));
            if is_unmarked
                || is_numbering
                || is_own_heading
                || !self.places.is_value() && self.checks.iter().any(|check| check.family() == "values")
            {
                continue;
            }
            if unit == Unit::Paragraphs
                && *self.clause.tag(index.wrapping_sub(1)) == Tag::A
                && self.has_verb(|tag| *tag == Tag::Be)
                && !self.is_negated
            {
                self.claim_count(unit, Bounds::exactly(1.0));
            } else if is_always_there || !(is_passive || is_object || is_listing) || !self.stands_free(index) {
                continue;
            } else {
                self.claim_count(unit, Bounds::at_least(1.0));
            }
            self.clause.take_at(index);
            self.clause.take_all(|tag| matches!(tag, Tag::Wrap | Tag::Form(Form::Markdown)));
        }
        None
    }

    /// In "sentences stay under 20 words" the subject is each sentence; in "the table has 3 rows", some table.
    pub fn implied_places(&mut self) -> Option<()> {
        if self.checks.is_empty() {
            return None;
        }
        let is_of_values = self.checks.iter().any(|check| check.family() == "values");
        for index in 0..self.clause.tokens.len() {
            let is_located = matches!(self.clause.tag(index.wrapping_sub(1)), Tag::In | Tag::The | Tag::Of);
            let unit = self.clause.unit_at(index, self.in_table).filter(|_| {
                (index < self.head || is_of_values || is_located)
                    && !is_emphasis(self.clause.tag(index))
                    && *self.clause.tag(index) != Tag::Title
            });
            let Some(unit) = unit else { continue };
            let is_the_one =
                *self.clause.tag(index.wrapping_sub(1)) == Tag::The && !self.clause.tokens[index].is_plural();
            match unit {
                Unit::Tables | Unit::MarkdownTables => {
                    let counts_parts =
                        |check: &Check| matches!(&check.test, Test::Count(count) if count.filter.is_none());
                    let is_open_ended = |check: &Check| {
                        matches!(&check.test, Test::Count(count) if count.bounds.range(true).0 > 0.0)
                            || matches!(check.test, Test::Contains(_))
                    };
                    if self.checks.iter().all(is_open_ended)
                        && self
                            .checks
                            .iter()
                            .all(|check| counts_parts(check) || matches!(check.test, Test::Contains(_)))
                        && self.places.is_empty()
                        && !self.clause.tokens[index].is_plural()
                    {
                        self.checks = vec![some(unit, all(std::mem::take(&mut self.checks)))];
                    } else if self.places.is_empty()
                        && !self.checks.iter().any(|check| check.family() == "structure" && !counts_parts(check))
                    {
                        self.places.add(vec![Step::Each(unit)]);
                    }
                }
                Unit::Files => {}
                Unit::Headings if self.places.remove(|step| *step == Step::Each(Unit::Sections)) => {
                    self.places.add(vec![Step::Each(unit)])
                }
                _ if matches!(&self.checks[0].test, Test::Count(count) if count.of == unit) => {}
                Unit::Sentences | Unit::Paragraphs if is_the_one => {}
                Unit::Dates if matches!(self.checks[0].test, Test::DateFormat(_)) => {}
                Unit::Sections if is_the_one => continue,
                // 方案章节 may be one section or all of them.
                Unit::Sections | Unit::Columns
                    if self.wording.is_chinese
                        && matches!(self.clause.tag(index.wrapping_sub(1)), Tag::Output | Tag::Value) =>
                {
                    continue;
                }
                // What is left of "the Rating (1-5) column".
                Unit::Columns | Unit::Fields if index == 0 && !self.clause.tokens[0].is_plural() => continue,
                _ if is_fine_length(&unit) && !is_of_values => continue,
                _ => self.places.add(vec![Step::Each(unit)]),
            }
            self.clause.take_at(index);
            self.clause.take(&Tag::Each);
        }
        None
    }
}
