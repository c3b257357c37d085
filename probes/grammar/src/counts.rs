//! Claims about how many there are of something.

use specprobe_checks::{Bounds, Check, Form, Number, Pattern, Step, Unit};

use super::amounts::{self, opposite};
use super::claims::Claims;
use super::groups::Group;
use super::token::{Amount, Relation, Tag};

/// Up to this, "12 words" means exactly that; beyond it, about that.
const SMALL_LENGTH: f64 = 20.0;

const LARGEST_CAST: f64 = 9.0;

pub(super) fn is_emphasis(tag: &Tag) -> bool {
    matches!(tag, Tag::Unit(Unit::Highlights | Unit::BoldSpans | Unit::ItalicSpans))
}

pub(super) fn is_fine_length(unit: &Unit) -> bool {
    matches!(unit, Unit::Words | Unit::Characters | Unit::VisibleCharacters | Unit::HanCharacters | Unit::Alphanumerics)
}

impl Claims<'_, '_> {
    /// The bounds that an amount sets on `unit`.
    pub fn limits(&mut self, amount: &Amount, unit: &Unit) -> Bounds {
        let is_capped = self.clause.take_all(|tag| matches!(tag, Tag::Limit | Tag::Cap(_))) > 0;
        let Some(number) = amount.bounds.exactly.clone().filter(|_| amount.is_bare) else {
            return amount.bounds.clone();
        };
        let relation = match number.fixed() {
            _ if is_capped || self.clause.has(&Tag::May) => Relation::AtMost,
            _ if self.clause.has(&Tag::Only) => Relation::Exactly,
            size if is_fine_length(unit) && size.is_none_or(|size| size > SMALL_LENGTH) => Relation::About,
            // 一个 is also the article.
            Some(1.0) if self.wording.is_chinese && !unit.is_length() && !self.clause.has(&Tag::Times) => {
                Relation::AtLeast
            }
            _ if is_emphasis(&Tag::Unit(unit.clone())) || matches!(unit, Unit::Pattern(_)) => Relation::AtLeast,
            _ => Relation::Exactly,
        };
        amounts::bounds(relation, number)
    }

    pub fn claim_count(&mut self, unit: Unit, bounds: Bounds) {
        match opposite(&bounds).filter(|_| self.is_negated) {
            Some(_) if bounds == Bounds::at_least(1.0) => self.checks.push(Check::count(unit, Bounds::at_most(0.0))),
            Some(opposite) => self.checks.push(Check::count(unit, opposite)),
            None => self.claim(Check::count(unit, bounds)),
        }
    }

    pub fn counts(&mut self) -> Option<()> {
        for index in 0..self.clause.tokens.len() {
            let Tag::Amount(amount) = self.clause.tag(index).clone() else { continue };
            let Bounds { min, above, max, below, exactly, about, .. } = &amount.bounds;
            let mut numbers = [min, above, max, below, exactly, about].into_iter().flatten().filter_map(Number::fixed);
            // The 4.1000 of "4.1000字以上" is numbering that ran into the amount.
            let is_whole = numbers.all(|number| number.fract() == 0.0) || min.is_some() && max.is_some();
            let Some((mut unit, used)) = self.counted(index).filter(|_| is_whole) else { continue };
            if matches!(unit, Unit::Characters | Unit::VisibleCharacters) {
                let is_verse =
                    amount.is_bare && amount.bounds.range(true).1 <= SMALL_LENGTH && unit == Unit::VisibleCharacters;
                let recount =
                    self.clause.pick(|tag| if let Tag::Recount(unit) = tag { Some(unit.clone()) } else { None });
                unit = recount.or(is_verse.then_some(Unit::Alphanumerics)).unwrap_or(unit);
            }
            let owner = self.owner(index, &used).filter(|steps| unit.is_length() || !matches!(steps[0], Step::Each(_)));
            let bounds = self.limits(&amount, &unit);
            used.into_iter().chain([index]).for_each(|at| drop(self.clause.take_at(at)));
            self.clause
                .take_all(|tag| matches!(tag, Tag::Size(_) | Tag::NumberOf | Tag::Only | Tag::Sum | Tag::Listing(_)));
            if unit == Unit::Rows {
                self.clause.take(&Tag::Unit(Unit::Lines));
            }
            self.claim_count(unit, bounds);
            if let Some(owner) = owner {
                let counted = self.checks.pop()?;
                self.checks.extend(owner.into_iter().map(|step| counted.clone().within(&[step])));
            }
        }
        None
    }

