//! Converts acceptance criteria into probes.
//!
//! A sentence is tokenized (`token`) and parsed (`parser`) with its language's rules (`rules`), whose actions
//! (`actions`) build a typed `requirement`. Clauses with an ambiguous subject are set aside (`focus`), and the rest
//! become checks (`lower`). The checks are used only if all complete parses agree (`reading`). Everything else goes to
//! a judge.

mod actions;
mod explain;
mod focus;
mod lower;
mod meaning;
mod parser;
mod reading;
mod requirement;
mod rules;
#[cfg(test)]
mod tests;
mod token;

use specprobe_checks::{Probe, Question};
use specprobe_types::Format;
use specprobe_types::text::Language;

pub use self::explain::{Explanation, Part, Sense, explain, explain_in};
use self::parser::Parser;

/// Loads the rules of both languages, which otherwise happens on first use and takes a few milliseconds.
pub fn preload() {
    for language in [Language::English, Language::Chinese] {
        rules::Grammar::of(language);
    }
}

/// Derives the probes for a sentence in a native spec. See [`derive_in`].
pub fn derive(sentence: &str) -> Vec<Probe> {
    derive_in(sentence, Format::Native)
}

/// Returns the checks for a criterion in a spec of the given format, plus one question if they do not cover all of it.
///
/// Each `{{name}}` is kept for [`Probe::bind`] to fill in.
pub fn derive_in(sentence: &str, format: Format) -> Vec<Probe> {
    let text = sentence.trim();
    let parser = Parser::new(text);
    let question = |when| {
        Probe::Question(
            Question::direct(text, Language::of(text)).only_when(when).held_against(reading::basis(&parser)).into(),
        )
    };
    match <[_; 1]>::try_from(reading::readings(&parser)) {
        Ok([reading]) => {
            let reading = reading.in_spec_of(format);
            let question = reading.is_open().then(|| question(None));
            reading.checks.into_iter().map(Probe::Check).chain(question).collect()
        }
        Err(_) => vec![question(parser.only_text("Conditional"))],
    }
}
