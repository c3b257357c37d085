//! The texts, patterns and schemas inside checks. Each is compiled only once.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use regex::{Regex, RegexBuilder};
use schemars::{JsonSchema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::text::Language;
use specprobe_types::{Template, Variable, Vars};

use super::Json;
use super::finding::{Finding, Found};
use super::fold::Needle;
use super::name::Name;

/// The minimum number of letters in a word that is inflected. Adding an ending to a shorter word usually makes a
/// different word: "a" and "as", "be" and "bed".
const SHORTEST_STEM: usize = 3;
const PATTERN_SIZE_LIMIT: usize = 4 << 20;

/// Fills in every placeholder, or returns the first that has no value.
fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> Result<String, String> {
    Template(template).try_fill(value).map_err(|placeholder| placeholder.written.into())
}

/// Returns a variable's text, or `None` if it is blank or a list. Nobody means to search for a list's JSON.
fn value_in(vars: &Vars, name: &str) -> Option<String> {
    let value = Variable::look_up(vars, name).filter(|value| !value.is_list())?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// A text to search for, or a name. `{{name}}` is a case variable.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Text(Arc<Prepared>);

#[derive(Debug)]
struct Prepared {
    written: String,
    /// The plain text, or the first unfilled placeholder as the error.
    plain: Result<String, String>,
    /// Built lazily, because most texts that a criterion suggests are never searched for.
    filled: OnceLock<Box<Filled>>,
    /// Whether the text came from filling a placeholder with a case's value.
    is_from_case: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Filled {
    pub text: String,
    pub needle: Needle,
    pub name: Name,
}

impl Text {
    /// Creates a text in which placeholders are variables.
    pub fn template(written: impl Into<String>) -> Self {
        Self::new(written.into(), false)
    }

    fn new(written: String, is_from_case: bool) -> Self {
        Self(Arc::new(Prepared { plain: fill(&written, |_| None), filled: OnceLock::new(), written, is_from_case }))
    }

    /// Creates a text in which nothing is treated as a placeholder.
    pub fn literal(text: &str) -> Self {
        Self::template(Template::escape(text))
    }

    /// Returns the text, including any unfilled placeholders.
    pub fn as_str(&self) -> &str {
        self.0.plain.as_ref().unwrap_or(&self.0.written)
    }

    /// Returns whether the text ends in an English word that can be inflected, or in a variable that might be one.
    pub fn has_forms(&self) -> bool {
        let written = self.as_str().trim_end();
        written.ends_with("}}") || written.bytes().rev().take_while(u8::is_ascii_alphabetic).count() >= SHORTEST_STEM
    }

    pub(super) fn bind(&self, vars: &Vars) -> Self {
        if self.0.plain.is_ok() {
            return self.clone();
        }
        let filled = fill(&self.0.written, |name| value_in(vars, name));
        filled.map_or_else(|_| self.clone(), |text| Self::new(Template::escape(&text), true))
    }

    pub(super) fn is_from_case(&self) -> bool {
        self.0.is_from_case
    }

    /// Returns the variable's value if the text is exactly one placeholder.
    pub(super) fn variable<'v>(&self, vars: &'v Vars) -> Option<Cow<'v, Variable>> {
        let written = self.0.written.trim();
        let lone = Template(written).leading_placeholder().filter(|placeholder| placeholder.written == written)?;
        Variable::look_up(vars, lone.name)
    }

    /// Binds the variables. If the text is a placeholder for a list, returns one text per item.
    pub(super) fn bind_each(&self, vars: &Vars) -> Vec<Self> {
        let items = self.variable(vars).and_then(|variable| variable.items()).unwrap_or_default();
        let items = items.iter().map(|item| item.trim()).filter(|item| !item.is_empty());
        let texts: Vec<_> = items.map(Self::literal).collect();
        if texts.is_empty() { vec![self.bind(vars)] } else { texts }
    }

    pub(super) fn filled(&self, language: Language) -> Found<Cow<'_, Filled>> {
        let text = self.0.plain.as_ref().map_err(|placeholder| Finding::unbound(placeholder, language))?;
        let prepare = || Filled { needle: Needle::new(text), name: Name::new(text), text: text.clone() };
        // A large suite has very many texts from cases, and each is used for only a few outputs.
        Ok(match self.0.is_from_case {
            true => Cow::Owned(prepare()),
            false => Cow::Borrowed(self.0.filled.get_or_init(|| prepare().into())),
        })
    }
}

impl TryFrom<String> for Text {
    type Error = UiText;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        if written.trim().is_empty() { Err(tr!(check_text_empty)) } else { Ok(Self::template(written)) }
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.0.written.clone()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.0.written == other.0.written
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "“{}”", self.as_str())
    }
}

/// A regular expression in the syntax of the `regex` crate, which matches in linear time.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    written: String,
    regex: Result<Arc<Regex>, String>,
}

impl Pattern {
    pub fn as_str(&self) -> &str {
        &self.written
    }

    pub(super) fn bind(&self, vars: &Vars) -> Self {
        if self.regex.is_ok() {
            return self.clone();
        }
        let filled =
            fill(&self.written, |name| value_in(vars, name).map(|value| format!("(?:{})", regex::escape(&value))));
        filled.ok().and_then(|written| Self::try_from(written).ok()).unwrap_or_else(|| self.clone())
    }

    pub(super) fn regex(&self, language: Language) -> Found<&Regex> {
        self.regex.as_deref().map_err(|placeholder| Finding::unbound(placeholder, language))
    }
}

impl TryFrom<String> for Pattern {
    type Error = UiText;

    fn try_from(written: String) -> Result<Self, UiText> {
        let sample = fill(&written, |_| Some("x".into())).map_err(UiText::verbatim)?;
        let regex =
            RegexBuilder::new(&sample).size_limit(PATTERN_SIZE_LIMIT).crlf(true).build().map_err(|error| {
                tr!(check_bad_pattern, cause = error.to_string().lines().last().unwrap_or_default())
            })?;
        Ok(Self { regex: fill(&written, |_| None).map(|_| Arc::new(regex)), written })
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.written
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct Schema(Arc<(Value, jsonschema::Validator)>);

impl Schema {
    /// Describes the first place where `value` violates the schema, or returns `None` if it is valid.
    pub fn violation(&self, value: &Value) -> Option<String> {
        let error = self.0.1.validate(value).err()?;
        Some(format!("${}: {}", error.instance_path().to_string().replace('/', "."), error.masked()))
    }
}

impl TryFrom<Value> for Schema {
    type Error = UiText;

    fn try_from(schema: Value) -> Result<Self, UiText> {
        let validator = jsonschema::options()
            .should_validate_formats(true)
            .with_pattern_options(jsonschema::PatternOptions::regex())
            .build(&schema)
            .map_err(|error| tr!(check_bad_schema, cause = error.to_string()))?;
        Ok(Self(Arc::new((schema, validator))))
    }
}

impl From<Schema> for Value {
    fn from(schema: Schema) -> Self {
        schema.0.0.clone()
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

macro_rules! written_as {
    ($($type:ty => $json:tt),*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({"type": $json})
            }
        }
    )*};
}
written_as!(
    Text => "string", Pattern => "string", Schema => "object",
    Json => ["object", "array", "string", "number", "boolean", "null"]
);
