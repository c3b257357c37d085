//! Text with `{{name}}` placeholders.

use std::borrow::Cow;

use crate::variable::{Variable, Vars};

/// Text in which `{{name}}` stands for a variable's value, and `{{{{` for two braces.
#[derive(Clone, Copy, Debug)]
pub struct Template<'a>(pub &'a str);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placeholder<'a> {
    /// The name without surrounding spaces.
    pub name: &'a str,
    /// The placeholder as written in the template, including its braces.
    pub written: &'a str,
}

enum Part<'a> {
    Text(&'a str),
    Placeholder(Placeholder<'a>),
}

impl Placeholder<'_> {
    /// Returns whether this could be a variable name or path, rather than an expression for another template engine.
    pub fn is_name(&self) -> bool {
        self.name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && self.name.chars().all(|c| c.is_alphanumeric() || "_- .[]".contains(c))
    }
}

impl<'a> Template<'a> {
    /// Escapes `text` so that filling it as a template gives back the same text.
    pub fn escape(text: &str) -> String {
        text.replace("{{", "{{{{")
    }

    /// Returns the placeholder at the start of the template, if there is one.
    pub fn leading_placeholder(self) -> Option<Placeholder<'a>> {
        let inside = self.0.strip_prefix("{{")?;
        // A name cannot contain `{`, so stopping at the next one keeps parsing linear in the template's length.
        let (name, _) = inside[..inside.find('{').unwrap_or(inside.len())].split_once("}}")?;
        (!name.trim().is_empty()).then(|| Placeholder { name: name.trim(), written: &self.0[..name.len() + 4] })
    }

    pub fn placeholders(self) -> impl Iterator<Item = Placeholder<'a>> {
        self.parts().filter_map(|part| if let Part::Placeholder(found) = part { Some(found) } else { None })
    }

    /// Fills in each placeholder that `vars` defines, and leaves the others. Values are never read as templates.
    pub fn fill(self, vars: &Vars) -> String {
        self.fill_with(vars, str::to_owned)
    }

    /// Fills the template like [`Self::fill`]. If the template is valid JSON, values are escaped to keep it valid.
    pub fn fill_data(self, vars: &Vars) -> String {
        if !self.0.starts_with(['{', '[']) || serde_json::from_str::<serde::de::IgnoredAny>(self.0).is_err() {
            return self.fill(vars);
        }
        self.fill_with(vars, |value| {
            let quoted = serde_json::Value::from(value).to_string();
            quoted[1..quoted.len() - 1].into()
        })
    }

    fn fill_with(self, vars: &Vars, write: impl Fn(&str) -> String) -> String {
        let text = |part| match part {
            Part::Text(text) => Cow::Borrowed(text),
            Part::Placeholder(Placeholder { name, written }) => {
                Variable::look_up(vars, name).map_or(written.into(), |value| write(&value).into())
            }
        };
        self.parts().map(text).collect()
    }

    /// Fills in every placeholder, or returns the first one for which `value` gives `None`.
    pub fn try_fill(self, value: impl Fn(&str) -> Option<String>) -> Result<String, Placeholder<'a>> {
        let text = |part| match part {
            Part::Text(text) => Ok(Cow::Borrowed(text)),
            Part::Placeholder(placeholder) => value(placeholder.name).map(Cow::Owned).ok_or(placeholder),
        };
        self.parts().map(text).collect()
    }

    fn parts(self) -> impl Iterator<Item = Part<'a>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (part, length) = match rest.find("{{") {
                None if rest.is_empty() => return None,
                None => (Part::Text(rest), rest.len()),
                Some(start @ 1..) => (Part::Text(&rest[..start]), start),
                Some(0) if rest.starts_with("{{{{") => (Part::Text("{{"), 4),
                Some(0) => match Template(rest).leading_placeholder() {
                    Some(placeholder) => (Part::Placeholder(placeholder), placeholder.written.len()),
                    None => (Part::Text("{"), 1),
                },
            };
            rest = &rest[length..];
            Some(part)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_names_are_filled_in_and_the_rest_stays() {
        let vars = Vars::from([("name".into(), "{{city}}".into()), ("city".into(), "北京".into())]);
        for (template, filled) in [
            ("{{ name }} in {{city}}", "{{city}} in 北京"),
            (r#"{"to": {{{city}}}}"#, r#"{"to": {北京}}"#),
            ("{{other}} {{}} {{city", "{{other}} {{}} {{city"),
            ("{{{{city}}", "{{city}}"),
        ] {
            assert_eq!(Template(template).fill(&vars), filled);
        }
        assert_eq!(Template("a {{ b }}").try_fill(|_| None), Err(Placeholder { name: "b", written: "{{ b }}" }));
    }

    #[test]
    fn any_escaped_text_stands_for_itself() {
        let pieces = ["{", "}", "{{", "}}", "a", " ", "名"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..10)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(Template(&Template::escape(&text)).try_fill(|_| None), Ok(text));
        }
    }
}
