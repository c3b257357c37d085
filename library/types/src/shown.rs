//! Separates a case's answer keys from the variables that the model under test may see.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::answer_key::{is_answer_key, is_on_path, suggests_answer_key};
use crate::spec::{Case, Criterion, Item, Spec};
use crate::template::Template;
use crate::variable::{Variable, Vars};

impl Spec {
    /// Tells whether the variable or field at a path is kept from the model under test.
    ///
    /// A leak would pass a model by accident, so a name that only suggests an answer key is one too, unless the spec
    /// lists it under `inputs`.
    pub fn is_answer_key(&self, path: &str) -> bool {
        let is_input = |part: &str| {
            self.inputs.iter().any(|Item { name, text, .. }| {
                let used = Template(text).placeholders().map(|used| used.name);
                let mut names = name.as_deref().into_iter().chain([text.as_str()]).chain(used);
                names.any(|name| is_on_path(name, path) && is_on_path(part, name))
            })
        };
        let mut parts = path.split(['.', '[']);
        is_answer_key(path, &self.hidden) || parts.any(|part| suggests_answer_key(part) && !is_input(part))
    }

    /// Returns the variables that the default prompt leaves out on the evidence of their names alone. No criterion
    /// uses them, so they may well be inputs, as `text_to_correct` is.
    pub fn doubtful_answer_keys(&self) -> Vec<&str> {
        let prompted = self.cases.iter().filter(|case| !self.has_prompt() && case.takes_spec_prompt());
        let names = BTreeSet::from_iter(prompted.flat_map(|case| case.vars.keys()).map(String::as_str));
        let is_used = |name: &str| {
            let uses = |text: &str| Template(text).placeholders().any(|used| is_on_path(name, used.name));
            let checks = |criterion: &Criterion| criterion.written_check().is_some_and(|it| uses(&it.to_string()));
            self.request_templates().chain(self.standing_templates()).any(uses)
                || self.criteria().any(|criterion| uses(&criterion.text) || checks(criterion))
        };
        let is_guessed = |name: &str| self.is_answer_key(name) && !is_answer_key(name, &self.hidden);
        names.into_iter().filter(|name| is_guessed(name) && !is_used(name)).collect()
    }

    /// Returns the names and values of a case's answer keys. A key nested in a variable is named by its path.
    pub fn answer_keys<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = (String, Variable)> {
        let plain = case.vars.iter().filter(|(name, _)| !case.has_in_dialogue(name));
        plain.flat_map(|(name, value)| split(name, value, self).1)
    }

    /// Returns a case's variables with all answer keys removed, including nested ones.
    pub fn shown_vars(&self, case: &Case) -> Vars {
        let shown = |(name, value): (&String, &Variable)| match case.has_in_dialogue(name) {
            true => Some((name.clone(), value.clone())),
            false => Some((name.clone(), split(name, value, self).0?)),
        };
        case.vars.iter().filter_map(shown).collect()
    }
}

/// Splits a variable into the part that may be shown, if any, and its answer keys with their paths.
fn split(name: &str, whole: &Variable, spec: &Spec) -> (Option<Variable>, Vec<(String, Variable)>) {
    if spec.is_answer_key(name) {
        return (None, vec![(name.into(), whole.clone())]);
    }
    // A list of objects from a table or a file is held as text, but may still contain answer keys.
    let json = whole.starts_with(['[', '{']).then(|| serde_json::from_str(whole).ok()).flatten();
    let (mut rest, mut keys) = (json.unwrap_or_default(), Vec::new());
    take_keys(&mut rest, name, spec, &mut keys);
    if keys.is_empty() {
        return (Some(whole.clone()), keys);
    } else if !whole.is_nested() {
        return (Some(rest.to_string().into()), keys);
    }
    let mut data = whole.data();
    take_keys(&mut data, name, spec, &mut Vec::new());
    (Some(Variable::from(rest).typed_as(data)), keys)
}

fn take_keys(value: &mut Value, path: &str, spec: &Spec, keys: &mut Vec<(String, Variable)>) {
    match value {
        Value::Array(items) => {
            for (at, item) in items.iter_mut().enumerate() {
                take_keys(item, &format!("{path}[{at}]"), spec, keys);
            }
        }
        Value::Object(fields) => fields.retain(|name, field| {
            let path = format!("{path}.{name}");
            let is_key = spec.is_answer_key(&path);
            match is_key {
                true => keys.push((path, field.take().into())),
                false => take_keys(field, &path, spec, keys),
            }
            !is_key
        }),
        _ => {}
    }
}
