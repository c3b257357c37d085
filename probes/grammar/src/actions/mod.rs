//! The right-hand side of a rule: an expression that builds a phrase's meaning from the meanings of its parts.
//!
//! A function returns `None` if its arguments make no sense together, which rejects the phrase.

mod amounts;
mod application;
mod demands;
mod texts;

use std::ops::Range;

use serde::de::DeserializeOwned;
use specprobe_checks::Test;

use crate::meaning::Meaning;
use crate::requirement::Demand;

pub enum Action {
    Constant(Meaning),
    /// The meaning of the part with this name.
    Part(&'static str),
    Call(Function, Vec<Action>),
}

type Function = fn(&Call) -> Option<Meaning>;

/// The input to an action function.
pub struct Call<'c> {
    /// The arguments, omitting optional parts that did not match. If all are omitted, the call itself is skipped.
    arguments: Vec<Meaning>,
    /// The words that the rule matched.
    words: &'c str,
    span: &'c Range<usize>,
}

impl Call<'_> {
    fn at(&self, index: usize) -> &Meaning {
        self.arguments.get(index).unwrap_or(&Meaning::Nothing)
    }

    /// Returns the arguments, with each list replaced by its items.
    fn items(&self) -> impl Iterator<Item = &Meaning> {
        self.arguments.iter().flat_map(Meaning::items)
    }
}

impl Action {
    /// Parses an action expression from a rule file.
    pub fn read(mut source: &'static str) -> Self {
        let action = Self::read_from(&mut source);
        assert!(source.is_empty(), "an action goes on with {source}");
        action
    }

    fn read_from(rest: &mut &'static str) -> Self {
        if let Some((constant, after)) = rest.strip_prefix('"').and_then(|inside| inside.split_once('"')) {
            *rest = after;
            return Self::Constant(Meaning::Constant(constant));
        }
        let name;
        (name, *rest) = rest.split_at(rest.find(['(', ',', ')']).unwrap_or(rest.len()));
        let mut arguments = Vec::new();
        if rest.starts_with('(') {
            while !rest.starts_with(')') {
                *rest = rest[1..].trim_start();
                arguments.push(Self::read_from(rest));
            }
            *rest = &rest[1..];
        }
        match name.as_bytes()[0] {
            b'#' => Self::Constant(Meaning::Unit(named(&name[1..]))),
            b'@' => Self::Constant(Meaning::Demand(Demand::Test(Test::Is(named(&name[1..]))))),
            b'A'..=b'Z' => Self::Part(name),
            b'a'..=b'z' => {
                let families = [amounts::function, texts::function, demands::function, application::function];
                let function = families.iter().find_map(|family| family(name));
                Self::Call(function.unwrap_or_else(|| panic!("there is no function {name}")), arguments)
            }
            _ => Self::Constant(name.parse::<f64>().expect("a number").into()),
        }
    }

    /// Builds the meaning of the phrase at `span` in `text`. `part` looks up the meaning of one of its parts.
    pub fn apply(&self, part: &dyn Fn(&str) -> Option<Meaning>, text: &str, span: &Range<usize>) -> Option<Meaning> {
        match self {
            Self::Constant(meaning) => Some(meaning.clone()),
            Self::Part(name) => part(name),
            Self::Call(function, written) => {
                let arguments = written.iter().map(|argument| argument.apply(part, text, span));
                let arguments = arguments.filter(|meaning| *meaning != Some(Meaning::Nothing));
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                if arguments.is_empty() && !written.is_empty() {
                    return Some(Meaning::Nothing);
                }
                function(&Call { arguments, words: &text[span.clone()], span })
            }
        }
    }
}

/// Looks up a unit, form or measure by its name in the check language.
fn named<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_value(name.into()).unwrap_or_else(|_| panic!("the check language has no {name}"))
}
