//! A row of named cells.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use specprobe_types::{Problem, Variable};

use crate::native::keys::{self, Key};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub line: u32,
    pub cells: Vec<(String, Value)>,
    /// The row's original JSON, kept if parsing may have changed how a number is written.
    pub(super) typed: Option<String>,
}

/// Rows, each of which may fail independently.
pub type Rows = Vec<Result<Row, Problem>>;
/// The rows of a table in batches. An `Err` applies to the whole file, and is the last item.
pub(crate) type Batches = Box<dyn Iterator<Item = Result<Rows, Problem>> + Send>;

impl Row {
    pub(crate) fn new(line: u32, cells: Vec<(String, Value)>) -> Self {
        Self { line, cells, typed: None }
    }

    pub(crate) fn position(&self, key: Key) -> Option<usize> {
        let exact = self.cells.iter().position(|(name, _)| name == key[0]);
        exact.or_else(|| self.cells.iter().position(|(name, _)| keys::recognise(name, &[key]).is_some()))
    }

    pub(crate) fn get(&self, key: Key) -> Option<&Value> {
        Some(&self.cells[self.position(key)?].1).filter(|value| !value.is_null() && *value != "")
    }

    /// Removes and returns the cell with this key. An empty cell gives an empty string, and JSON's `null` gives `None`.
    pub fn take(&mut self, key: Key) -> Option<Value> {
        Some(self.cells.remove(self.position(key)?).1).filter(|value| !value.is_null())
    }

    /// Like [`Self::take`], but returns text. JSON keeps its numbers as they were written.
    pub fn take_text(&mut self, key: Key) -> Option<String> {
        let (name, value) = self.cells.remove(self.position(key)?);
        match value {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(self.variable(&name, other).to_string()),
        }
    }

    /// Like [`Self::take_text`], but for a name or id: the text is trimmed, and `None` if blank.
    pub fn take_label(&mut self, key: Key) -> Option<String> {
        Some(self.take_text(key)?.trim().to_owned()).filter(|label| !label.is_empty())
    }

    /// Converts the value taken from the cell `name` to a variable.
    pub(crate) fn variable(&self, name: &str, value: Value) -> Variable {
        let typed = self.typed.as_ref().filter(|_| has_fraction(&value));
        let cells: Option<HashMap<String, &RawValue>> = typed.and_then(|json| serde_json::from_str(json).ok());
        match cells.and_then(|mut cells| cells.remove(name)) {
            Some(json) => Variable::from_json(json),
            None if value.is_string() || value.is_array() || value.is_object() => value.into(),
            None => Variable::from(value.clone()).typed_as(value),
        }
    }
}

/// Returns whether a value holds a number that was parsed as a float.
pub(super) fn has_fraction(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_fraction),
        Value::Object(fields) => fields.values().any(has_fraction),
        other => other.is_f64(),
    }
}

pub fn cell_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
