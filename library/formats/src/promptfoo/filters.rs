//! The values, filters, tests and methods of Nunjucks templates. Using any other is an error.

use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};
use minijinja::{Environment, Error, ErrorKind, Value, functions, tests};
use serde::Serialize;
use serde_json::Value as Json;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::js;

/// A list or a map with JavaScript's semantics: truthy even when empty, and with its fields in insertion order.
#[derive(Debug)]
struct Nested(Json);

impl Object for Nested {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.0.is_array() { ObjectRepr::Seq } else { ObjectRepr::Map }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let part = if self.0.is_array() { self.0.get(text(key).parse::<usize>().ok()?) } else { self.0.get(text(key)) };
        part.map(from_json)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        match &self.0 {
            Json::Object(fields) => Enumerator::Values(fields.keys().map(Value::from).collect()),
            list => Enumerator::Seq(list.as_array().map_or(0, Vec::len)),
        }
    }

    fn is_true(self: &Arc<Self>) -> bool {
        true
    }
}

pub(super) fn from_json(value: &Json) -> Value {
    match value {
        Json::Null => ().into(),
        Json::Bool(value) => (*value).into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => text.into(),
        nested => Value::from_object(Nested(nested.clone())),
    }
}

fn to_json(value: &Value) -> Json {
    match (value.downcast_object_ref::<Nested>(), value.kind()) {
        (Some(Nested(nested)), _) => nested.clone(),
        (_, ValueKind::Undefined | ValueKind::None) => Json::Null,
        (_, ValueKind::Bool) => value.is_true().into(),
        (_, ValueKind::Number) => js::normalised(f64::try_from(value.clone()).ok().into()),
        (_, ValueKind::Seq | ValueKind::Iterable) => items(value).map(|item| to_json(&item)).collect(),
        (_, ValueKind::Map) => items(value).map(|key| (text(&key), to_json(&part(value, &key)))).collect(),
        _ => value.to_string().into(),
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| js::text(&to_json(value)), Into::into)
}

fn items(value: &Value) -> impl Iterator<Item = Value> + use<> {
    value.try_iter().into_iter().flatten()
}

fn part(value: &Value, key: &Value) -> Value {
    value.get_item(key).unwrap_or_default()
}

