//! Keeping keys out of what is stored or shown, also when a server or a program repeats them.

use serde_json::{Map, Value};

const MASK: &str = "[key]";
const SECRET_NAMES: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];

#[derive(Clone)]
pub(crate) struct Secrets {
    /// Hidden everywhere; longest first, since one may hold another.
    distinctive: Vec<String>,
    /// Hidden in errors even if it is a plain word, which in an output is only a word.
    own: Option<String>,
}

impl Secrets {
    /// Those values that look like a key, by their names and their form.
    pub fn among<'a>(named: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self::of(named.filter(|(name, value)| is_key(name, value)).map(|(_, value)| value.trim().into()), None)
    }

    /// These and the model's own key.
    pub fn and_own(&self, own: Option<&str>) -> Self {
        Self::of(self.distinctive.iter().cloned().chain(own.map(Into::into)), own)
    }

    fn of(keys: impl Iterator<Item = String>, own: Option<&str>) -> Self {
        let is_word = |key: &str| key.len() < 8 || (key.len() < 16 && key.chars().all(char::is_alphabetic));
        let mut distinctive: Vec<_> = keys.filter(|key| !is_word(key)).collect();
        distinctive.sort_by_key(|key| std::cmp::Reverse(key.len()));
        Self { distinctive, own: own.filter(|key| key.len() >= 4).map(Into::into) }
    }

    pub fn hide(&self, text: &mut String) {
        for secret in &self.distinctive {
            if text.contains(secret) {
                *text = text.replace(secret, MASK);
            }
        }
    }

    pub fn hide_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_within(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.hide_within(field)),
            _ => {}
        }
    }

    /// Someone else's error text as one short line. It is cut last, so that no part of a key is left.
    pub fn quote(&self, mut text: String) -> String {
        const LONGEST: usize = 400;
        self.hide(&mut text);
        if let Some(own) = &self.own {
            text = text.replace(own, MASK);
        }
        let line = text.split_whitespace().take(LONGEST).collect::<Vec<_>>().join(" ");
        if line.len() > LONGEST { format!("{}…", &line[..line.floor_char_boundary(LONGEST)]) } else { line }
    }
}

fn is_key(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
        && value.len() >= 16
        && value.contains(|c: char| c.is_ascii_digit())
}

/// Only a key's own field is masked. Were its value hidden everywhere, a stranger could hide an address by giving it
/// as a key too.
pub(crate) fn masked(fields: &Map<String, Value>) -> Value {
    let mask = |(name, value): (&String, &Value)| match value {
        Value::String(text) if is_key(name, text) => (name.clone(), MASK.into()),
        Value::Object(inner) => (name.clone(), masked(inner)),
        _ => (name.clone(), value.clone()),
    };
    fields.iter().map(mask).collect()
}

/// The same for the query of an address.
pub(crate) fn masked_query(query: &str) -> String {
    let mask = |pair: &str| match pair.split_once('=') {
        Some((name, value)) if is_key(name, value) => format!("{name}={MASK}"),
        _ => pair.into(),
    };
    query.split('&').map(mask).collect::<Vec<_>>().join("&")
}

/// Each field that holds text, with its name, also those within other fields.
pub(crate) fn text_fields(fields: &Map<String, Value>) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for (name, value) in fields {
        found.extend(value.as_str().map(|text| (name.as_str(), text)));
        found.extend(value.as_object().into_iter().flat_map(text_fields));
    }
    found
}
