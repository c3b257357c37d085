//! JSONPath (RFC 9535), which users write to select values from an application's JSON.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;
use specprobe_messages::{UiText, tr};

/// The maximum number of filters and parentheses in a path. It is limited because the parser recurses into each.
const MOST_NESTED: usize = 8;

#[derive(Clone, Debug)]
pub struct JsonPath {
    written: String,
    parsed: serde_json_path::JsonPath,
}

impl JsonPath {
    /// Returns the selected values in document order.
    pub fn select<'a>(&self, json: &'a Value) -> Vec<&'a Value> {
        self.parsed.query(json).all()
    }
}

impl FromStr for JsonPath {
    type Err = UiText;

    fn from_str(path: &str) -> Result<Self, UiText> {
        if path.matches(['?', '(']).count() > MOST_NESTED {
            return Err(tr!(json_path_too_intricate, limit = MOST_NESTED));
        }
        let invalid =
            |error: serde_json_path::ParseError| tr!(json_path_invalid, path, position = error.position() + 1);
        Ok(Self { written: path.into(), parsed: path.parse().map_err(invalid)? })
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.written.fmt(f)
    }
}
