//! Nunjucks templates, rendered by minijinja. Where the two differ, this gives what Nunjucks gives, or an error.

use std::collections::HashSet;
use std::convert::Infallible;
use std::io;
use std::sync::LazyLock;

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior};
use regex::{Captures, Regex};
use serde_json::{Map, Value};
use specprobe_messages::tr;

use super::{filters, js};
use crate::file::DOCUMENT_LIMIT;

/// The most steps that one template may take. Making a long text counts as many.
const FUEL: u64 = 1_000_000;
/// The most operators in one tag, and the most `elif` tags in one template. minijinja recurses once for each.
const CHAIN_LIMIT: usize = 100;

macro_rules! pattern {
    ($name:ident = $source:expr) => {
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("the pattern is valid"));
    };
}

// What is never closed takes the rest of the text, so that the rest is not searched again for each later tag.
pattern!(TAG = r"(?s)\{%-?\s*raw\s*-?%\}.*?(?:\{%-?\s*endraw\s*-?%\}|\z)|(?<code>\{\{.*?\}\}|\{%.*?%\})|\{[{%].*");
pattern!(PAIRS = r"(?s)^(\{%-?\s*for\s+\w+\s*,\s*\w+\s+in\s)(.*?)(-?%\})$");
pattern!(
    JAVASCRIPT = r#"(?x) "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | [=!]== | \belseif\b | \.length\b
        | (?<compared>(?:\b(?:if|elif|and|or|not)\s|\(|\{\{)\s*[\w.]+) \s* (?<operator>[=!<>]=|[<>]) \s*
          (?<number>-?\d+(?:\.\d+)?\b | ['"]-?\d+(?:\.\d+)?['"])"#
);
pattern!(OPERATOR = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<operator>[-+*/%~.|\[(<>]|\b(?:and|or|not|if|is|in)\b)"#);
pattern!(PRINTED = r"^\{\{-?\s*(\w+)\s*-?\}\}$");
pattern!(BRANCH = r"\{%[-+]?\s*el(?:se)?if\b");
pattern!(ASSIGNMENT = r"\{%-?\s*set\s+(\w+)");
pattern!(ENVIRONMENT = r#"\benv(?:\.(\w+)|\[['"]([^'"]+)['"]\])"#);

#[derive(Clone)]
pub struct Nunjucks {
    engine: Environment<'static>,
    env: Map<String, Value>,
    /// A variable that `env` lacks is known not to be set.
    is_env_whole: bool,
}

impl Nunjucks {
    /// Templates see `env` as the environment.
    pub fn new(env: Map<String, Value>) -> Self {
        let mut engine = Environment::empty();
        let syntax = SyntaxConfig::builder().keep_trailing_newline(true).build();
        engine.set_syntax(syntax.expect("the delimiters are the usual ones"));
        engine.set_auto_escape_callback(|_| AutoEscape::None);
        engine.set_undefined_behavior(UndefinedBehavior::Chainable);
        engine.set_fuel(Some(FUEL));
        // A template's name is its text, so each is compiled once.
        engine.set_auto_reload(false);
        engine.set_loader(|template| for_minijinja(template).map(Some));
        engine.add_global("env", filters::from_json(&env.clone().into()));
        filters::add_to(&mut engine);
        Self { engine, env, is_env_whole: false }
    }

    /// As [`Self::new`], where `env` has every variable that is set and that a template names.
    pub fn with_whole_env(env: Map<String, Value>) -> Self {
        Self { is_env_whole: true, ..Self::new(env) }
    }

    pub fn is_template(text: &str) -> bool {
        text.match_indices('{').any(|(at, _)| text[at + 1..].starts_with(['{', '%', '#']))
    }

    /// Renders a template. The error says why it cannot be.
    pub fn render(&self, template: &str, vars: &Map<String, Value>) -> Result<String, String> {
        if !Self::is_template(template) {
            return Ok(template.into());
        }
        let used = vars.iter().filter(|(name, _)| template.contains(name.as_str()));
        let vars = minijinja::Value::from_pairs(used.map(|(name, value)| (name.as_str(), filters::from_json(value))));
        let mut output = Bounded(Vec::new());
        let rendered = self.engine.get_template(template).and_then(|found| found.render_captured_to(vars, &mut output));
        rendered.map_err(|error| error.detail().map_or_else(|| error.kind().to_string(), Into::into))?;
        String::from_utf8(output.0).map_err(|error| error.to_string())
    }

    /// Renders every text within a value.
    pub fn render_within(&self, value: &Value, vars: &Map<String, Value>) -> Result<Value, String> {
        js::map_texts(value, &|text| self.render(text, vars).map(Value::from))
    }

    /// Renders only what names a variable of the environment, as in `{{ env.HOST }}`. An unknown one stays as it is.
    pub fn fill_env(&self, text: &str) -> String {
        let fill = |tag: &Captures| {
            let is_known = |name| self.env.contains_key(name) || (self.is_env_whole && tag[0].contains('|'));
            let is_filled = tag[0].starts_with("{{") && env_names(&tag[0]).next().is_some_and(is_known);
            is_filled.then(|| self.render(&tag[0], &Map::new()).ok()).flatten().unwrap_or_else(|| tag[0].into())
        };
        if text.contains("env") { TAG.replace_all(text, fill).into() } else { text.into() }
    }

    pub fn fill_env_within(&self, value: &Value) -> Value {
        let Ok(filled) = js::map_texts::<Infallible>(value, &|text| Ok(self.fill_env(text).into()));
        filled
    }

    /// Returns a variable of the environment that a text names and that is not known.
    pub fn unknown_env<'t>(&self, text: &'t str) -> Option<&'t str> {
        env_names(text).find(|name| !self.env.contains_key(*name))
    }
}

/// Returns the variables of the environment that the templates in a text name.
pub fn env_names(text: &str) -> impl Iterator<Item = &str> {
    let tags = text.contains("env").then(|| TAG.captures_iter(text)).into_iter().flatten();
    let names = tags.filter_map(|tag| tag.name("code")).flat_map(|code| ENVIRONMENT.captures_iter(code.as_str()));
    names.filter_map(|name| Some(name.get(1).or(name.get(2))?.as_str()))
}

/// Returns the variables that a template prints as they are. There are none if it has statements, which may define them.
pub(super) fn printed_names(template: &str) -> impl Iterator<Item = &str> {
    let tags = (!template.contains("{%")).then(|| TAG.find_iter(template)).into_iter().flatten();
    tags.filter_map(|tag| Some(PRINTED.captures(tag.as_str())?.get(1)?.as_str()))
}

/// Rewrites what Nunjucks has from JavaScript. The filters whose names begin with `js_` do the work.
fn for_minijinja(template: &str) -> Result<String, Error> {
    ensure_shallow(template)?;
    let mut assigned = HashSet::new();
    let mut names = ASSIGNMENT.captures_iter(template).filter_map(|found| found.get(1));
    // In Nunjucks, what a loop assigns outlives the loop.
    if let Some(name) = names.find(|name| !assigned.insert(name.as_str())).filter(|_| template.contains("endfor")) {
        return Err(Error::new(ErrorKind::InvalidOperation, format!("set {}", name.as_str())));
    }
    let word = |found: &Captures| match (&found[0], found.name("operator")) {
        (_, Some(operator)) => {
            let compared = found["compared"].replace(".length", "|js_length");
            let (operator, number) = (operator.as_str(), &found["number"]);
            match number.starts_with(['\'', '"']) {
                true if ["==", "!="].contains(&operator) => format!("{compared}|js_digits {operator} {number}"),
                true => format!("{compared} {operator} {number}"),
                false => format!("{compared}|js_number({operator:?}) {operator} {number}"),
            }
        }
        ("===" | "!==", _) => found[0][..2].into(),
        ("elseif", _) => "elif".into(),
        (".length", _) => "|js_length".into(),
        (text, _) => text.into(),
    };
    let tag = |tag: &Captures| match tag.name("code") {
        Some(code) => JAVASCRIPT.replace_all(&PAIRS.replace(code.as_str(), "$1($2)|js_pairs $3"), word).into_owned(),
        None => tag[0].into(),
    };
    Ok(TAG.replace_all(template, tag).into())
}

/// Refuses a template that would overflow the stack.
fn ensure_shallow(template: &str) -> Result<(), Error> {
    let operators = |code: &str| OPERATOR.captures_iter(code).filter(|found| found.name("operator").is_some()).count();
    let tags = TAG.captures_iter(template).filter_map(|tag| Some(tag.name("code")?.as_str()));
    let longest = tags.filter(|code| code.len() > CHAIN_LIMIT).map(operators).max().unwrap_or_default();
    match longest.max(BRANCH.find_iter(template).count()) {
        ..=CHAIN_LIMIT => Ok(()),
        _ => Err(Error::new(
            ErrorKind::InvalidOperation,
            tr!(promptfoo_template_too_deep, limit = CHAIN_LIMIT).in_english(),
        )),
    }
}

/// Takes no more than a document may hold.
struct Bounded(Vec<u8>);

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match (self.0.len() + bytes.len()) as u64 {
            ..=DOCUMENT_LIMIT => self.0.write(bytes),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
