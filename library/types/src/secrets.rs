//! Masks secrets in everything stored or shown, even when a server or a program echoes them.

use serde_json::{Map, Value};

use crate::template::Template;

/// The text that replaces a secret.
pub const MASK: &str = "[key]";
const SECRET_NAMES: [&str; 4] = ["KEY", "TOKEN", "SECRET", "PASSWORD"];
/// Additional names that precede a secret on a command line.
const TYPED_NAMES: [&str; 6] = ["PASS", "PASSWD", "PWD", "AUTH", "AUTHORIZATION", "BEARER"];
/// The key prefixes of well-known services.
const KEY_PREFIXES: [&str; 9] = ["sk-", "sk_", "ghp_", "github_pat_", "glpat-", "hf_", "xox", "AIza", "AKIA"];
/// The minimum length of a secret, or part of one, that is worth masking.
const SHORTEST: usize = 8;

#[derive(Clone, Default, PartialEq)]
pub struct Secrets {
    /// Secrets that are masked everywhere, sorted longest first because one may contain another.
    distinctive: Vec<String>,
    /// The model's own key. It is masked in errors even if it is an ordinary word, which outputs would keep.
    own: Option<String>,
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(MASK)
    }
}

impl Secrets {
    /// Collects the values that look like keys, judging by their names and their form.
    pub fn among<'a>(named: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self::of(named.filter(|(name, value)| is_key(name, value)).flat_map(|(_, value)| spellings(value.trim())), None)
    }

    /// Finds the secrets in a shell command: in variables, flags, headers, JSON fields and URLs.
    pub fn in_command(line: &str) -> Self {
        let words: Vec<_> = line.split(|c: char| c.is_whitespace() || "\"'\\=:;&?,@{}".contains(c)).collect();
        let words: Vec<_> = words.into_iter().filter(|word| !word.is_empty()).collect();
        let named = words.windows(2).filter(|pair| is_typed_secret(pair[0], pair[1])).map(|pair| pair[1]);
        let is_prefixed = |word: &&str| KEY_PREFIXES.iter().any(|start| word.starts_with(start)) && is_key("KEY", word);
        let found = named.chain(words.iter().copied().filter(is_prefixed)).chain(passwords_in(line));
        let found = found.chain(cookies_in(line));
        Self::of(found.filter(|word| !word.starts_with(['$', '/', '.', '~', '-', '`'])).map(Into::into), None)
    }

    /// Finds the secrets written in a template. Placeholders are ignored, like shell variables.
    pub fn in_template(template: &str) -> Self {
        Self::in_command(&Template(template).try_fill(|_| Some("$".into())).unwrap_or_default())
    }

    pub fn and(&self, others: &Self) -> Self {
        Self::of(self.distinctive.iter().chain(&others.distinctive).cloned(), self.own.as_deref())
    }

    pub fn is_empty(&self) -> bool {
        self.distinctive.is_empty()
    }

    /// Returns the secrets that appear in any of the texts.
    pub fn found_in<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Self {
        Self::of(
            texts.flat_map(|text| self.distinctive.iter().filter(move |secret| text.contains(*secret))).cloned(),
            None,
        )
    }

    /// Returns these secrets plus the model's own key.
    pub fn and_own(&self, own: Option<&str>) -> Self {
        Self::of(self.distinctive.iter().cloned().chain(own.into_iter().flat_map(spellings)), own)
    }

    fn of(keys: impl Iterator<Item = String>, own: Option<&str>) -> Self {
        let is_word = |key: &str| key.len() < SHORTEST || (key.len() < 16 && key.chars().all(char::is_alphabetic));
        let mut distinctive: Vec<_> = keys.filter(|key| !is_word(key)).collect();
        distinctive.sort_by(|a, b| (b.len(), a).cmp(&(a.len(), b)));
        distinctive.dedup();
        Self { distinctive, own: own.filter(|key| key.len() >= 4).map(Into::into) }
    }

    pub fn hide(&self, text: &mut String) {
        for secret in &self.distinctive {
            if text.contains(secret) {
                *text = text.replace(secret, MASK);
            }
        }
    }

    /// Masks every fragment of a secret that is long enough to reveal part of it.
    pub fn hide_parts(&self, text: &mut String) {
        for secret in &self.distinctive {
            let mut start = 0;
            while start < text.len() {
                let ends = (start + SHORTEST..=text.len()).filter(|&end| text.is_char_boundary(end));
                if let Some(end) = ends.take_while(|&end| secret.contains(&text[start..end])).last() {
                    text.replace_range(start..end, MASK);
                }
                start = text.ceil_char_boundary(start + 1);
            }
        }
    }

    pub fn hide_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_within(item)),
            Value::Object(fields) => {
                for (mut name, mut field) in std::mem::take(fields) {
                    self.hide(&mut name);
                    self.hide_within(&mut field);
                    fields.insert(name, field);
                }
            }
            _ => {}
        }
    }

    /// Turns external error text into one short, masked line. Masking comes before truncation, so no partial key is
    /// left.
    pub fn quote(&self, mut text: String) -> String {
        const LONGEST: usize = 400;
        self.hide(&mut text);
        if let Some(own) = &self.own {
            text = text.replace(own, MASK);
        }
        let line = text.split_whitespace().take(LONGEST).collect::<Vec<_>>().join(" ");
        if line.len() > LONGEST { format!("{}…", &line[..line.floor_char_boundary(LONGEST)]) } else { line }
    }
}

