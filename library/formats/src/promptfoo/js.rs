//! JavaScript's handling of values and text, for the places where promptfoo's behaviour depends on it.

use serde_json::Value;

/// Returns whether JavaScript's `\s` matches a character.
pub fn is_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub fn is_truthy(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(_) | Value::Object(_) => true,
    }
}

/// Returns what `String(value)` gives, except that `null` gives an empty string, as it does in a template.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Bool(value) => value.to_string(),
        Value::Number(number) => match number.as_f64().unwrap_or_default() {
            0.0 => "0".into(),
            large if large.abs() >= 1e21 => format!("{large:e}").replace('e', "e+"),
            small if small.abs() < 1e-6 => format!("{small:e}"),
            number => number.to_string(),
        },
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        Value::Object(_) => "[object Object]".into(),
    }
}

/// Converts whole floats to integers, since JavaScript has one number type and prints them without a fraction.
pub fn normalised(value: Value) -> Value {
    match value {
        Value::Number(number) => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < 2f64.powi(63) => (whole as i64).into(),
            other => other.into(),
        },
        Value::Array(items) => items.into_iter().map(normalised).collect(),
        Value::Object(fields) => fields.into_iter().map(|(name, value)| (name, normalised(value))).collect(),
        other => other,
    }
}

/// Reads JSON as `JSON.parse` does.
pub fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().map(normalised)
}

/// Reads a number as `parseFloat` does.
pub fn leading_number(text: &str) -> Option<f64> {
    let text = trim(text);
    let length = text.bytes().take(64).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    (1..=length).rev().find_map(|end| text[..end].parse().ok())
}

/// Maps every string within a value, except for field names.
pub fn map_texts<E>(value: &Value, change: &impl Fn(&str) -> Result<Value, E>) -> Result<Value, E> {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter().map(|item| map_texts(item, change)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, value)| Ok((name, map_texts(value, change)?))).collect(),
        other => Ok(other.clone()),
    }
}
