//! What one clause claims, as checks. Each rule takes the tokens that it accounts for.

use specprobe_checks::{Bounds, Check, Count, Pattern, Step, Test, Unit};

use super::clause::Clause;
use super::subject::Places;
use super::token::{Relation, Tag, Wording};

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
        // Apart from its name, what is said of the first column is said of its cells.
        if self.checks.is_empty() && self.places.is_numbered_column() {
            self.places.add(vec![Step::Each(Unit::Cells)]);
        }
        self.take_names();
        let rules = [
            Self::request,
            Self::postscript,
            Self::division,
            Self::enclosure,
            Self::regex,
            Self::period,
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
                        Tag::Only
                            | Tag::NoneBut
                            | Tag::Each
                            | Tag::OneOf
                            | Tag::Amount(_)
                            | Tag::Bound(Relation::Exactly)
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
}
