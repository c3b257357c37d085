//! Compares JSON with an expected value and locates the first difference.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use specprobe_types::text::Language;
use specprobe_types::{Template, Vars};

use super::document::{Piece, Shape};
use super::finding::{Finding, Found, shortened};
use super::fold::fold;
use super::numeral::lone_value;
use super::outline::fenced;
use super::{Text, form};

/// The maximum number of characters of a value shown in evidence.
const LONGEST_SHOWN: usize = 60;

/// An expected JSON value. In its strings, `{{name}}` is a case variable. A string that is only a placeholder is
/// replaced by the variable's JSON value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Json(Arc<(Value, Result<Value, String>)>);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leniency {
    /// Only key order and number formatting may differ.
    Layout,
    /// Letter case and width may also differ, and 7 equals "7".
    Spelling,
}

/// Where two values first differ.
pub(super) struct Difference<'v> {
    path: String,
    wanted: Option<&'v Value>,
    given: Option<&'v Value>,
}

impl From<Value> for Json {
    fn from(written: Value) -> Self {
        let fill = |text: &str| Template(text).try_fill(|_| None).map(Value::String).map_err(|it| it.written.into());
        let plain = with_strings(&written, &fill);
        Self(Arc::new((written, plain)))
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        json.0.0.clone()
    }
}

impl Json {
    /// Wraps a value without treating anything in it as a placeholder.
    pub(super) fn literal(value: &Value) -> Self {
        escaped(value).into()
    }

    /// Returns the value, including any unfilled placeholders.
    pub fn as_value(&self) -> &Value {
        self.0.1.as_ref().unwrap_or(&self.0.0)
    }

    pub(super) fn bind(&self, vars: &Vars) -> Self {
        if self.0.1.is_ok() {
            return self.clone();
        }
        let bind = |written: &str| {
            let text = Text::template(written);
            let held = text.variable(vars).and_then(|variable| spelt(&variable));
            Ok(held.map_or_else(|| String::from(text.bind(vars)).into(), |value| escaped(&value)))
        };
        with_strings(&self.0.0, &bind).map_or_else(|_| self.clone(), Self::from)
    }

    pub(super) fn filled(&self, language: Language) -> Found<&Value> {
        self.0.1.as_ref().map_err(|placeholder| Finding::unbound(placeholder, language))
    }

    pub(super) fn shown(&self) -> String {
        shortened(&self.as_value().to_string(), 2 * LONGEST_SHOWN)
    }

    /// Tests that a piece is exactly this JSON, optionally in a code fence.
    pub(super) fn test(&self, piece: Piece, language: Language) -> Found {
        let (wanted, parsed) = (self.filled(language)?, form::only_json(piece.text, language));
        let given = match (piece.shape, &parsed) {
            (Shape::Json(value), _) => value,
            _ if wanted.is_string() => {
                let shown = self.shown();
                return Err(Finding::unknown(say!(
                    language,
                    "the expected {shown} is not JSON",
                    "期望的 {shown} 不是 JSON"
                )));
            }
            (_, Ok(value)) => value,
            (_, Err(invalid)) => return Ok(invalid.clone()),
        };
        Ok(match difference(wanted, given, Leniency::Layout) {
            Some(difference) => Finding::new(false, difference.describe(language)),
            None => Finding::new(true, say!(language, "is the same JSON", "JSON 相同")),
        })
    }
}

/// Parses a variable's text as JSON. Returns `None` if it is invalid or would lose precision, as a long number would.
pub(super) fn spelt(text: &str) -> Option<Value> {
    let text = fenced(text.trim()).map_or(text, |(_, inside)| inside);
    let is_exact = |value: &Value| !value.is_number() || lone_value(&value.to_string()) == lone_value(text.trim());
    serde_json::from_str(text).ok().filter(is_exact)
}

fn escaped(value: &Value) -> Value {
    with_strings(value, &|text| Ok(Template::escape(text).into())).unwrap_or_default()
}

/// Copies a value, mapping each string through `replace`.
fn with_strings(value: &Value, replace: &impl Fn(&str) -> Result<Value, String>) -> Result<Value, String> {
    match value {
        Value::String(text) => replace(text),
        Value::Array(items) => items.iter().map(|item| with_strings(item, replace)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, field)| Ok((key, with_strings(field, replace)?))).collect(),
        _ => Ok(value.clone()),
    }
}

pub(super) fn difference<'v>(wanted: &'v Value, given: &'v Value, leniency: Leniency) -> Option<Difference<'v>> {
    let at = |wanted: Option<&'v Value>, given: Option<&'v Value>| match wanted.zip(given) {
        Some((wanted, given)) => difference(wanted, given, leniency),
        None => Some(Difference { path: String::new(), wanted, given }),
    };
    let below = |step: String, inner: Difference<'v>| Difference { path: step + &inner.path, ..inner };
    match (wanted, given) {
        (Value::Object(wanted), Value::Object(given)) => {
            let mut keys = wanted.keys().chain(given.keys().filter(|key| !wanted.contains_key(*key)));
            keys.find_map(|key| at(wanted.get(key), given.get(key)).map(|inner| below(format!(".{key}"), inner)))
        }
        (Value::Array(wanted), Value::Array(given)) => (0..wanted.len().max(given.len()))
            .find_map(|index| at(wanted.get(index), given.get(index)).map(|inner| below(format!("[{index}]"), inner))),
        _ if is_same(wanted, given, leniency) => None,
        _ => Some(Difference { path: String::new(), wanted: Some(wanted), given: Some(given) }),
    }
}

fn is_same(wanted: &Value, given: &Value, leniency: Leniency) -> bool {
    let spelling = |value: &Value| value.as_str().map_or_else(|| value.to_string(), specprobe_types::text::fold);
    let is_nested = |value: &Value| value.is_array() || value.is_object();
    match (wanted, given) {
        (Value::Number(wanted), Value::Number(given)) if wanted.is_f64() || given.is_f64() => {
            wanted.as_f64() == given.as_f64()
        }
        _ if leniency == Leniency::Layout || is_nested(wanted) || is_nested(given) => wanted == given,
        _ if wanted.is_number() || given.is_number() => {
            let [wanted, given] = [wanted, given].map(|value| lone_value(fold(&spelling(value)).trim()));
            wanted.is_some() && wanted == given
        }
        _ => spelling(wanted).trim() == spelling(given).trim(),
    }
}

impl Difference<'_> {
    fn describe(&self, language: Language) -> String {
        let path = format!("${}", self.path);
        match [self.wanted, self.given].map(|value| value.map(|value| shortened(&value.to_string(), LONGEST_SHOWN))) {
            [Some(wanted), Some(given)] => {
                say!(language, "{path} is {given}, not {wanted}", "{path} 是 {given}，而不是 {wanted}")
            }
            [Some(_), None] => say!(language, "{path} is missing", "缺少 {path}"),
            [None, _] => say!(language, "also has {path}", "多出了 {path}"),
        }
    }
}
