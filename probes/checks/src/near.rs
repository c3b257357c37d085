//! Tests whether the output gives a number within a tolerance of a target.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::Vars;
use specprobe_types::text::Language;

use super::document::Piece;
use super::finding::{Finding, Found, excerpt};
use super::fold::fold;
use super::numeral::numerals;
use super::unit::pattern;
use super::{Number, values};

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '￥'];
/// The significant digits of a difference shown in evidence.
const SHOWN_DIGITS: usize = 6;

/// With both tolerances, either is enough. With neither, the number must be the very same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Near {
    pub to: Number,
    /// The greatest difference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<Number>,
    /// The greatest difference, as a percentage of `to`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub percent: Option<Number>,
    /// A difference of just that much is too great.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strictly: bool,
    /// What stands beside the number in the variable that `to` came from, such as `$` or `kg`.
    #[serde(skip)]
    pub unit: String,
}

impl Near {
    pub(super) fn bind(&self, vars: &Vars) -> Self {
        let bind = |number: &Option<Number>| number.as_ref().map(|number| number.bind(vars));
        let unit = match &self.to {
            Number::Variable(text) => unit_of(text.bind(vars).as_str()),
            Number::Fixed(_) => self.unit.clone(),
        };
        Self { to: self.to.bind(vars), within: bind(&self.within), percent: bind(&self.percent), unit, ..*self }
    }

    /// Returns the target and the absolute tolerance.
    pub(super) fn reach(&self, language: Language) -> Found<(f64, f64)> {
        let value = |number: &Option<Number>| number.as_ref().map_or(Ok(0.0), |number| number.value(language));
        let target = self.to.value(language)?;
        Ok((target, value(&self.within)?.abs().max((target * value(&self.percent)? / 100.0).abs())))
    }

    pub(super) fn test(&self, piece: Piece, language: Language) -> Found {
        let (target, tolerance) = self.reach(language)?;
        let is_near = |value: f64| {
            // Allow for floating-point error, which puts 3.15 slightly more than 0.01 from 3.14.
            let error = 4.0 * f64::EPSILON * value.abs().max(target.abs());
            let margin = tolerance - (value - target).abs();
            value == target || tolerance > 0.0 && if self.strictly { margin > error } else { margin >= -error }
        };
        let (Stated { numbers, other_readings, has_unread }, shown) =
            (Stated::in_text(&piece.readable()), excerpt(&piece.readable()));
        let may_be_near = has_unread || numbers.iter().chain(&other_readings).any(|&number| is_near(number));
        // "It is not 42" contains the number but does not give it as the answer.
        let denial = pattern!(r"(?i)(?-u:\b)(?:not|cannot|unable)(?-u:\b)|n['’]t(?-u:\b)|不是|不等于|并非|无法");
        // Likewise "€5" is not $5. A bare number is assumed to be in the reference's unit.
        let unit = unit_of(&piece.readable());
        let is_plain = !denial.is_match(&piece.readable()) && (unit.is_empty() || unit.contains(&self.unit));
        let finding = match numbers[..] {
            [value] if !has_unread && (is_near(value) && is_plain || !may_be_near) => {
                let gap = values::rounded((value - target).abs(), SHOWN_DIGITS);
                let evidence =
                    say!(language, "is {value}, which is {gap} from {target}", "值为 {value}，与 {target} 相差 {gap}");
                Finding::new(is_near(value), evidence)
            }
            _ if may_be_near => {
                let doubt = say!(language, "{shown} is not one plain number", "{shown}不是单个明确的数字");
                Finding::new(false, doubt).referred(language)
            }
            [] => Finding::missing(say!(language, "{shown} has no number", "{shown}中没有数字")),
            _ => Finding::new(
                false,
                say!(language, "no number in {shown} is near {target}", "{shown}中没有接近 {target} 的数字"),
            ),
        };
        Ok(finding.quoting(piece.passage()))
    }

    pub(super) fn describe(&self, language: Language) -> String {
        let (to, percent) = (&self.to, self.percent.iter().map(|percent| format!("{percent}%")));
        let tolerances: Vec<_> = self.within.iter().map(Number::to_string).chain(percent).collect();
        match tolerances.join(language.pick(" or ", " 或 ")) {
            none if none.is_empty() => say!(language, "is the number {to}", "数值等于 {to}"),
            gap if self.strictly => say!(language, "is less than {gap} from {to}", "与 {to} 相差小于 {gap}"),
            gap => say!(language, "is within {gap} of {to}", "与 {to} 相差不超过 {gap}"),
        }
    }
}

/// Returns a text's letters and currency signs.
fn unit_of(text: &str) -> String {
    fold(text).chars().filter(|c| c.is_alphabetic() || CURRENCIES.contains(c)).collect()
}

/// The numbers that a text states.
#[derive(Default)]
struct Stated {
    /// The distinct numbers, with any scale applied, as in "3.5 million".
    numbers: Vec<f64>,
    /// Alternative values for those numbers: 3.5 for "3.5 million", and 0.5 for "50%".
    other_readings: Vec<f64>,
    /// Whether the text also has a number that is not parsed: one in words, a fraction or a power.
    has_unread: bool,
}

impl Stated {
    fn in_text(text: &str) -> Self {
        if let Some(only) = text.trim().parse::<f64>().ok().filter(|number| number.is_finite()) {
            return Self { numbers: vec![only], ..Self::default() };
        }
        // Without a currency, "m" may mean metres or minutes, and "B" bytes.
        let (is_money, text) = (text.contains(CURRENCIES), fold(text).replace(CURRENCIES, ""));
        let suffix = pattern!(r"^ ?(%|[十百千]?[万亿]|千[克米瓦卡]?|[a-z]+)");
        let mut stated = Self::default();
        for numeral in numerals(&text) {
            let Ok(digits) = numeral.value.parse::<f64>() else { continue };
            let word = suffix.find(&text[numeral.range.end..]).map_or("", |found| found.as_str().trim());
            let scale = values::scale(word).filter(|_| is_money || !matches!(word, "m" | "b"));
            stated.numbers.push(scale.map_or(digits, |scale| values::tidy(digits * scale)));
            stated.other_readings.push(if matches!(word, "%" | "percent") { digits / 100.0 } else { digits });
            stated.other_readings.extend(values::scale(word).map(|scale| values::tidy(digits * scale)));
        }
        stated.numbers.sort_by(f64::total_cmp);
        stated.numbers.dedup();
        let unread = pattern!(
            r"(?x)[0-9]\ ?[/⁄^×]\ ?[-0-9] | [0-9]e[-+]?[0-9] | [0-9],[0-9]{1,2}(?-u:\b) | \\d?frac | [零二两三四五六七八九半负] | 十[^万亿] | 一[^共般些定样起直下致]
            | (?-u:\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|half|dozen|minus|negative)\b)"
        );
        Self { has_unread: unread.is_match(&text), ..stated }
    }
}
