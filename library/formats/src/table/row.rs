//! A row of named cells.

use serde_json::Value;
use specprobe_types::Problem;

use crate::native::keys::{self, Key};

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub line: u32,
    pub cells: Vec<(String, Value)>,
}

/// Rows, each of which is good or bad on its own.
pub type Rows = Vec<Result<Row, Problem>>;
/// The rows of a table in batches. An `Err` is a fault of the whole file, and is the last item.
pub(super) type Batches = Box<dyn Iterator<Item = Result<Rows, Problem>> + Send>;

impl Row {
    pub(crate) fn position(&self, key: Key) -> Option<usize> {
        let exact = self.cells.iter().position(|(name, _)| name == key[0]);
        exact.or_else(|| self.cells.iter().position(|(name, _)| keys::recognise(name, &[key]).is_some()))
    }

    /// Removes the cell with this key. An empty cell is the empty text; only JSON has `null`.
    pub fn take(&mut self, key: Key) -> Option<Value> {
        Some(self.cells.remove(self.position(key)?).1).filter(|value| !value.is_null())
    }

    /// As [`Self::take`], for a name or id.
    pub fn take_label(&mut self, key: Key) -> Option<String> {
        Some(cell_text(self.take(key)?).trim().to_owned()).filter(|label| !label.is_empty())
    }
}

pub fn cell_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
