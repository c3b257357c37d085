//! Filling a case's variables into a check.

use specprobe_types::Vars;

use super::{Check, Count, Step, Test, Text};

impl Check {
    /// Fills in a case's variables as literals. One that is absent or empty stays, and leaves the check unscored.
    ///
    /// A list stands for its items: the output contains all of them, or under `not` none, and starts with any.
    pub fn bind(&self, vars: &Vars) -> Self {
        let steps = |steps: &[Step]| steps.iter().map(|step| step.bind(vars)).collect();
        let places = |places: &[Step]| places.iter().flat_map(|place| place.bind_each(vars)).collect();
        let checks = |checks: &[Self]| checks.iter().flat_map(|check| check.bind_each(vars)).collect();
        let test = match &self.test {
            Test::All(parts) => Test::All(checks(parts)),
            Test::Any(parts) => Test::Any(checks(parts)),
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
            Test::Equals(text) => Test::Equals(text.bind(vars)),
            Test::StartsWith(text) => for_items(text, vars, Test::StartsWith, Test::Any),
            Test::EndsWith(text) => for_items(text, vars, Test::EndsWith, Test::Any),
            Test::DateFormat(text) => Test::DateFormat(text.bind(vars)),
            Test::Matches(pattern) => Test::Matches(pattern.bind(vars)),
            Test::OneOf(texts) => Test::OneOf(texts.iter().flat_map(|text| text.bind_each(vars)).collect()),
            Test::Has(named) => Test::Has(places(named)),
            Test::HasOnly(named) => Test::HasOnly(places(named)),
            Test::Consecutive(named) => Test::Consecutive(places(named)),
            Test::InOrder(named) => Test::InOrder(places(named)),
            Test::Value(bounds) => Test::Value(Box::new(bounds.bind(vars))),
            Test::Sum(bounds) => Test::Sum(Box::new(bounds.bind(vars))),
            Test::Sorted(_)
            | Test::Dated(_)
            | Test::Is(_)
            | Test::OnlyPunctuation(_)
            | Test::Language(_)
            | Test::Schema(_) => self.test.clone(),
        };
        Self { scope: steps(&self.scope), test }
    }

    /// Gives a check for each item where this one looks for a list, so that the test around it can combine them.
    fn bind_each(&self, vars: &Vars) -> Vec<Self> {
        let bound = self.bind(vars);
        match (&self.test, &bound.test) {
            (Test::Contains(_) | Test::Mentions(_), Test::All(items)) => {
                items.iter().map(|item| item.clone().within(&bound.scope)).collect()
            }
            _ => vec![bound],
        }
    }
}

fn for_items(text: &Text, vars: &Vars, test: fn(Text) -> Test, join: fn(Vec<Check>) -> Test) -> Test {
    joined(text.bind_each(vars).into_iter().map(|item| test(item).into()).collect(), join).test
}

fn joined(checks: Vec<Check>, join: fn(Vec<Check>) -> Test) -> Check {
    <[_; 1]>::try_from(checks).map_or_else(|several| join(several).into(), |[only]| only)
}
