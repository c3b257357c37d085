//! Pairs of checks that no output can pass.

use super::fold::{Needle, fold};
use super::{Bounds, Check, Form, Step, Test, Text, Unit};

/// A test that must hold, or must not, in a scope.
struct Claim<'c> {
    scope: Vec<&'c Step>,
    test: &'c Test,
    holds: bool,
}

/// True only where it is certain that no output passes both.
pub fn contradiction(first: &Check, second: &Check) -> bool {
    let [first, second] = [first, second].map(|check| claims(check, Vec::new(), true));
    let clash = |one: &Claim, other: &Claim| one.excludes(other) || other.excludes(one);
    first.iter().any(|one| second.iter().any(|other| clash(one, other)))
}

fn claims<'c>(check: &'c Check, mut scope: Vec<&'c Step>, holds: bool) -> Vec<Claim<'c>> {
    // "Not true of all" says nothing certain about any one of them.
    if !holds && !check.scope.is_empty() {
        return Vec::new();
    }
    scope.extend(&check.scope);
    match (&check.test, holds) {
        (Test::Not(inner), _) => claims(inner, scope, !holds),
        (Test::All(parts), true) | (Test::Any(parts), false) => {
            parts.iter().flat_map(|part| claims(part, scope.clone(), holds)).collect()
        }
        (test, _) => vec![Claim { scope, test, holds }],
    }
}

fn are_disjoint(first: &Bounds, second: &Bounds, whole: bool) -> bool {
    first.range(whole).0 > second.range(whole).1
}

fn holds_text(longer: &Text, shorter: &Text) -> bool {
    Needle::new(shorter.as_str()).find_in(&fold(longer.as_str()), true).next().is_some()
}

impl Claim<'_> {
    /// A text that has to be there.
    fn required(&self) -> Option<&Text> {
        match self.test {
            Test::Contains(text) | Test::Equals(text) | Test::StartsWith(text) | Test::EndsWith(text) if self.holds => {
                Some(text)
            }
            Test::Count(count) if self.holds && count.bounds.range(true).0 > 0.0 => match &count.of {
                Unit::Text(text) => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    fn excludes(&self, other: &Self) -> bool {
        let is_inside = self.scope.starts_with(&other.scope);
        if let (Some(required), Test::Contains(forbidden) | Test::Mentions(forbidden), false) =
            (self.required(), other.test, other.holds)
        {
            return is_inside && holds_text(required, forbidden);
        }
        if let (Test::Count(inner), Test::Count(outer), true) = (self.test, other.test, self.holds && other.holds) {
            let adds_up = self.scope == other.scope || is_inside && inner.of.is_length();
            return adds_up
                && inner.of == outer.of
                && outer.filter.is_none()
                && are_disjoint(&inner.bounds, &outer.bounds, true);
        }
        if self.scope != other.scope || !self.holds {
            return false;
        }
        let differ = |first: &Text, second: &Text, overlap: fn(&str, &str) -> bool| {
            let [first, second] =
                [first, second].map(|text| fold(text.as_str()).replace(|c: char| !c.is_alphanumeric() && c != '{', ""));
            !(first.contains('{') || second.contains('{') || overlap(&first, &second) || overlap(&second, &first))
        };
        match (self.test, other.test, other.holds) {
            (Test::Has(required), Test::Has(forbidden), false) => {
                forbidden.iter().all(|place| required.contains(place))
            }
            (first, second, false) => first == second,
            (Test::Value(first), Test::Value(second), _) | (Test::Sum(first), Test::Sum(second), _) => {
                first.in_full == second.in_full && are_disjoint(first, second, false)
            }
            (Test::StartsWith(first), Test::StartsWith(second), _) => {
                differ(first, second, |long, short| long.starts_with(short))
            }
            (Test::EndsWith(first), Test::EndsWith(second), _) => {
                differ(first, second, |long, short| long.ends_with(short))
            }
            (Test::OneOf(first), Test::OneOf(second), _) => {
                first.iter().all(|one| second.iter().all(|other| differ(one, other, |a, b| a == b)))
            }
            (Test::InOrder(first), Test::InOrder(second), _) => {
                let positions: Vec<_> =
                    first.iter().filter_map(|place| second.iter().position(|other| other == place)).collect();
                !positions.is_sorted()
            }
            (Test::Language(first), Test::Language(second), _) => first != second,
            (Test::Is(first), Test::Is(second), _) => matches!(
                (first, second),
                (Form::Lowercase, Form::Uppercase)
                    | (Form::Array, Form::Object)
                    | (Form::Number | Form::Integer, Form::Boolean)
            ),
            _ => false,
        }
    }
}