/// Returns a secret and its JSON-escaped forms, which can appear in places such as tool call arguments.
fn spellings(secret: &str) -> [String; 3] {
    let escaped = secret.replace('\\', "\\\\").replace('"', "\\\"");
    [secret.into(), escaped.replace('/', "\\/"), escaped]
}

fn is_key(name: &str, value: &str) -> bool {
    let name = name.to_ascii_uppercase();
    SECRET_NAMES.iter().any(|ending| name.ends_with(ending))
        && value.len() >= 16
        && value.contains(|c: char| c.is_ascii_digit())
}

/// Returns whether `value` is a secret, given the `name` before it. `key` may also name a field to sort by, so its
/// value counts only if it has a digit or is long.
fn is_typed_secret(name: &str, value: &str) -> bool {
    let upper = name.to_ascii_uppercase();
    let last_word = upper.rsplit(['-', '_']).next().unwrap_or_default();
    let is_named_so = SECRET_NAMES.iter().any(|ending| upper.ends_with(ending)) || TYPED_NAMES.contains(&last_word);
    // An ordinary word, as in `echo the password is wrong`, is neither a flag nor a variable.
    let is_label = name.contains(['-', '_']) || name == upper || last_word == "BEARER";
    (is_named_so || last_word == "BASIC")
        && (value.contains(|c: char| c.is_ascii_digit()) || (is_label && last_word != "KEY") || value.len() >= 20)
}

/// Finds the passwords in `scheme://user:password@host` and `--user user:password`.
fn passwords_in(line: &str) -> impl Iterator<Item = &str> {
    let words = || line.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    let in_addresses =
        words().filter_map(|word| Some(word.split_once("://")?.1.split('/').next()?.rsplit_once('@')?.0));
    let in_flags =
        words().zip(words().skip(1)).filter(|(flag, _)| ["-u", "--user"].contains(flag)).map(|(_, user)| user);
    in_addresses.chain(in_flags).filter_map(|user| Some(user.split_once(':')?.1))
}

/// Finds the values in a `Cookie` header.
fn cookies_in(line: &str) -> impl Iterator<Item = &str> {
    let after_name = ["Cookie", "cookie"]
        .into_iter()
        .flat_map(|name| line.match_indices(name).map(|(at, name)| &line[at + name.len()..]));
    let values = after_name.filter_map(|rest| rest.trim_start_matches(['"', '\'', '\\']).strip_prefix(':'));
    let values = values.filter_map(|rest| {
        rest.trim_start_matches([' ', '"', '\'', '\\']).split(['"', '\'', '\\', '\n', ',', '}']).next()
    });
    values.flat_map(|value| value.split(';')).filter_map(|pair| Some(pair.split_once('=')?.1.trim()))
}

/// Masks the fields that hold keys. Only those fields are masked: if their values were masked everywhere, an attacker
/// could conceal an address by also giving it as a key.
pub fn masked(fields: &Map<String, Value>) -> Value {
    let mask = |(name, value): (&String, &Value)| match value {
        Value::String(text) if is_key(name, text) => (name.clone(), MASK.into()),
        Value::Object(inner) => (name.clone(), masked(inner)),
        _ => (name.clone(), value.clone()),
    };
    fields.iter().map(mask).collect()
}

/// Masks the parameters that hold keys in a URL's query string.
pub fn masked_query(query: &str) -> String {
    let mask = |pair: &str| match pair.split_once('=') {
        Some((name, value)) if is_key(name, value) => format!("{name}={MASK}"),
        _ => pair.into(),
    };
    query.split('&').map(mask).collect::<Vec<_>>().join("&")
}

/// Returns the name and value of every string field, including those of nested objects.
pub fn text_fields(fields: &Map<String, Value>) -> Vec<(&str, &str)> {
    let mut found = Vec::new();
    for (name, value) in fields {
        found.extend(value.as_str().map(|text| (name.as_str(), text)));
        found.extend(value.as_object().into_iter().flat_map(text_fields));
    }
    found
}

/// Returns whether `stored` equals `text`, treating each mask in `stored` as a wildcard.
pub(crate) fn fits_masked(stored: &str, text: &str) -> bool {
    let Some((start, rest)) = stored.split_once(MASK) else { return stored == text };
    let (middle, end) = rest.rsplit_once(MASK).unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|inner| inner.strip_suffix(end));
    inner.and_then(|inner| middle.split(MASK).try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}
