//! Extracts the patterns of the step definitions in a team's test code.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_types::Problem;

use super::files::files;
use crate::words::pattern;

const SOURCES: [&str; 14] =
    ["rb", "js", "mjs", "cjs", "ts", "tsx", "py", "java", "kt", "scala", "go", "rs", "cs", "php"];

/// Matches a step definition (a call, decorator, annotation or attribute) and captures its pattern literal.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r##"(?x)
        (?:\b(?:Given|When|Then|And|But|Step|StepDefinition|defineStep|假如|假设|假定|当|那么|而且|并且)|[@\[](?:given|when|then|step))
        [\ \t]*\(?\s*(?<wrapper>(?:[\w.]+\s*[=(]\s*)?)
        (?: r\#"(?<hashed>.*?)"\# | @"(?<verbatim>(?:[^"\n]|"")*)" | `(?<backticked>[^`\n]*)`
          | (?<raw>r)?u?(?:"(?<double>(?:[^"\\\n]|\\.)*)"|'(?<single>(?:[^'\\\n]|\\.)*)')
          | /(?<slashed>(?:[^/\\\n]|\\.)+)/ )
        | \*\ @(?:Given|When|Then)\ +(?<bare>[^/\s].*)"##,
    )
});
/// Matches one piece of a Cucumber expression or similar pattern: a parameter, optional text, alternatives, or any
/// other character.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\\(?<escaped>.)|\{(?<parameter>[^{}]*)\}|\B:(?<named>[a-z]\w*)|\((?<optional>[^()]*)\)|(?<choice>\w+(?:/\w+)+)|.",
    )
});

#[derive(Default)]
pub struct StepDefinitions {
    patterns: Vec<Regex>,
    /// The number of definitions that were skipped because they use look-around or other unsupported syntax.
    pub unread: usize,
}

impl StepDefinitions {
    /// Reads step definitions from source files and folders.
    pub fn read(paths: &[PathBuf], encoding: Encoding) -> Result<Self, Problem> {
        let mut definitions = Self::default();
        for file in files(paths, &SOURCES) {
            definitions.add(&file::read(&file?, encoding, DOCUMENT_LIMIT)?);
        }
        Ok(definitions)
    }

    fn add(&mut self, source: &str) {
        for found in DEFINITION.captures_iter(source) {
            match Regex::new(&to_regex(&found)) {
                Ok(regex) => self.patterns.push(regex),
                Err(_) => self.unread += 1,
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub(super) fn matches(&self, step: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.is_match(step))
    }
}

fn to_regex(found: &Captures) -> String {
    let group = |name| found.name(name).map(|part| part.as_str());
    if let Some(regex) = group("slashed") {
        return regex.into();
    }
    let literal = match (group("double").or(group("single")), group("verbatim")) {
        (Some(quoted), _) if group("raw").is_some() => quoted.into(),
        (Some(quoted), _) => quoted
            .split(r"\\")
            .map(|part| part.replace("\\\"", "\"").replace("\\'", "'"))
            .collect::<Vec<_>>()
            .join(r"\"),
        (_, Some(verbatim)) => verbatim.replace("\"\"", "\""),
        _ => group("hashed").or(group("backticked")).or(group("bare")).unwrap_or_default().trim().into(),
    };
    let literal = literal.strip_prefix("/^").and_then(|rest| rest.strip_suffix('/')).unwrap_or(&literal);
    let is_regex = group("wrapper").is_some_and(|name| name.starts_with("re") || name.contains(".re("))
        || literal.starts_with('^')
        || literal.ends_with('$')
        || ["(.*", "(.+", r"(\", "([", "(?"].iter().any(|group| literal.contains(group));
    format!("^(?:{})$", if is_regex { literal.into() } else { PIECE.replace_all(literal, piece_to_regex) })
}

/// Converts one piece to a regular expression. Parentheses and slashes are syntax in Cucumber but plain text in behave,
/// so both readings match.
fn piece_to_regex(piece: &Captures) -> String {
    let group = |name| piece.name(name).map(|part| part.as_str());
    let written = regex::escape(group("escaped").unwrap_or(&piece[0]));
    match (group("parameter"), group("optional"), group("choice")) {
        (Some("int"), ..) => r"-?[0-9]+".into(),
        (Some("float" | "double"), ..) => r"-?[0-9]*\.?[0-9]+".into(),
        (Some("word"), ..) => r"[^ ]+".into(),
        (Some("string"), ..) => r#"(?:".*"|'.*')"#.into(),
        (Some(_), ..) => ".*".into(),
        (_, Some(optional), _) => format!("(?:{written}|{})?", regex::escape(optional)),
        (.., Some(choice)) => format!("(?:{written}|{})", choice.replace('/', "|")),
        _ if group("named").is_some() => r#"(?:".*"|'.*'|[^ ]+)"#.into(),
        _ => written,
    }
}
