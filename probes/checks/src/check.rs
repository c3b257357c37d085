//! A check: a scope, and a test of what it selects.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Allowance, Bounds, Calls, Form, Json, Near, Order, OutputLanguage, Pattern, Period, Recorded, Schema, Step, Text,
    Unit, written,
};

/// Exactly one test, and optionally `in`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Check {
    /// Narrows the whole output, a step at a time. All that is selected must pass; a missing place fails.
    #[serde(rename = "in", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "written::steps_schema")]
    pub scope: Vec<Step>,
    #[serde(flatten)]
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Test {
    All(#[serde(deserialize_with = "written::filled")] Vec<Check>),
    Any(#[serde(deserialize_with = "written::filled")] Vec<Check>),
    Not(Box<Check>),
    AtLeast {
        count: usize,
        #[serde(deserialize_with = "written::filled")]
        of: Vec<Check>,
    },
    Count(Box<Count>),
    /// As whole words, whatever the case and width.
    Contains(Text),
    /// The same, or with an English ending such as that of a plural.
    Mentions(Text),
    /// The whole text or value is this, letter case included.
    Equals(Text),
    /// The whole text or value is this JSON, whatever its spacing and the order of its keys.
    EqualsJson(Json),
    /// The whole text or value is this label. A text that may give it among other words is left to a judge.
    Label(Text),
    /// The one number in the text or value is within a tolerance of another.
    Near(Box<Near>),
    StartsWith(Text),
    EndsWith(Text),
    /// A regular expression, found anywhere in the text as it stands.
    Matches(Pattern),
    /// The whole text or value is one of these.
    OneOf(#[serde(deserialize_with = "written::filled")] Vec<Text>),
    /// Each of these places exists.
    Has(#[serde(deserialize_with = "written::filled")] Vec<Step>),
    /// There is no section, column or field but these.
    HasOnly(#[serde(deserialize_with = "written::filled")] Vec<Step>),
    /// Each of these places exists, and comes after the one before.
    InOrder(#[serde(deserialize_with = "written::filled")] Vec<Step>),
    /// The same, with nothing between them.
    Consecutive(#[serde(deserialize_with = "written::filled")] Vec<Step>),
    /// The number in a cell or field.
    Value(Box<Bounds>),
    /// The sum of all the numbers selected.
    Sum(Box<Bounds>),
    /// The order of all the values selected.
    Sorted(Order),
    Is(Form),
    /// A real date in a layout such as `YYYY-MM-DD`. In running text, every date has that layout.
    DateFormat(Text),
    /// There is a date in each value, and every date is in this period.
    Dated(Period),
    /// No punctuation marks but these.
    OnlyPunctuation(String),
    Language(OutputLanguage),
    /// A JSON Schema, without remote references.
    Schema(Schema),
    /// A tool is called, or is called so often.
    Calls(Box<Calls>),
    /// There is no call but these. They need not all be made.
    CallsOnly(#[serde(deserialize_with = "written::single_calls")] Vec<Calls>),
    /// These calls are made in this order, with or without others between them.
    CallsInOrder(#[serde(deserialize_with = "written::single_calls")] Vec<Calls>),
    /// These calls are made, each as often as it is listed, in any order, and no other.
    CallsExactly(#[serde(deserialize_with = "written::single_calls")] Vec<Calls>),
    /// The time, tokens or money that the sample took.
    Usage(Box<Allowance>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Count {
    pub of: Unit,
    /// Counts only those that pass this.
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<Check>,
    #[serde(flatten)]
    pub bounds: Bounds,
}

impl From<Test> for Check {
    fn from(test: Test) -> Self {
        Self { scope: Vec::new(), test }
    }
}

impl Check {
    pub fn count(of: Unit, bounds: Bounds) -> Self {
        Test::Count(Box::new(Count { of, filter: None, bounds })).into()
    }

    /// Returns this check nested inside `scope`.
    pub fn within(mut self, scope: &[Step]) -> Self {
        self.scope.splice(..0, scope.iter().cloned());
        self
    }

    /// Returns whether `is_wanted` accepts this check or any check nested in it.
    pub fn has_part(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        let has = |part: &Self| part.has_part(is_wanted);
        is_wanted(self)
            || match &self.test {
                Test::All(parts) | Test::Any(parts) | Test::AtLeast { of: parts, .. } => parts.iter().any(has),
                Test::Not(part) => has(part),
                Test::Count(count) => count.filter.iter().any(has),
                Test::Calls(calls) => calls.filter.iter().any(has),
                Test::CallsOnly(all) | Test::CallsInOrder(all) | Test::CallsExactly(all) => {
                    all.iter().flat_map(|calls| &calls.filter).any(has)
                }
                _ => false,
            }
    }

    /// Returns the steps of the check's scope, followed by the places that its test names.
    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        let named = match &self.test {
            Test::Has(places) | Test::InOrder(places) | Test::Consecutive(places) => places.as_slice(),
            _ => &[],
        };
        self.scope.iter().chain(named)
    }

    /// Returns whether the check might be referred to a judge. That happens when a place is not found, or when an
    /// order, a number or a tool name is ambiguous.
    pub fn may_need_judge(&self) -> bool {
        self.has_part(&|check| {
            matches!(check.test, Test::Sorted(_) | Test::Dated(_) | Test::Near(_) | Test::Label(_))
                || check.steps().any(|step| matches!(step, Step::IfPresent(_) | Step::IfTools(_)))
        })
    }

    /// Returns the check's category, for grouping in reports.
    pub(super) fn family(&self) -> &'static str {
        match &self.test {
            Test::Calls(_) | Test::CallsOnly(_) | Test::CallsInOrder(_) | Test::CallsExactly(_) => "tools",
            _ if self.reads(Recorded::Calls) => "tools",
            _ if self.reads(Recorded::Context) => "context",
            Test::Usage(_) => "usage",
            Test::EqualsJson(_) | Test::Near(_) | Test::Label(_) => "values",
            Test::All(parts) | Test::Any(parts) | Test::AtLeast { of: parts, .. } => {
                parts.first().map_or("structure", Self::family)
            }
            Test::Not(check) => check.family(),
            Test::Count(count) => count.of.family(),
            Test::Contains(_) | Test::Mentions(_) | Test::StartsWith(_) | Test::EndsWith(_) | Test::Matches(_) => {
                "wording"
            }
            Test::Has(_) | Test::HasOnly(_) | Test::InOrder(_) | Test::Consecutive(_) => "structure",
            Test::OneOf(_) | Test::Equals(_) | Test::Value(_) | Test::Sum(_) | Test::Sorted(_) | Test::Dated(_) => {
                "values"
            }
            Test::Is(Form::Filled | Form::Unique | Form::Totalled) => "values",
            Test::Is(_) | Test::DateFormat(_) | Test::OnlyPunctuation(_) | Test::Schema(_) => "format",
            Test::Language(_) => "language",
        }
    }
}
