//! A YAML value as a tree that remembers where, and how, each part was written.

use std::fmt;
use std::ops::Range;

use serde::de::{self, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

/// A value and where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub line: u32,
    pub column: u32,
    /// The byte range in the file's text. For a list or a map, only the start is reliable.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Text(String),
    /// A number or a boolean, with its spelling, so that `01` and `1.10` can stay as they were typed.
    Typed {
        value: Box<serde_json::Value>,
        spelling: String,
    },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Typed { spelling: text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Typed { value, spelling } if value.to_string().eq_ignore_ascii_case(spelling) => (**value).clone(),
            Value::Text(text) | Value::Typed { spelling: text, .. } => text.as_str().into(),
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(pairs) => pairs.iter().map(|(key, value)| (key.to_text(), value.to_json())).collect(),
        }
    }

    /// Like [`Self::to_json`], but a decimal is a number however it is spelled, such as `0.50`.
    pub fn to_data(&self) -> serde_json::Value {
        match &self.value {
            Value::Typed { value, spelling } if value.is_f64() && spelling.contains('.') => (**value).clone(),
            Value::List(items) => items.iter().map(Self::to_data).collect(),
            Value::Map(pairs) => pairs.iter().map(|(key, value)| (key.to_text(), value.to_data())).collect(),
            _ => self.to_json(),
        }
    }

    /// Like [`Self::to_data`], but in a list of maps, such as tools or messages, each map's scalars keep their
    /// spelling.
    pub fn to_records(&self) -> serde_json::Value {
        let field = |(key, value): &(Self, Self)| {
            (key.to_text(), if value.as_str().is_some() { value.to_json() } else { value.to_data() })
        };
        let record = |item: &Self| match &item.value {
            Value::Map(pairs) => pairs.iter().map(field).collect(),
            _ => item.to_data(),
        };
        if let Value::List(items) = &self.value { items.iter().map(record).collect() } else { self.to_data() }
    }

    /// Returns a scalar as it was typed, or a list or a map as JSON.
    pub fn to_text(&self) -> String {
        match &self.value {
            Value::Null => String::new(),
            _ => self.as_str().map_or_else(|| self.to_json().to_string(), Into::into),
        }
    }

    /// Creates a node for a value that was not written in the file, at this node's position.
    pub fn replaced_by(&self, json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        let value = match json {
            Json::Null => Value::Null,
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(|item| self.replaced_by(item)).collect()),
            Json::Object(fields) => {
                let pair = |(key, value): (String, Json)| (self.replaced_by(key.into()), self.replaced_by(value));
                Value::Map(fields.into_iter().map(pair).collect())
            }
            value => Value::Typed { spelling: value.to_string(), value: value.into() },
        };
        Self { value, line: self.line, column: self.column, span: usize::MAX..usize::MAX }
    }

    /// Converts positions from document-relative to file-relative, and recovers the spellings of typed scalars.
    pub(super) fn settle(&mut self, file: &str, start: usize, lines_before: u32) {
        self.line += lines_before;
        self.span = self.span.start + start..self.span.end + start;
        match &mut self.value {
            Value::Typed { value, spelling } => {
                *spelling = file.get(self.span.clone()).map_or_else(|| value.to_string(), Into::into);
            }
            Value::List(items) => items.iter_mut().for_each(|item| item.settle(file, start, lines_before)),
            Value::Map(pairs) => {
                for (key, value) in pairs {
                    key.settle(file, start, lines_before);
                    value.settle(file, start, lines_before);
                }
            }
            Value::Null | Value::Text(_) => {}
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, defined, .. } = Spanned::<Value>::deserialize(deserializer)?;
        let start = defined.span().byte_offset().unwrap_or(0) as usize;
        let span = start..start + defined.span().byte_len().unwrap_or(0) as usize;
        Ok(Self { value, line: defined.line() as u32, column: defined.column() as u32, span })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

fn typed<E>(value: impl Into<serde_json::Value>) -> Result<Value, E> {
    Ok(Value::Typed { value: Box::new(value.into()), spelling: String::new() })
}

/// Drops spare capacity, which would be most of the memory of a file with many small maps.
fn fitted<T>(mut items: Vec<T>) -> Vec<T> {
    items.shrink_to_fit();
    items
}

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        typed(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        typed(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        typed(value)
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        typed(value as f64)
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        typed(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        typed(value)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(fitted).map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| pairs.next_entry().transpose()).collect::<Result<_, _>>().map(fitted).map(Value::Map)
    }
}
