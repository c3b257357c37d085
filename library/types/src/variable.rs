//! The values of a case's variables: text, lists and objects.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::answer_key;
use crate::small_map::SmallMap;

/// The values of a case's variables, by name.
pub type Vars = SmallMap<Variable>;

/// A variable's value. It dereferences to the text that a prompt gets, which is JSON for a list or an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub struct Variable {
    text: String,
    is_nested: bool,
    /// The value with its original types from the file. It is neither stored nor compared.
    data: Option<Box<Value>>,
}

impl Variable {
    /// Parses a table cell. A JSON object or list of strings becomes a nested value, since a cell has no other way to
    /// write one. Any other list, such as the answer `[1, 2]`, stays text.
    pub fn from_cell(text: &str) -> Self {
        let is_nested = text.starts_with(['[', '{'])
            && serde_json::from_str(text).is_ok_and(|value| match value {
                Value::Array(items) => !items.is_empty() && items.iter().all(Value::is_string),
                _ => true,
            });
        Self { text: text.into(), is_nested, data: None }
    }

    /// Records the value's original type, such as the number 3 rather than the string "3".
    pub fn typed_as(self, data: Value) -> Self {
        Self { data: (!data.is_string()).then(|| data.into()), ..self }
    }

    /// Returns the value as a run stores it, without its original type.
    pub fn untyped(&self) -> Self {
        Self { text: self.text.clone(), is_nested: self.is_nested, data: None }
    }

    /// Returns the typed value for the user's code, which would treat the string "false" as true.
    pub fn data(&self) -> Value {
        self.data.as_deref().cloned().unwrap_or_else(|| self.clone().into())
    }

    /// Parses JSON and keeps numbers as written, so `19.90` does not become `19.9`.
    pub fn from_json(json: &RawValue) -> Self {
        let mut rest = json.get();
        if !rest.starts_with(['[', '{']) {
            let value: Value = serde_json::from_str(rest).unwrap_or_default();
            return Self::from(if value.is_number() { rest.into() } else { value.clone() }).typed_as(value);
        }
        let mut text = String::new();
        while !rest.is_empty() {
            let (between, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
            text.extend(between.split_whitespace());
            let mut strings = serde_json::Deserializer::from_str(quoted).into_iter::<Value>();
            let Some(Ok(string)) = strings.next() else { break };
            text += &string.to_string();
            rest = &quoted[strings.byte_offset()..];
        }
        Self { text, is_nested: true, data: None }
    }

    /// Finds a variable by its name, or a part of one by a path such as `user.name` or `steps[0]`.
    /// A name such as `@reference` finds the answer key that those words mean.
    pub fn look_up<'v>(vars: &'v Vars, name: &str) -> Option<Cow<'v, Self>> {
        let meant = || vars.get(answer_key::meant_by(name.strip_prefix('@')?, vars.keys().map(String::as_str))?);
        if let Some(whole) = vars.get(name).or_else(meant) {
            return Some(Cow::Borrowed(whole));
        }
        let mut path = name.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let root = Cow::Borrowed(vars.get(path.next()?).filter(|root| root.is_nested)?);
        let part = |whole: Cow<Self>, step: &str| match whole.items() {
            Some(items) => items.into_iter().nth(step.parse().ok()?),
            None => whole.fields()?.remove(step),
        };
        path.try_fold(root, |whole, step| part(whole, step).map(Cow::Owned))
    }

    /// Returns whether the value is a list or an object.
    pub fn is_nested(&self) -> bool {
        self.is_nested
    }

    pub fn is_list(&self) -> bool {
        self.is_nested && self.text.starts_with('[')
    }

    /// Returns the items, if it is a list.
    pub fn items(&self) -> Option<Vec<Self>> {
        let items: Vec<&RawValue> = serde_json::from_str(self.is_list().then_some(&self.text)?).ok()?;
        Some(items.into_iter().map(Self::from_json).collect())
    }

    /// Returns the fields, if it is an object.
    pub fn fields(&self) -> Option<Vars> {
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(self.is_nested.then_some(&self.text)?).ok()?;
        Some(fields.into_iter().map(|(name, json)| (name, Self::from_json(json))).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn nested(&self) -> Option<Value> {
        self.is_nested.then(|| serde_json::from_str(&self.text).ok()).flatten()
    }
}

impl PartialEq for Variable {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.is_nested == other.is_nested
    }
}

impl Eq for Variable {}

impl Hash for Variable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl From<Value> for Variable {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::default(),
            Value::String(text) => text.into(),
            _ => Self { text: value.to_string(), is_nested: value.is_array() || value.is_object(), data: None },
        }
    }
}

impl From<Variable> for Value {
    fn from(variable: Variable) -> Self {
        variable.nested().unwrap_or(Self::String(variable.text))
    }
}

impl From<String> for Variable {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Variable {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Variable {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}
