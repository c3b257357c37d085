//! Substitutes a case's variables into a check.

use serde_json::Value;
use specprobe_types::Vars;

use super::expected_calls::bind_all;
use super::json_value::spelt;
use super::{Allowance, Check, Count, Json, Step, Test, Text};

impl Check {
    /// Substitutes a case's variables as literal text. A missing or empty variable stays as a placeholder, which leaves
    /// the check unscored.
    ///
    /// A list is expanded into its items: `contains` requires all of them (or none under `not`), and `starts_with`
    /// accepts any of them.
    pub fn bind(&self, vars: &Vars) -> Self {
        let steps = |steps: &[Step]| steps.iter().map(|step| step.bind(vars)).collect();
        let places = |places: &[Step]| places.iter().flat_map(|place| place.bind_each(vars)).collect();
        let checks = |checks: &[Self]| checks.iter().flat_map(|check| check.bind_each(vars)).collect();
        let test = match &self.test {
            Test::All(parts) => Test::All(checks(parts)),
            Test::Any(parts) => Test::Any(checks(parts)),
            // An empty list of calls forbids nothing, so it is left unbound.
            Test::Not(check) if check.lists_no_call(vars) => self.test.clone(),
            Test::Not(check) => {
                let negated = |check| Test::Not(Box::new(check)).into();
                joined(check.bind_each(vars).into_iter().map(negated).collect(), Test::All).test
            }
            Test::AtLeast { count, of } => Test::AtLeast { count: *count, of: checks(of) },
            Test::Count(count) => Test::Count(Box::new(Count {
                of: count.of.bind(vars),
                filter: count.filter.as_ref().map(|filter| filter.bind(vars)),
                bounds: count.bounds.bind(vars),
            })),
            Test::Contains(text) => for_items(text, vars, Test::Contains, Test::All),
            Test::Mentions(text) => for_items(text, vars, Test::Mentions, Test::All),
            Test::Equals(text) => match text.variable(vars).filter(|value| value.is_nested()) {
                Some(value) if !value.is_list() || is_answer_key(text) => as_json(text, vars),
                _ => Test::Equals(text.bind(vars)),
            },
            Test::EqualsJson(json) => Test::EqualsJson(json.bind(vars)),
            Test::Label(text) => match one_of(std::slice::from_ref(text), vars) {
                Test::OneOf(labels) if labels.len() == 1 => Test::Label(labels[0].clone()),
                other => other,
            },
            Test::Near(near) => Test::Near(Box::new(near.bind(vars))),
            Test::StartsWith(text) => for_items(text, vars, Test::StartsWith, Test::Any),
            Test::EndsWith(text) => for_items(text, vars, Test::EndsWith, Test::Any),
            Test::DateFormat(text) => Test::DateFormat(text.bind(vars)),
            Test::Matches(pattern) => Test::Matches(pattern.bind(vars)),
            Test::OneOf(texts) => one_of(texts, vars),
            Test::Has(named) => Test::Has(places(named)),
            Test::HasOnly(named) => Test::HasOnly(places(named)),
            Test::Consecutive(named) => Test::Consecutive(places(named)),
            Test::InOrder(named) => Test::InOrder(places(named)),
            Test::Value(bounds) => Test::Value(Box::new(bounds.bind(vars))),
            Test::Sum(bounds) => Test::Sum(Box::new(bounds.bind(vars))),
            Test::Calls(calls) => bind_all(std::slice::from_ref(calls), vars, |each| {
                joined(each.into_iter().map(|calls| Test::Calls(Box::new(calls)).into()).collect(), Test::All).test
            }),
            Test::CallsOnly(calls) => bind_all(calls, vars, Test::CallsOnly),
            Test::CallsInOrder(calls) => bind_all(calls, vars, Test::CallsInOrder),
            Test::CallsExactly(calls) => bind_all(calls, vars, Test::CallsExactly),
            Test::Usage(limit) => Test::Usage(Box::new(Allowance { of: limit.of, bounds: limit.bounds.bind(vars) })),
            Test::Sorted(_)
            | Test::Dated(_)
            | Test::Is(_)
            | Test::OnlyPunctuation(_)
            | Test::Language(_)
            | Test::Schema(_) => self.test.clone(),
        };
        Self { scope: steps(&self.scope), test }
    }

    /// Binds the check, expanding a list variable into one check per item so that the enclosing test can combine them.
    fn bind_each(&self, vars: &Vars) -> Vec<Self> {
        let bound = self.bind(vars);
        match (&self.test, &bound.test) {
            (Test::Contains(_) | Test::Mentions(_) | Test::Calls(_), Test::All(items)) => {
                items.iter().map(|item| item.clone().within(&bound.scope)).collect()
            }
            _ => vec![bound],
        }
    }

    fn lists_no_call(&self, vars: &Vars) -> bool {
        matches!(&self.test, Test::Calls(calls) if calls.bind_each(vars).is_empty())
    }
}

/// Binds a `one_of` test. A JSON value is compared as JSON, since an output rarely has the same spacing. A list is
/// expanded into its items; if it is "the reference", the whole list is also accepted as the answer.
fn one_of(texts: &[Text], vars: &Vars) -> Test {
    let listed = || Test::OneOf(texts.iter().flat_map(|text| text.bind_each(vars)).collect());
    let [only] = texts else { return listed() };
    match only.variable(vars) {
        Some(value) if value.is_list() && is_answer_key(only) => {
            match value.items().is_some_and(|all| all.is_empty()) {
                true => as_json(only, vars),
                false => Test::Any(vec![listed().into(), as_json(only, vars).into()]),
            }
        }
        Some(value) if value.is_list() => listed(),
        Some(value) if value.trim_start().starts_with(['{', '[']) && spelt(&value).is_some() => as_json(only, vars),
        _ => listed(),
    }
}

fn is_answer_key(text: &Text) -> bool {
    text.as_str().starts_with("{{@")
}

fn as_json(placeholder: &Text, vars: &Vars) -> Test {
    Test::EqualsJson(Json::from(Value::from(placeholder.as_str())).bind(vars))
}

fn for_items(text: &Text, vars: &Vars, test: fn(Text) -> Test, join: fn(Vec<Check>) -> Test) -> Test {
    joined(text.bind_each(vars).into_iter().map(|item| test(item).into()).collect(), join).test
}

fn joined(checks: Vec<Check>, join: fn(Vec<Check>) -> Test) -> Check {
    <[_; 1]>::try_from(checks).map_or_else(|several| join(several).into(), |[only]| only)
}
