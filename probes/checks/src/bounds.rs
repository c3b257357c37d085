//! Limits on a count, a value or a sum.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use specprobe_types::text::{Language, is_han};
use specprobe_types::{Template, Vars};

use super::finding::{Finding, Found};
use super::{Text, values};

/// The relative tolerance of "about".
const TOLERANCE: f64 = 0.1;

/// A number, or a variable that holds one.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a number or a {{variable}}")]
pub enum Number {
    Fixed(f64),
    Variable(#[serde(deserialize_with = "variable")] Text),
}

fn variable<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
    let text = Text::deserialize(deserializer)?;
    if Template(text.as_str()).placeholders().next().is_some() {
        Ok(text)
    } else {
        Err(serde::de::Error::custom("not a variable"))
    }
}

/// Every bound that is given must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bounds {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub above: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exactly: Option<Number>,
    /// Within 10%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<Number>,
    /// For a value or sum: a 12 under the header `Cost ($M)` counts as twelve million.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_full: bool,
}

impl Number {
    pub fn fixed(&self) -> Option<f64> {
        match self {
            Self::Fixed(number) => Some(*number),
            Self::Variable(_) => None,
        }
    }

    pub(super) fn value(&self, language: Language) -> Found<f64> {
        match self {
            Self::Fixed(number) => Ok(*number),
            Self::Variable(name) => {
                let name = name.as_str();
                Err(Finding::unknown(say!(
                    language,
                    "this case has no number for {name}",
                    "此用例没有给出 {name} 的数值"
                )))
            }
        }
    }

    pub(super) fn bind(&self, vars: &Vars) -> Self {
        let Self::Variable(text) = self else { return self.clone() };
        values::number(text.bind(vars).as_str()).map_or_else(|| self.clone(), Self::Fixed)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Fixed(number) if *number == (*number as i64) as f64 => serializer.serialize_i64(*number as i64),
            Self::Fixed(number) => serializer.serialize_f64(*number),
            Self::Variable(text) => text.serialize(serializer),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Fixed(number) => number.fmt(f),
            Self::Variable(text) => f.write_str(text.as_str()),
        }
    }
}

impl Bounds {
    pub fn at_least(min: f64) -> Self {
        Self { min: Some(Number::Fixed(min)), ..Self::default() }
    }

    pub fn at_most(max: f64) -> Self {
        Self { max: Some(Number::Fixed(max)), ..Self::default() }
    }

    pub fn exactly(number: f64) -> Self {
        Self { exactly: Some(Number::Fixed(number)), ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn bind(&self, vars: &Vars) -> Self {
        let [min, above, max, below, exactly, about] =
            self.numbers().map(|number| number.as_ref().map(|number| number.bind(vars)));
        Self { min, above, max, below, exactly, about, in_full: self.in_full }
    }

    fn numbers(&self) -> [&Option<Number>; 6] {
        [&self.min, &self.above, &self.max, &self.below, &self.exactly, &self.about]
    }

    /// Returns the lowest and highest allowed values, ignoring unbound variables. Set `whole` for a count.
    pub fn range(&self, whole: bool) -> (f64, f64) {
        let [min, above, max, below, exactly, about] = self.numbers().map(|number| number.as_ref()?.fixed());
        let slack = |target: f64| (target.abs() * TOLERANCE).max(if whole { 1.0 } else { 0.0 });
        let lows = [min, above.map(f64::next_up), exactly, about.map(|target| target - slack(target))];
        let highs = [max, below.map(f64::next_down), exactly, about.map(|target| target + slack(target))];
        let low = lows.into_iter().flatten().fold(f64::NEG_INFINITY, f64::max);
        let high = highs.into_iter().flatten().fold(f64::INFINITY, f64::min);
        if whole { (low.ceil().max(0.0), high.floor()) } else { (low, high) }
    }

    pub(super) fn allow(&self, value: f64, whole: bool, language: Language) -> Found<bool> {
        self.numbers().into_iter().flatten().try_for_each(|number| number.value(language).map(drop))?;
        let (low, high) = self.range(whole);
        Ok(low <= value && value <= high)
    }

    /// Describes the bounds as a phrase that goes before a unit, such as "at most 300".
    pub(super) fn describe(&self, whole: bool, language: Language) -> String {
        if let (Some(min), Some(max), [_, None, _, None, None, None]) = (&self.min, &self.max, self.numbers()) {
            return format!("{min}–{max}");
        }
        let words = language.pick(
            ["at least", "more than", "at most", if whole { "fewer than" } else { "less than" }, "exactly", "about"],
            match whole {
                true => ["至少", "多于", "不超过", "少于", "恰好", "约"],
                false => ["不小于", "大于", "不大于", "小于", "等于", "约为"],
            },
        );
        let given =
            words.iter().zip(self.numbers()).filter_map(|(word, number)| Some(format!("{word} {}", number.as_ref()?)));
        let text = given.collect::<Vec<_>>().join(language.pick(" and ", " 且"));
        match (&self.about, self.range(whole)) {
            (Some(Number::Fixed(_)), (low, high)) => format!("{text} ({}–{})", values::tidy(low), values::tidy(high)),
            _ => text,
        }
    }

    /// Describes the bounds as a Chinese predicate. A phrase such as 至少 is already one, but a bare range needs
    /// `verb`.
    pub(super) fn in_chinese(&self, verb: &str, whole: bool) -> String {
        let bounds = self.describe(whole, Language::Chinese);
        if bounds.starts_with(is_han) { bounds } else { format!("{verb} {bounds}") }
    }

    /// Describes the bounds as a phrase that goes after a measurement, such as "limit 300".
    pub(super) fn demand(&self, whole: bool, language: Language) -> String {
        match self.numbers() {
            [None, None, Some(max), None, None, None] => say!(language, "limit {max}", "上限 {max}"),
            _ => {
                let bounds = self.describe(whole, language);
                language.pick(format!("needs {bounds}"), format!("要求{}", self.in_chinese("为", whole)))
            }
        }
    }
}
