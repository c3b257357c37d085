//! Finding fields in JSON.

use serde_json::{Map, Value};

use super::name::{Likeness, Name};

/// The result of searching for a field.
pub(super) enum Field<'v> {
    /// The field is in every object searched. Holds each value with its index among the object's keys.
    Everywhere(Vec<(usize, &'v Value)>),
    /// The field is in some elements, but is missing from the one with this 1-based number.
    LackingIn(usize),
    Nowhere,
}

fn entry<'v>(object: &'v Map<String, Value>, key: &str, name: &Name) -> Option<(usize, &'v Value)> {
    let position = object.keys().position(|found| found == key);
    let position = position
        .or_else(|| object.keys().position(|found| name.likeness(&Name::new(found)) == Some(Likeness::Same)))?;
    Some((position, object.values().nth(position)?))
}

/// Looks up a field in an object, or in each object of an array.
pub(super) fn field<'v>(value: &'v Value, key: &str, name: &Name) -> Field<'v> {
    let objects = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let found: Vec<_> = objects.iter().map(|object| entry(object.as_object()?, key, name)).collect();
    match found.iter().position(Option::is_none) {
        _ if found.iter().all(Option::is_none) => Field::Nowhere,
        Some(index) => Field::LackingIn(index + 1),
        None => Field::Everywhere(found.into_iter().flatten().collect()),
    }
}

/// Looks up a field like [`field`], at the shallowest depth below `value` that has it.
pub(super) fn nested_field<'v>(value: &'v Value, key: &str, name: &Name) -> Field<'v> {
    let mut level = vec![value];
    while !level.is_empty() {
        let objects =
            level.iter().flat_map(|value| value.as_array().map_or(std::slice::from_ref(*value), Vec::as_slice));
        level = objects
            .filter_map(Value::as_object)
            .flat_map(Map::values)
            .filter(|value| value.is_object() || value.is_array())
            .collect();
        let mut all = Vec::new();
        for value in &level {
            match field(value, key, name) {
                Field::Everywhere(found) => all.extend(found),
                Field::Nowhere => {}
                lacking => return lacking,
            }
        }
        if !all.is_empty() {
            return Field::Everywhere(all);
        }
    }
    Field::Nowhere
}

/// Returns the values that a path such as `$.items[*].id` or `items[0]` selects, or `None` if any step is missing.
pub(super) fn path<'v>(root: &'v Value, path: &str) -> Option<Vec<&'v Value>> {
    let mut values = vec![root];
    for key in path.trim_start_matches('$').replace("[]", "[*]").split(['.', '[', ']']).filter(|key| !key.is_empty()) {
        let step = |value: &'v Value| match (value, key.parse::<usize>()) {
            (Value::Array(items), Ok(index)) => Some(vec![items.get(index)?]),
            (Value::Array(items), _) if key == "*" => Some(items.iter().collect()),
            (Value::Array(items), _) => items.iter().map(|item| item.get(key)).collect(),
            _ => Some(vec![value.get(key.trim_matches(['"', '\'']))?]),
        };
        values = values.into_iter().map(step).collect::<Option<Vec<_>>>()?.concat();
    }
    Some(values).filter(|values| !values.is_empty())
}

/// Returns the elements of an array, or of the single array that an object wraps.
pub(super) fn elements(value: &Value) -> Option<&[Value]> {
    let wrapped = || {
        let arrays: Vec<_> = value.as_object()?.values().filter_map(Value::as_array).collect();
        let of_objects: Vec<_> =
            arrays.iter().copied().filter(|items| items.first().is_some_and(Value::is_object)).collect();
        [arrays, of_objects].into_iter().find(|arrays| arrays.len() == 1).map(|arrays| arrays[0])
    };
    value.as_array().or_else(wrapped).map(Vec::as_slice)
}

pub(super) fn keys(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(fields) => fields.keys().map(String::as_str).chain(fields.values().flat_map(keys)).collect(),
        _ => Vec::new(),
    }
}