fn invalid(cause: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

pub(super) fn add_to(engine: &mut Environment) {
    engine.set_formatter(|output, _, value| Ok(output.write_str(&text(value))?));
    engine.set_unknown_method_callback(|_, value, name, arguments| method(value, name, arguments));
    engine.add_global("null", ());
    engine.add_function("range", functions::range);

    engine.add_test("defined", tests::is_defined);
    engine.add_test("undefined", tests::is_undefined);
    engine.add_test("null", tests::is_none);
    engine.add_test("string", tests::is_string);
    engine.add_test("number", tests::is_number);
    engine.add_test("mapping", tests::is_mapping);
    engine.add_test("odd", tests::is_odd);
    engine.add_test("even", tests::is_even);

    engine.add_filter("default", default);
    engine.add_filter("d", default);
    engine.add_filter("dump", dump);
    engine.add_filter("load", |json: &str| js::parse(json).as_ref().map(from_json).ok_or_else(|| invalid("load")));
    engine.add_filter("safe", |value: &Value| text(value));
    engine.add_filter("string", |value: &Value| text(value));
    engine.add_filter("lower", |value: &Value| text(value).to_lowercase());
    engine.add_filter("upper", |value: &Value| text(value).to_uppercase());
    engine.add_filter("trim", |value: &Value| js::trim(&text(value)).to_owned());
    engine.add_filter("capitalize", |value: &Value| capitalised(&text(value)));
    engine.add_filter("title", |value: &Value| text(value).split(' ').map(capitalised).collect::<Vec<_>>().join(" "));
    engine.add_filter("escape", escape);
    engine.add_filter("e", escape);
    engine.add_filter("urlencode", |text: &str| percent_encoded(text));
    engine.add_filter("replace", minijinja::filters::replace);
    engine.add_filter("indent", indent);
    engine.add_filter("join", join);
    engine.add_filter("first", |value: &Value| items(value).next().unwrap_or_default());
    engine.add_filter("last", |value: &Value| items(value).last().unwrap_or_default());
    engine.add_filter("length", length);
    engine.add_filter("truncate", truncate);
    engine.add_filter("wordcount", |value: &Value| {
        let text = text(value);
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        Some(words.count()).filter(|&count| count > 0)
    });
    engine.add_filter("float", |value: &Value| js::leading_number(&text(value)).ok_or_else(|| invalid("float")));
    engine.add_filter("int", |value: &Value| {
        js::leading_number(&text(value)).map(|number| number as i64).ok_or_else(|| invalid("int"))
    });
    engine.add_filter("round", |number: f64, places: Option<u8>| {
        let scale = 10f64.powi(places.unwrap_or_default().into());
        (number * scale + 0.5).floor() / scale
    });

    engine.add_filter("js_length", |value: &Value| match value.kind() {
        ValueKind::String | ValueKind::Seq => length(value).into(),
        _ => part(value, &"length".into()),
    });
    engine.add_filter("js_pairs", |value: &Value| match value.kind() {
        ValueKind::Map => items(value).map(|key| Value::from(vec![key.clone(), part(value, &key)])).collect(),
        _ => value.clone(),
    });
    engine.add_filter("js_number", number);
    engine.add_filter("js_digits", |value: &Value| if value.is_number() { text(value).into() } else { value.clone() });
}

fn method(value: &Value, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    Ok(match (value.as_str(), name, arguments) {
        (Some(whole), "toLowerCase", []) => whole.to_lowercase().into(),
        (Some(whole), "toUpperCase", []) => whole.to_uppercase().into(),
        (Some(whole), "trim", []) => js::trim(whole).into(),
        (Some(whole), "includes", [part]) => whole.contains(&text(part)).into(),
        (Some(whole), "startsWith", [part]) => whole.starts_with(&text(part)).into(),
        (Some(whole), "split", [mark]) if mark.is_true() => whole.split(&text(mark)).map(Value::from).collect(),
        (None, "join", [mark]) => join(value, Some(&text(mark)), None)?.into(),
        _ => return Err(invalid(format!("{name}()"))),
    })
}

/// Converts a value for comparison with a number. A non-numeric value becomes one for which the comparison behaves as
/// it would with `NaN`.
fn number(value: &Value, operator: &str) -> f64 {
    let number = match to_json(value) {
        Json::Null => (value.is_none() && !["==", "!="].contains(&operator)).then_some(0.0),
        Json::Bool(value) => Some(u8::from(value).into()),
        other => match js::trim(&js::text(&other)) {
            "" => Some(0.0),
            written => written.parse().ok().filter(|number: &f64| number.is_finite()),
        },
    };
    number.unwrap_or(if operator.starts_with('>') { f64::NEG_INFINITY } else { f64::INFINITY })
}

fn default(value: Value, other: Value, if_false: Option<bool>) -> Value {
    if value.is_undefined() || (if_false == Some(true) && !value.is_true()) { other } else { value }
}

fn dump(value: &Value, indent: Option<usize>) -> Result<String, Error> {
    match indent.filter(|&spaces| spaces > 0) {
        _ if value.is_undefined() => Ok(String::new()),
        None => Ok(to_json(value).to_string()),
        Some(spaces) => {
            let indent = " ".repeat(spaces.min(10));
            let mut writer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(indent.as_bytes()));
            to_json(value).serialize(&mut writer).map_err(invalid)?;
            String::from_utf8(writer.into_inner()).map_err(invalid)
        }
    }
}

fn length(value: &Value) -> usize {
    value.as_str().map_or_else(|| items(value).count(), |text| text.encode_utf16().count())
}

fn join(list: &Value, mark: Option<&str>, field: Option<&str>) -> Result<String, Error> {
    if !matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable) {
        return Err(invalid("join"));
    }
    let chosen = items(list).map(|item| text(&field.map_or(item.clone(), |name| part(&item, &name.into()))));
    Ok(chosen.collect::<Vec<_>>().join(mark.unwrap_or_default()))
}

fn capitalised(word: &str) -> String {
    let lower = word.to_lowercase();
    let (first, rest) = lower.split_at(lower.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

fn truncate(value: &Value, length: Option<usize>, cuts_words: Option<bool>, ending: Option<&str>) -> String {
    let (text, length) = (text(value), length.filter(|&length| length > 0).unwrap_or(255));
    let units: Vec<_> = text.encode_utf16().collect();
    if units.len() <= length {
        return text;
    }
    let space = units[..=length].iter().rposition(|&unit| unit == u16::from(b' ')).filter(|_| cuts_words != Some(true));
    String::from_utf16_lossy(&units[..space.unwrap_or(length)]) + ending.unwrap_or("...")
}

fn indent(value: &Value, width: Option<u8>, first_too: Option<bool>) -> String {
    let (text, margin) = (text(value), " ".repeat(width.filter(|&width| width > 0).unwrap_or(4).into()));
    let opening = if first_too == Some(true) && !text.is_empty() { margin.as_str() } else { "" };
    format!("{opening}{}", text.replace('\n', &format!("\n{margin}")))
}

fn escape(value: &Value) -> String {
    let entities = [('&', "amp"), ('"', "quot"), ('\'', "#39"), ('<', "lt"), ('>', "gt"), ('`', "#96"), ('\\', "#92")];
    entities.iter().fold(text(value), |text, (mark, name)| text.replace(*mark, &format!("&{name};")))
}

/// Encodes a URL component, as `encodeURIComponent` does.
pub fn percent_encoded(text: &str) -> String {
    let encoded = |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.!~*'()".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(encoded).collect()
}
