//! Days, months and years in a criterion, and claims that dates fall in them.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use specprobe_checks::{Period, Test, Unit, leading_day};

use super::claims::Claims;
use super::groups::Group;
use super::token::{Relation, Tag, Token, Wording, tag_at};

/// In bytes, as in "30 September 2026".
const LONGEST_DATE: usize = 20;

static QUARTER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^(?:Q([1-4]) (?:of )?([0-9]{4})|([0-9]{4}) ?年?第?([1-4一二三四])季度)").expect("a constant pattern")
});

/// The day, month, quarter or year that `text` starts with, and its length.
fn leading_period(text: &str) -> Option<(Date, Date, usize)> {
    let mut near = text.as_bytes().windows(4).take(LONGEST_DATE);
    near.find(|year| year.iter().all(u8::is_ascii_digit))?;
    if let Some((day, rest)) = leading_day(text) {
        return Some((day, day, text.len() - rest.len()));
    }
    if let Some(found) = QUARTER.captures(text) {
        let [quarter, year] = [[1, 4], [2, 3]].map(|groups| groups.iter().find_map(|&group| found.get(group)));
        let number = "1234一二三四"
            .chars()
            .position(|digit| quarter.is_some_and(|quarter| quarter.as_str().starts_with(digit)))?
            % 4;
        let month = |offset| Date::new(year?.as_str().parse().ok()?, 3 * number as i8 + offset, 1).ok();
        return Some((month(1)?, month(3)?.last_of_month(), found[0].len()));
    }
    let prefix = |layout| jiff::fmt::strtime::BrokenDownTime::parse_prefix(layout, text).ok();
    let (found, length) = ["%Y 年 %m 月", "%B %Y", "%b %Y", "%Y 年", "%Y"].into_iter().find_map(prefix)?;
    let year = found.year().filter(|year| (1900..2100).contains(year))?;
    let first = Date::new(year, found.month().unwrap_or(1), 1).ok()?;
    Some((first, if found.month().is_some() { first.last_of_month() } else { first.last_of_year() }, length))
}

/// Joins "2026-03-01", "March 2026" and 2026年, and ranges of them.
pub(super) fn join<'s>(tokens: &mut Vec<Token<'s>>, wording: Wording<'s>) {
    let is_dated = |token: &Token| token.tag == Tag::Unit(Unit::Dates) || token.is(Group::Dated);
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let text = &wording.text[token.range.start..];
        // 2026年1月1日至3月31日 gives its year once.
        let in_same_year = || {
            let [.., Token { tag: Tag::Days(Period { from: Some(from), .. }), .. }, Token { tag: Tag::To, .. }] =
                tokens[..index]
            else {
                return None;
            };
            let year = format!("{}年", from.year());
            let (first, last, length) = leading_period(&[&year, text].concat())?;
            Some((first, last, length.checked_sub(year.len())?))
        };
        let is_numbered = [index, index + 1].into_iter().any(|at| matches!(tag_at(tokens, at), Tag::Number(_)))
            || token.tag == Tag::Code;
        let found = is_numbered.then(|| leading_period(text).or_else(in_same_year)).flatten();
        let period = found.and_then(|(first, last, length)| {
            let end =
                index + tokens[index..].iter().position(|later| later.range.end == token.range.start + length)? + 1;
            // A year alone is only a number, unless dates are spoken of.
            let is_period =
                first == last || tokens[..index].iter().any(is_dated) && !matches!(tag_at(tokens, end), Tag::Unit(_));
            is_period.then_some((end, Period { from: Some(first), to: Some(last) }))
        });
        if let Some((end, period)) = period {
            wording.merge(tokens, index..end, Tag::Days(period));
            if let [.., Token { tag: Tag::Days(earlier), .. }, Token { tag: Tag::To, .. }] = tokens[..index] {
                index -= 2;
                wording.merge(tokens, index..index + 3, Tag::Days(Period { from: earlier.from, to: period.to }));
            }
        }
        index += 1;
    }
}

impl Claims<'_, '_> {
    /// "falls in 2026", "is no later than 2026-03-31", 不早于2026年1月1日.
    pub fn period(&mut self) -> Option<()> {
        let index = self.clause.find(|tag| matches!(tag, Tag::Days(_)))?;
        let Tag::Days(Period { from: Some(first), to: Some(last) }) = *self.clause.tag(index) else { return None };
        let side = self.clause.find(|tag| matches!(tag, Tag::Bound(_) | Tag::AfterBound(_) | Tag::Before | Tag::After));
        let dates = self.clause.find(|tag| *tag == Tag::Unit(Unit::Dates)).filter(|at| *at < index);
        let is_of_all = |at: usize| {
            self.says_each
                || self.is_negated
                || self.clause.tokens[at].is_plural()
                || self.wording.is_chinese && (side.is_some() || first < last)
        };
        if !self.places.is_value() && !dates.is_some_and(is_of_all)
            || self.has_verb(|tag| matches!(tag, Tag::Contain | Tag::Have))
        {
            return None;
        }
        let relation = match side.map(|at| (self.clause.tag(at), at)) {
            // 3月31日前 takes in that day.
            Some((Tag::Before, at)) if at > index && first == last => Relation::AtMost,
            Some((Tag::Before, _)) => Relation::Less,
            Some((Tag::After, _)) => Relation::More,
            Some((Tag::Bound(relation) | Tag::AfterBound(relation), _)) => *relation,
            _ => Relation::Between,
        };
        let (from, to) = match (relation, self.is_negated) {
            (Relation::AtLeast, false) | (Relation::Less, true) => (Some(first), None),
            (Relation::AtMost, false) | (Relation::More, true) => (None, Some(last)),
            (Relation::More, false) | (Relation::AtMost, true) => (Some(last.tomorrow().ok()?), None),
            (Relation::Less, false) | (Relation::AtLeast, true) => (None, Some(first.yesterday().ok()?)),
            (Relation::Between | Relation::Exactly, false) => (Some(first), Some(last)),
            _ => return None,
        };
        self.checks.push(Test::Dated(Period { from, to }).into());
        [Some(index), side, dates].into_iter().flatten().for_each(|at| drop(self.clause.take_at(at)));
        self.clause.take(&Tag::Each);
        None
    }
}
