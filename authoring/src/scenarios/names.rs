//! Finds the APIs and fields that a step names, and checks whether a reference text has them too.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::words::pattern;

/// Matches a route after an HTTP method, or one that starts with `/api/` or a version such as `/v1/`.
static ROUTE: LazyLock<Regex> = LazyLock::new(|| {
    let rest = r"[A-Za-z0-9_\-/{}:<>.]*";
    pattern(&format!(
        r#"(?-u:\b)(?:GET|POST|PUT|PATCH|DELETE)(?-u:\b)[^/]{{0,24}}?(/[A-Za-z]{rest})|(?:^|[^A-Za-z0-9_./])(/(?:api|v\d+)/{rest})"#
    ))
});
/// Matches a name in `snake_case` or `camelCase`, or a quoted word next to "field" or "parameter".
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    let word = r#"["'`“]([A-Za-z]\w*)["'`”]"#;
    pattern(&format!(
        r"(?:^|[^A-Za-z0-9_/.<\-])([a-z][a-z0-9]*(?:_[a-z0-9]+)+|[a-z]{{2,}}(?:[A-Z][a-z0-9]+)+)(?-u:\b)(\.[a-z]|/)?|{word} ?(?:field|parameter|字段|参数)|(?:field|parameter|字段|参数) ?{word}"
    ))
});
static ANY_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"/[A-Za-z][A-Za-z0-9_\-/{}:<>]*"));
/// Matches a name that contains a parameter, such as `user_{tenant_id}` or `<env>_orders`.
static NAME_PATTERN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([A-Za-z0-9_]*)(?:(?:\$?\{+\w+\}+|<\w+>)_?)*(?:\$?\{+\w+\}+|<\w+>)([A-Za-z0-9_]*)"));

pub fn used(step: &str) -> Vec<String> {
    let routes = ROUTE.captures_iter(step).filter_map(|found| found.get(1).or(found.get(2)));
    // A name that is followed by an extension or a `/` is a file name, not a field.
    let fields = FIELD.captures_iter(step).filter(|found| found.get(2).is_none());
    let fields = fields.filter_map(|found| found.get(1).or(found.get(3)).or(found.get(4)));
    routes.chain(fields).map(|name| name.as_str().trim_end_matches(['.', ':', '/']).into()).collect()
}

pub struct KnownNames {
    is_blank: bool,
    words: HashSet<String>,
    paths: HashSet<String>,
    /// The prefix and suffix of each name that contains parameters.
    patterns: Vec<(String, String)>,
}

impl KnownNames {
    pub fn new(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(String::from).collect();
        // Keep only patterns joined by an underscore. A lone parameter, or an HTML tag beside a word, is not a name.
        let ends = NAME_PATTERN.captures_iter(text).map(|found| (found[1].to_owned(), found[2].to_owned()));
        let is_joined = |(start, end): &(String, String)| {
            start.len() > 1 && start.ends_with('_') || end.len() > 1 && end.starts_with('_')
        };
        Self {
            is_blank: text.trim().is_empty(),
            words,
            patterns: ends.filter(is_joined).collect(),
            paths: ANY_PATH.find_iter(text).map(|path| path.as_str().trim_end_matches([':', '/']).into()).collect(),
        }
    }

    /// Returns whether the text was blank.
    pub fn is_empty(&self) -> bool {
        self.is_blank
    }

    /// Returns whether the text has this name. `/orders/{id}` covers `/orders/17`, and `user_{tenant}` covers
    /// `user_acme`.
    pub fn holds(&self, name: &str) -> bool {
        let is_parameter =
            |part: &str| part.starts_with(['{', ':', '<']) || part.starts_with(|c: char| c.is_ascii_digit());
        let is_same = |known: &String| {
            known.matches('/').count() == name.matches('/').count()
                && known.split('/').zip(name.split('/')).all(|(known, part)| known == part || is_parameter(known))
        };
        let fits = |(start, end): &(String, String)| {
            name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)).is_some_and(|value| !value.is_empty())
        };
        match name.starts_with('/') {
            true => self.paths.iter().any(is_same),
            false => self.words.contains(name) || self.patterns.iter().any(fits),
        }
    }
}
