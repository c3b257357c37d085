//! Decides whether an item came from the user, the template or the model. The model only offers a quote, which code
//! verifies.

use std::collections::HashSet;

use specprobe_types::text::fold;
use specprobe_types::{Item, Origin, Spec};

use crate::words::terms;

pub struct Sources {
    /// The user's request and each of their answers.
    said: Vec<String>,
    inherited: HashSet<String>,
    /// The text that an item replaces. The user may speak of its words, and the item may keep its numbers.
    known: String,
}

impl Sources {
    pub fn new(user_words: &[String], template: Option<&Spec>) -> Self {
        let inherited = template.into_iter().flat_map(|spec| {
            let items = [&spec.inputs, &spec.outputs, &spec.constraints, &spec.risks].into_iter().flatten();
            let criteria = spec.acceptance.iter().map(|criterion| criterion.text.clone());
            items.map(Item::to_string).chain(criteria).chain(spec.tasks.iter().map(|task| task.name.clone()))
        });
        Self {
            said: user_words.iter().map(|words| comparable(words)).collect(),
            inherited: inherited.map(|text| comparable(&text)).collect(),
            known: String::new(),
        }
    }

    /// Says that the item replaces `old`.
    pub fn replacing(self, old: &str) -> Self {
        Self { known: fold(old), ..self }
    }

    pub fn origin(&self, text: &str, quote: &str) -> Origin {
        if self.supports(quote, text) {
            Origin::User { quote: quote.trim().into() }
        } else if self.inherited.contains(&comparable(text)) {
            Origin::Template
        } else {
            Origin::Model
        }
    }

    /// Returns the normalised quote if it occurs in the user's words.
    pub fn found(&self, quote: &str) -> Option<String> {
        Some(comparable(quote)).filter(|quote| !quote.is_empty() && self.said.iter().any(|words| words.contains(quote)))
    }

    /// Returns whether the quote supports the item: the user said it, it shares a term with the item or with the text
    /// that it replaces, and the item invents no number.
    fn supports(&self, quote: &str, text: &str) -> bool {
        let given: HashSet<_> = self.said.iter().chain([&self.known]).flat_map(|words| figures(words)).collect();
        self.found(quote).is_some()
            && [text, &self.known].iter().any(|text| !terms(quote).is_disjoint(&terms(text)))
            && figures(&fold(text)).all(|figure| given.contains(figure))
    }
}

/// Normalises text for comparison, ignoring case, character width, whitespace and surrounding punctuation.
fn comparable(text: &str) -> String {
    fold(text).trim_matches(|c: char| !c.is_alphanumeric()).replace(char::is_whitespace, "")
}

fn figures(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}
