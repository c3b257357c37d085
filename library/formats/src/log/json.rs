//! Helpers for reading JSON of unknown shape.

use std::borrow::Cow;

use serde_json::Value;
use specprobe_messages::line;

/// The maximum number of keys listed in an error message.
const KEYS_SHOWN: usize = 20;

/// Parses a string that holds a JSON list or object, as cells and span attributes do. Other values are returned as is.
pub(super) fn embedded(value: &Value) -> Cow<'_, Value> {
    let text = value.as_str().filter(|text| text.trim_start().starts_with(['{', '[']));
    text.and_then(|text| serde_json::from_str(text).ok()).map_or(Cow::Borrowed(value), Cow::Owned)
}

/// Returns the first of these fields that is not empty, or null.
pub(super) fn first<'a>(object: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().map(|key| &object[key]).find(|value| !is_empty(value)).unwrap_or(&Value::Null)
}

/// Takes the first of these fields that is not empty.
pub(super) fn take_first(object: &mut Value, keys: &[&str]) -> Value {
    keys.iter()
        .find_map(|key| object.get_mut(key).filter(|value| !is_empty(value)).map(Value::take))
        .unwrap_or_default()
}

pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || value == ""
}

/// Reads a non-negative number, which CSV and OTLP write as text.
pub(super) fn amount(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite() && *number >= 0.0)
}

pub(super) fn count(value: &Value) -> Option<u64> {
    amount(value).map(|amount| amount as u64)
}

/// Lists names for an error message.
pub(super) fn listed<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    let more = (names.len() > KEYS_SHOWN).then(|| "…".into());
    Vec::from_iter(names.take(KEYS_SHOWN).map(|name| line(name, 40)).chain(more)).join(", ")
}

/// Lists the keys of an object, or of a list's first object, for an error message.
pub(super) fn keys_of(value: &Value) -> String {
    value.get(0).unwrap_or(value).as_object().map(|fields| listed(fields.keys())).unwrap_or_default()
}
