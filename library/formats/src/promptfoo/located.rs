//! A part of a configuration, with the file and the line that it came from.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};
use specprobe_messages::UiText;
use specprobe_types::Problem;

use super::{credentials, js};
use crate::yaml::{self, Node};

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: Arc<Path>,
    pub line: u32,
}

/// Something that promptfoo would do and specprobe cannot.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// In the configuration's own words, such as `threshold: 0.7`.
    pub what: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub(super) struct Located {
    pub data: Data,
    pub place: Place,
}

/// Its parts are shared, so a copy is cheap.
#[derive(Clone, Debug)]
pub(super) enum Data {
    Scalar(Arc<Value>),
    List(Arc<[Located]>),
    Map(Arc<[(String, Located)]>),
}

impl Place {
    pub fn problem(&self, message: UiText) -> Problem {
        Problem::new(&self.path, message).on_line(self.line)
    }

    pub fn obstacle(&self, what: impl Into<String>) -> Obstacle {
        Obstacle { what: credentials::masked(what.into()), place: self.clone() }
    }
}

impl Located {
    pub fn from_yaml(node: Node, path: &Arc<Path>) -> Self {
        let data = match node.value {
            yaml::Value::Null => Data::Scalar(Arc::default()),
            yaml::Value::Text(text) => Data::Scalar(Arc::new(text.into())),
            yaml::Value::Typed { value, .. } => Data::Scalar(js::normalised(*value).into()),
            yaml::Value::List(items) => Data::List(items.into_iter().map(|item| Self::from_yaml(item, path)).collect()),
            yaml::Value::Map(pairs) => {
                // A list or a map starts below its key, which is the line that a reader looks for.
                let field = |(key, value): (Node, Node)| {
                    (key.to_text(), Self::from_yaml(Node { line: key.line, ..value }, path))
                };
                Data::Map(pairs.into_iter().map(field).collect())
            }
        };
        Self { data, place: Place { path: path.clone(), line: node.line } }
    }

    pub fn from_json(value: Value, place: &Place) -> Self {
        let data = match value {
            Value::Array(items) => Data::List(items.into_iter().map(|item| Self::from_json(item, place)).collect()),
            Value::Object(fields) => {
                Data::Map(fields.into_iter().map(|(name, value)| (name, Self::from_json(value, place))).collect())
            }
            scalar => Data::Scalar(js::normalised(scalar).into()),
        };
        Self { data, place: place.clone() }
    }

    pub fn to_json(&self) -> Value {
        match &self.data {
            Data::Scalar(value) => Value::clone(value),
            Data::List(items) => items.iter().map(Self::to_json).collect(),
            Data::Map(_) => self.to_object().into(),
        }
    }

    pub fn to_object(&self) -> Map<String, Value> {
        self.fields().iter().map(|(name, value)| (name.clone(), value.to_json())).collect()
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::Scalar(value) = &self.data { value.as_str() } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub fn is_true(&self) -> bool {
        matches!(&self.data, Data::Scalar(value) if **value == true)
    }

    pub fn fields(&self) -> &[(String, Self)] {
        if let Data::Map(fields) = &self.data { fields } else { &[] }
    }

    /// Returns the items of a list. Anything else is its own only item.
    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { std::slice::from_ref(self) }
    }

    /// Returns a field that is not null.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let (_, value) = self.fields().iter().find(|(key, _)| key == name)?;
        (!matches!(&value.data, Data::Scalar(value) if value.is_null())).then_some(value)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    /// Returns the items of a field, of which there are none if it is absent.
    pub fn each(&self, name: &str) -> &[Self] {
        self.get(name).map_or(&[], Self::items)
    }

    /// Returns the texts that a field lists, if it is there.
    pub fn texts(&self, name: &str) -> Option<Vec<String>> {
        Some(self.get(name)?.items().iter().filter_map(Self::as_str).map(Into::into).collect())
    }

    /// Makes one map of several. A later field replaces an earlier one of the same name, and takes its position.
    pub fn merged<'a>(maps: impl IntoIterator<Item = &'a Self>, place: &Place) -> Self {
        let mut fields = Vec::<(String, Self)>::new();
        for map in maps {
            let earlier = fields.len();
            for field in map.fields() {
                match fields[..earlier].iter_mut().find(|(name, _)| *name == field.0) {
                    Some(same) => same.clone_from(field),
                    None => fields.push(field.clone()),
                }
            }
        }
        Self { data: Data::Map(fields.into()), place: place.clone() }
    }

    /// Returns about how many bytes it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>()
            + match &self.data {
                Data::Scalar(_) => self.as_str().map_or(0, str::len),
                Data::List(items) => items.iter().map(Self::size).sum(),
                Data::Map(fields) => fields.iter().map(|(name, value)| name.len() + value.size()).sum(),
            }
    }

    /// Makes a copy in which `change` has replaced each item or field.
    pub fn map_parts<E>(&self, mut change: impl FnMut(&str, &Self) -> Result<Self, E>) -> Result<Self, E> {
        let data = match &self.data {
            Data::Scalar(_) => self.data.clone(),
            Data::List(items) => Data::List(items.iter().map(|item| change("", item)).collect::<Result<_, _>>()?),
            Data::Map(fields) => {
                let changed = fields.iter().map(|(name, value)| Ok((name.clone(), change(name, value)?)));
                Data::Map(changed.collect::<Result<_, _>>()?)
            }
        };
        Ok(Self { data, place: self.place.clone() })
    }
}