    /// The part whose length the amount at `index` gives: "a title of 9 words", 不超过50字的摘要章节.
    fn owner(&self, index: usize, used: &[usize]) -> Option<Vec<Step>> {
        let clause = &self.clause;
        let after = clause.skip(used.iter().max()? + 1, |tag| *tag == Tag::Of && self.wording.is_chinese);
        let before = index.checked_sub(2).filter(|at| *clause.tag(at + 1) == Tag::Of && !self.wording.is_chinese);
        [Some(after), before].into_iter().flatten().find_map(|at| match clause.tag(at) {
            Tag::Title => Some(vec![Step::Part(self.wording.literal(clause.tokens[at].text))]),
            Tag::Named(named) => Some(named.steps()),
            Tag::Unit(unit) if unit.is_container() && (clause.tokens[at].is_plural() || !unit.is_length()) => {
                Some(vec![Step::Each(unit.clone())])
            }
            _ => None,
        })
    }

    /// What the amount at `index` counts, and the tokens that say so.
    fn counted(&self, index: usize) -> Option<(Unit, Vec<usize>)> {
        let clause = &self.clause;
        let mut noun = clause.noun_after(index);
        let mut used: Vec<_> = (index + 1..=noun).collect();
        if matches!(clause.tag(noun), Tag::Quality | Tag::Separate) && matches!(clause.tag(noun + 1), Tag::Unit(_)) {
            used.retain(|&at| *clause.tag(at) != Tag::Quality);
            noun += 1;
            used.push(noun);
        }
        let is_span = |tag: &Tag| {
            matches!(
                tag,
                Tag::Unit(Unit::Sections | Unit::Words) | Tag::Piece | Tag::Cue | Tag::Output | Tag::Times | Tag::In
            ) || is_emphasis(tag)
        };
        if let Some(emphasis) = clause
            .find(is_emphasis)
            .filter(|&at| is_span(clause.tag(noun)) && (*clause.tag(noun) != Tag::Times || at < index))
        {
            let spans = (0..clause.tokens.len())
                .filter(|&at| is_span(clause.tag(at)) && (at >= index || is_emphasis(clause.tag(at))));
            return Some((clause.unit_at(emphasis, false)?, spans.collect()));
        }
        // "a 150-word limit"
        if let Tag::Cap(unit) = clause.tag(noun) {
            return Some((unit.clone(), used));
        }
        if let Tag::Form(case @ (Form::Lowercase | Form::Uppercase)) = clause.tag(noun) {
            let letters = if *case == Form::Lowercase { r"\p{Ll}" } else { r"\p{Lu}" };
            return Some((Unit::Pattern(Pattern::try_from(letters.to_owned()).ok()?), used));
        }
        // The thing counted may be the subject: "word count: 50", "links appear twice", 要点不少于三条.
        let is_unnamed = matches!(clause.tag(noun), Tag::Stop | Tag::Times | Tag::Tally | Tag::In)
            && (*clause.tag(noun) == Tag::Times
                || clause.tokens.iter().skip(noun + 1).all(|token| token.tag.is_glue()));
        if is_unnamed {
            let is_spelt_out = clause.has(&Tag::NumberOf)
                || clause.has(&Tag::Limit)
                || clause.has(&Tag::Colon)
                || noun > index + 1
                || noun < clause.tokens.len();
            let subject = (0..index).find_map(|at| match clause.tag(at) {
                Tag::Size(Unit::Lines) if self.in_table && self.wording.is_chinese => Some((Unit::Rows, at)),
                Tag::Size(unit) | Tag::Cap(unit) => {
                    Some((unit.clone(), if matches!(clause.tag(at), Tag::Cap(_)) { index } else { at }))
                }
                Tag::Unit(Unit::Tables | Unit::Columns) if *clause.tag(noun) == Tag::Tally => None,
                Tag::Unit(_) | Tag::Level(_) | Tag::Record if is_spelt_out => {
                    Some((clause.unit_at(at, self.in_table)?, at))
                }
                _ => None,
            });
            if let Some((unit, at)) = subject {
                // "No word appears more than twice" counts no words.
                if (unit.is_length() || unit.is_container()) && *clause.tag(noun) == Tag::Times {
                    return None;
                }
                return Some((unit, [used, vec![at]].concat()));
            }
            let is_array_length =
                clause.has(&Tag::Aspect) && clause.tokens.iter().any(|token| Group::Array.ends(token.text));
            // In "Action items: at least 3", the part is no value.
            let is_of_part = !self.has_guessed
                && self.places.any(|step| matches!(step, Step::Part(_)))
                && clause.tokens[..index].iter().any(|token| token.tag == Tag::Colon)
                && !self.in_table;
            if (noun > index + 1 || clause.has(&Tag::NumberOf) || is_array_length || is_of_part)
                && noun >= clause.tokens.len()
                && self.places.is_value()
            {
                return Some((Unit::Items, used));
            }
        }
        let listing = clause
            .tokens
            .iter()
            .find_map(|token| if let Tag::Listing(unit) = &token.tag { Some(unit.clone()) } else { None });
        let unit = match (clause.unit_at(noun, self.in_table), &self.division) {
            (Some(Unit::Paragraphs | Unit::Sections), Some(division)) => division.clone(),
            (None, Some(division))
                if *clause.tag(noun) == Tag::Piece
                    || *clause.tag(noun) == Tag::Unknown
                        && clause.tokens[noun].is_plural()
                        && self.has_verb(|tag| *tag != Tag::Compose && tag.is_verb()) =>
            {
                used.retain(|&at| *clause.tag(at) != Tag::Unknown);
                return Some((division.clone(), used));
            }
            (Some(Unit::Items), _) if listing.is_some() => listing?,
            (None, _) if listing.is_some() && *clause.tag(noun) == Tag::Piece => listing?,
            (unit, _) => unit?,
        };
        // "The 500-word article" and "the first three bullets" are there already.
        let is_in_topic = match clause.tag(index.wrapping_sub(1)) {
            Tag::Preposition | Tag::Bound(_) => true,
            Tag::The => clause.has(&Tag::Tell),
            _ => {
                index > 0
                    && clause.tokens[index - 1].is(Group::Ends)
                    && clause.tokens[..index].iter().any(|token| token.text.eq_ignore_ascii_case("the"))
            }
        };
        // A few characters are people, and the digits of one value are not so many numbers.
        let is_few = |(low, high)| [low, high].iter().any(|limit| (1.0..=LARGEST_CAST).contains(limit));
        let is_small = matches!(clause.tag(index), Tag::Amount(amount) if is_few(amount.bounds.range(true)));
        let is_cast = unit == Unit::Characters
            && is_small
            && clause.tokens[noun].is_plural()
            && self.places.is_empty()
            && self.head > 0;
        if is_cast || unit == Unit::Numbers && clause.tokens[noun].text.starts_with("digit") && self.places.is_value() {
            return None;
        }
        // "3 word games", though "a 300-word advert" and 300字广告 are lengths.
        let is_modifier = (clause.tag(noun + 1).is_nominal() && *clause.tag(noun + 1) != Tag::Output)
            && !clause.tokens[noun].is_plural()
            && !clause.tokens[noun + 1].text.ends_with("ing");
        let is_length = unit.is_length() && (!is_modifier || !clause.tokens[noun + 1].is_plural());
        (!is_in_topic && (is_length || !is_modifier)).then_some((unit, used))
    }
}
