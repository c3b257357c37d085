//! Detects pairs of checks that no output can pass together.

use specprobe_types::text::Language;

use super::fold::{Needle, fold};
use super::json_value::{Leniency, difference};
use super::values::tidy;
use super::{Bounds, Calls, Check, Form, Step, Test, Text, Unit};

/// A test that is required to hold, or to fail, within a scope.
pub(super) struct Claim<'c> {
    scope: Vec<&'c Step>,
    test: &'c Test,
    holds: bool,
}

/// Returns `true` only if it is certain that no output can pass both checks.
pub fn contradiction(first: &Check, second: &Check) -> bool {
    let [first, second] = [first, second].map(|check| claims(check, Vec::new(), true));
    let clash = |one: &Claim, other: &Claim| one.excludes(other) || other.excludes(one);
    first.iter().any(|one| second.iter().any(|other| clash(one, other)))
}

pub(super) fn claims<'c>(check: &'c Check, mut scope: Vec<&'c Step>, holds: bool) -> Vec<Claim<'c>> {
    // "Not true of all the pieces" says nothing definite about any single piece.
    if !holds && !check.scope.is_empty() {
        return Vec::new();
    }
    scope.extend(check.scope.iter().filter(|step| !matches!(step, Step::IfTools(_))));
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
    /// Returns the text that the claim requires to be present, if any.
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

    /// Returns the calls that the claim counts, and the bounds on their number.
    pub fn counted_calls(&self) -> Option<(&Calls, Bounds)> {
        match self.test {
            Test::Calls(calls) if self.holds => Some((calls, calls.allowed())),
            Test::Calls(calls) if calls.bounds.is_open() => Some((calls, Bounds::at_most(0.0))),
            _ => None,
        }
    }

    /// Returns whether this claim needs a call that `other` forbids, or more calls than `other` allows.
    fn needs_forbidden_call(&self, other: &Self) -> bool {
        let needed: Vec<_> = match self.test {
            Test::CallsInOrder(all) | Test::CallsExactly(all) if self.holds => {
                all.iter().map(|calls| (calls, all.iter().filter(|same| *same == calls).count() as f64)).collect()
            }
            _ => self.counted_calls().map(|(calls, bounds)| (calls, bounds.range(true).0)).into_iter().collect(),
        };
        // A variable may name any tool, or none.
        let name = |calls: &Calls| Some(calls.tool.as_ref()?.as_str().to_lowercase());
        let is_known = |calls: &Calls| name(calls).is_none_or(|name| !name.contains("{{"));
        let is_forbidden = |&(calls, least): &(&Calls, f64)| match (other.test, other.counted_calls()) {
            (Test::CallsOnly(all) | Test::CallsExactly(all), _) if other.holds && least > 0.0 => {
                let differs = |it: &Calls| is_known(it) && name(it).zip(name(calls)).is_some_and(|(a, b)| a != b);
                is_known(calls) && all.iter().all(differs)
            }
            (_, Some((limited, bounds))) => {
                let alike = Calls { bounds: limited.bounds.clone(), ..calls.clone() };
                let has_any = limited.tool.is_none() && is_known(calls) || name(limited) == name(calls);
                (alike == *limited || has_any && limited.takes_any_arguments()) && least > bounds.range(true).1
            }
            _ => false,
        };
        needed.iter().any(is_forbidden)
    }

    fn excludes(&self, other: &Self) -> bool {
        // The context, tool calls and earlier replies are not inside the output.
        let is_inside = self
            .scope
            .strip_prefix(other.scope.as_slice())
            .is_some_and(|rest| rest.iter().all(|step| step.recorded().is_none()));
        if self.scope == other.scope && self.needs_forbidden_call(other) {
            return true;
        }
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
                let position = |place: &Step| second.iter().position(|other| other.bare() == place.bare());
                !first.iter().filter_map(position).is_sorted()
            }
            (Test::Usage(first), Test::Usage(second), _) => {
                first.of == second.of && are_disjoint(&first.bounds, &second.bounds, first.of.is_whole())
            }
            (Test::Near(first), Test::Near(second), _) => {
                let [first, second] = [first, second].map(|near| near.reach(Language::English).ok());
                first
                    .zip(second)
                    .is_some_and(|(first, second)| tidy((first.0 - second.0).abs()) > tidy(first.1 + second.1))
            }
            (Test::EqualsJson(first), Test::EqualsJson(second), _) => {
                let [first, second] = [first, second].map(|json| json.filled(Language::English).ok());
                first.zip(second).is_some_and(|(first, second)| difference(first, second, Leniency::Layout).is_some())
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
