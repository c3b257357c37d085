//! What an assertion's scripts are told of its test, beyond what the case holds. It becomes their `context.test`.

use serde_json::{Value, json};
use specprobe_types::{Problem, Vars, text};

use super::files::{Code, Files};
use super::located::{Located, Place};
use super::vars::Values;
use crate::native::is_dialogue_key;

/// The fields of a test that every script gets.
const PLAIN: [&str; 6] = ["description", "metadata", "threshold", "prompts", "providers", "providerOutput"];
/// The fields that a script gets only if its code names them. They are large, and change whenever another assertion
/// does, which would make a new probe of every script.
const ON_REQUEST: [&str; 2] = ["assert", "options"];

/// A test with one combination of its variables.
#[derive(Clone, Copy)]
pub(super) struct Combination<'a> {
    pub test: &'a Located,
    pub values: &'a Values,
    /// The case's variables, which are `values` as far as a spec can hold them.
    pub vars: &'a Vars,
    /// Some of the values are made by code when the test is run.
    pub is_computed: bool,
}

/// Returns those of the fields on request that an assertion's code names, in place or in its file.
pub(super) fn named_by(value: &str, place: &Place, files: &mut Files) -> Vec<&'static str> {
    let named_in = |code: &str| {
        let words = || code.split(|c: char| !c.is_alphanumeric() && c != '_');
        let has = |name: &&str| words().any(|word| word == *name);
        if has(&"test") { ON_REQUEST.into_iter().filter(has).collect() } else { Vec::new() }
    };
    let Some(Code { file, .. }) = Code::named_by(value) else { return named_in(value) };
    if !files.named_in_scripts.contains_key(file) {
        // A script that cannot be read is reported when it is to run.
        let named = files.text(file, place).map(|code| named_in(&code)).unwrap_or_default();
        files.named_in_scripts.insert(file.into(), named);
    }
    files.named_in_scripts[file].clone()
}

/// Describes a test with these fields on request. Three of its keys are not promptfoo's:
///
/// - `vars` has only the variables that the case does not hold exactly.
/// - `computed` says that code makes some of them.
/// - `withheld` lists the paths of fields that promptfoo would give with another value.
pub(super) fn test(of: Combination, requested: &[&str], files: &mut Files) -> Result<Values, Problem> {
    let Combination { test, values, vars, is_computed } = of;
    let mut about: Values = PLAIN.iter().filter_map(|&key| Some((key.into(), test.get(key)?.to_json()))).collect();
    for &key in requested {
        about.insert(key.into(), if key == "assert" { assertions(test, files)? } else { options(test) });
    }
    let is_kept = |name: &str, value: &Value| {
        let is_plain = !is_dialogue_key(name) && value.as_str().is_none_or(|text| text == text.trim());
        is_plain && vars.get(name).is_some_and(|var| Value::from(var.clone()) == *value)
    };
    let others: Values = values.clone().into_iter().filter(|(name, value)| !is_kept(name, value)).collect();
    about.extend([("vars".into(), others.into()), ("withheld".into(), withheld(test, values).into())]);
    about.extend(is_computed.then(|| ("computed".into(), true.into())));
    let is_empty = |value: &Value| *value == json!({}) || *value == json!([]);
    about.retain(|key, value| requested.contains(&key.as_str()) || !is_empty(value));
    Ok(about)
}

/// In promptfoo, `context.test.vars` has each variable as it is written, and each row of a table has a description.
fn withheld(test: &Located, values: &Values) -> Vec<Value> {
    let is_changed = |(name, written): &&(String, Located)| {
        let value = values.get(name).unwrap_or(&Value::Null);
        written.to_json() != *value && written.items().iter().all(|choice| choice.to_json() != *value)
    };
    let changed = test.get("vars").map_or(&[][..], Located::fields).iter().filter(is_changed);
    let is_row = !["yaml", "yml", "json", "jsonl"].contains(&text::extension(&test.place.path).as_str());
    let description = (is_row && test.get("description").is_none()).then(|| json!(["description"]));
    changed.map(|(name, _)| json!(["vars", name])).chain(description).collect()
}

/// Returns a test's assertions as they are written, with those of `defaultTest` first.
fn assertions(test: &Located, files: &mut Files) -> Result<Value, Problem> {
    let mut all = Vec::new();
    for entry in test.each("assert") {
        let entry = if entry.as_str().is_some() { &files.inlined(entry)? } else { entry };
        all.extend(entry.items().iter().map(|assertion| without_provider(assertion.to_object())));
    }
    Ok(all.into())
}

fn options(test: &Located) -> Value {
    without_provider(test.get("options").map(Located::to_object).unwrap_or_default())
}

/// Leaves out a grader's settings, which may hold its key, and the fields that a row of a table left blank.
fn without_provider(mut fields: Values) -> Value {
    fields.retain(|name, value| name != "provider" && !value.is_null());
    fields.into()
}
