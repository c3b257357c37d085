//! Deserializes a check from its written form: a map with one test and an optional `in`.

use std::fmt;

use schemars::{Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use specprobe_messages::tr;

use super::{Calls, Check, Step, Test, Text};

/// Deserializes a non-empty list. An empty list of things to test would pass or fail by accident.
pub(super) fn filled<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = Vec::deserialize(deserializer)?;
    if items.is_empty() { Err(D::Error::custom(tr!(check_list_empty))) } else { Ok(items) }
}

pub(super) fn single_calls<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Calls>, D::Error> {
    let calls: Vec<Calls> = filled(deserializer)?;
    let is_single = calls.iter().all(|calls| calls.bounds.is_open());
    if is_single { Ok(calls) } else { Err(D::Error::custom(tr!(check_listed_call_has_bound))) }
}

impl Serialize for Calls {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.tool.as_ref().filter(|_| self.takes_any_arguments() && self.bounds.is_open()) {
            Some(name) => name.serialize(serializer),
            None => Self::serialize(self, serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Calls {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CallsVisitor)
    }
}

struct CallsVisitor;

pub(super) fn or_a_name(schema: &mut Schema) {
    *schema = json_schema!({"anyOf": [{"type": "string"}, schema]});
}

impl<'de> Visitor<'de> for CallsVisitor {
    type Value = Calls;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&tr!(check_calls_expected), f)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Calls, E> {
        Text::deserialize(name.into_deserializer()).map(Calls::from)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Calls, A::Error> {
        Calls::deserialize(MapAccessDeserializer::new(map))
    }
}

impl<'de> Deserialize<'de> for Check {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(CheckVisitor)
    }
}

struct CheckVisitor;

impl<'de> Visitor<'de> for CheckVisitor {
    type Value = Check;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&tr!(check_expected), f)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Check, A::Error> {
        let (mut scope, mut test) = (Vec::new(), None);
        while let Some(key) = map.next_key::<String>()? {
            if key == "in" {
                scope = map.next_value_seed(Steps)?;
            } else if test.is_some() {
                return Err(A::Error::custom(tr!(check_has_several_tests, key)));
            } else {
                test = Some(Test::deserialize(MapAccessDeserializer::new(Entry { key: Some(key), map: &mut map }))?);
            }
        }
        let test = test.ok_or_else(|| A::Error::custom(tr!(check_has_no_test)))?;
        let is_unbounded = match &test {
            Test::Count(count) => count.bounds.is_open(),
            Test::Value(bounds) | Test::Sum(bounds) => bounds.is_open(),
            Test::Usage(limit) => limit.bounds.is_open(),
            Test::Dated(period) => period.from.or(period.to).is_none(),
            Test::AtLeast { count, .. } => *count == 0,
            _ => false,
        };
        if is_unbounded {
            return Err(A::Error::custom(tr!(check_has_no_bound)));
        }
        Ok(Check { scope, test })
    }
}

/// A single map entry whose key has already been read.
struct Entry<'m, A> {
    key: Option<String>,
    map: &'m mut A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Entry<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        self.key.take().map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

/// Deserializes a list of steps, or a single step.
struct Steps;

pub(super) fn steps_schema(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [generator.subschema_for::<Vec<Step>>(), generator.subschema_for::<Step>()]})
}

impl<'de> DeserializeSeed<'de> for Steps {
    type Value = Vec<Step>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<Step>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Steps {
    type Value = Vec<Step>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&tr!(check_step_expected), f)
    }

    fn visit_str<E: Error>(self, step: &str) -> Result<Vec<Step>, E> {
        Step::deserialize(step.into_deserializer()).map(|step| vec![step])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, steps: A) -> Result<Vec<Step>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(steps))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Vec<Step>, A::Error> {
        let mut steps = Vec::new();
        while let Some(key) = map.next_key()? {
            steps.push(Step::deserialize(MapAccessDeserializer::new(Entry { key: Some(key), map: &mut map }))?);
        }
        Ok(steps)
    }
}
