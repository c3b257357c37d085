//! The APIs and fields that a step names, and whether a text has them too.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::words::pattern;

/// A route after an HTTP method, or one that starts as APIs do.
static ROUTE: LazyLock<Regex> = LazyLock::new(|| {
    let rest = r"[A-Za-z0-9_\-/{}:<>.]*";
    pattern(&format!(
        r#"(?-u:\b)(?:GET|POST|PUT|PATCH|DELETE)(?-u:\b)[^/]{{0,24}}?(/[A-Za-z]{rest})|(?:^|[^A-Za-z0-9_./])(/(?:api|v\d+)/{rest})"#
    ))
});
/// `snake_case`, `camelCase`, or a word that is called a field.
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"["'`“]([A-Za-z]\w*)["'`”]"#;
    pattern(&format!(
        r"(?:^|[^A-Za-z0-9_/.<\-])([a-z][a-z0-9]*(?:_[a-z0-9]+)+|[a-z]{{2,}}(?:[A-Z][a-z0-9]+)+)(?-u:\b)(\.[a-z]|/)?|{word} ?(?:field|parameter|字段|参数)|(?:field|parameter|字段|参数) ?{word}"
    ))
});
static ANY_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"/[A-Za-z][A-Za-z0-9_\-/{}:<>]*"));

pub fn used(step: &str) -> Vec<String> {
    let routes = ROUTE.captures_iter(step).filter_map(|found| found.get(1).or(found.get(2)));
    // A name that goes on as `.txt` or `/` is a file's.
    let fields = FIELD.captures_iter(step).filter(|found| found.get(2).is_none());
    let fields = fields.filter_map(|found| found.get(1).or(found.get(3)).or(found.get(4)));
    routes.chain(fields).map(|name| name.as_str().trim_end_matches(['.', ':', '/']).into()).collect()
}

pub struct KnownNames {
    words: HashSet<String>,
    paths: HashSet<String>,
}

impl KnownNames {
    pub fn new(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(String::from).collect();
        Self {
            words,
            paths: ANY_PATH.find_iter(text).map(|path| path.as_str().trim_end_matches([':', '/']).into()).collect(),
        }
    }

    /// `/orders/17` is the same route as `/orders/{id}`.
    pub fn holds(&self, name: &str) -> bool {
        let is_parameter =
            |part: &str| part.starts_with(['{', ':', '<']) || part.starts_with(|c: char| c.is_ascii_digit());
        let is_same = |known: &String| {
            known.matches('/').count() == name.matches('/').count()
                && known.split('/').zip(name.split('/')).all(|(known, part)| known == part || is_parameter(known))
        };
        if name.starts_with('/') { self.paths.iter().any(is_same) } else { self.words.contains(name) }
    }
}
