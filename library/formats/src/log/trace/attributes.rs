//! Converts a span's attributes to one object with dotted keys, and rebuilds the lists that were flattened into keys.

use serde_json::{Map, Value};

/// The final key segments whose values are the application's own JSON, which is not flattened.
const OPAQUE: [&str; 8] = ["value", "input", "output", "arguments", "result", "content", "json_schema", "metadata"];
/// The segments of OpenInference's keys that only name the type of a list item.
const ITEM_TYPES: [&str; 5] = ["message", "message_content", "tool_call", "document", "tool"];
/// The maximum number of segments in a key. No convention uses more.
const DEEPEST: usize = 12;

/// Reads OTLP's list of keys with typed values.
pub(super) fn of_otlp(list: Value) -> Value {
    let pair =
        |mut pair: Value| Some((pair.get("key")?.as_str()?.to_owned(), any_value(pair.get_mut("value")?.take())));
    into_items(list).filter_map(pair).collect()
}

/// Reads one of OTLP's typed values.
pub(super) fn any_value(typed: Value) -> Value {
    let Value::Object(typed) = typed else { return typed };
    let Some((kind, mut value)) = typed.into_iter().next() else { return Value::Null };
    match kind.as_str() {
        "arrayValue" | "array_value" => into_items(take(&mut value, "values")).map(any_value).collect(),
        "kvlistValue" | "kvlist_value" => of_otlp(take(&mut value, "values")),
        "intValue" | "int_value" => {
            value.as_str().and_then(|digits| digits.parse::<i64>().ok()).map_or(value, Value::from)
        }
        _ => value,
    }
}

/// Gives nested attributes dotted keys, as in `llm.model_name`.
pub(super) fn flattened(attributes: Value) -> Value {
    let mut flat = Map::new();
    let mut pending = vec![(String::new(), attributes)];
    while let Some((key, value)) = pending.pop() {
        // `input` and `output` are groups at the top level, but hold the application's own JSON at deeper levels.
        let is_opaque = key.rsplit_once('.').is_some_and(|(_, last)| OPAQUE.contains(&last));
        match value {
            Value::Object(fields) if !is_opaque => {
                let dotted = |name: String| if key.is_empty() { name } else { format!("{key}.{name}") };
                pending.extend(fields.into_iter().map(|(name, value)| (dotted(name), value)));
            }
            value => drop(flat.insert(key, value)),
        }
    }
    flat.into()
}

/// Takes the list whose items have keys such as `PREFIX.0.message.role`. Returns null if there is none.
pub(super) fn take_list(attributes: &mut Value, prefix: &str) -> Value {
    let mut tree = Value::Null;
    for (key, value) in attributes.as_object_mut().into_iter().flatten() {
        if let Some(rest) = key.strip_prefix(prefix).filter(|rest| rest.is_empty() || rest.starts_with('.')) {
            graft(&mut tree, rest, value.take());
        }
    }
    Some(with_lists(tree)).filter(Value::is_array).unwrap_or_default()
}

fn graft(tree: &mut Value, key: &str, value: Value) {
    let parts = key.splitn(DEEPEST, '.').filter(|part| !part.is_empty() && !ITEM_TYPES.contains(part));
    let place = parts.fold(tree, |tree, part| {
        if !tree.is_object() {
            *tree = Map::new().into();
        }
        &mut tree[part]
    });
    match value {
        opaque if OPAQUE.iter().any(|last| key.ends_with(last)) => *place = opaque,
        Value::Array(items) => items.into_iter().enumerate().for_each(|(at, item)| graft(place, &at.to_string(), item)),
        Value::Object(fields) => fields.into_iter().for_each(|(key, value)| graft(place, &key, value)),
        other => *place = other,
    }
}

/// Turns each object whose keys are all numbers into a list.
fn with_lists(tree: Value) -> Value {
    let Value::Object(fields) = tree else { return tree };
    let is_list = !fields.is_empty() && fields.keys().all(|key| key.parse::<u32>().is_ok());
    let inner = |(key, value): (String, Value)| match OPAQUE.contains(&key.as_str()) {
        true => (key, value),
        false => (key, with_lists(value)),
    };
    let mut fields: Vec<_> = fields.into_iter().map(inner).collect();
    if !is_list {
        return fields.into_iter().collect();
    }
    fields.sort_by_key(|(key, _)| key.parse::<u32>().ok());
    fields.into_iter().map(|(_, item)| item).collect()
}

pub(super) fn take(object: &mut Value, key: &str) -> Value {
    object.get_mut(key).map(Value::take).unwrap_or_default()
}

pub(super) fn into_items(list: Value) -> impl Iterator<Item = Value> {
    if let Value::Array(items) = list { items } else { Vec::new() }.into_iter()
}
