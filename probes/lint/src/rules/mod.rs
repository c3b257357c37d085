//! One rule a file. A code is never reused for another rule.

mod contradiction;
mod duplicate_criterion;
mod duplicate_id;
mod few_prohibitions;
mod no_criteria;
mod placeholder;
mod unconfirmed;
mod unjudgeable;
mod vague_goal;

use serde::Serialize;
use specprobe_types::Criterion;

use super::{Diagnostic, Place, Severity, Subject};

pub static RULES: [Rule; 9] = [
    no_criteria::RULE,
    unjudgeable::RULE,
    contradiction::RULE,
    duplicate_id::RULE,
    vague_goal::RULE,
    few_prohibitions::RULE,
    duplicate_criterion::RULE,
    unconfirmed::RULE,
    placeholder::RULE,
];

#[derive(Serialize)]
pub struct Rule {
    pub code: &'static str,
    pub name: &'static str,
    pub severity: Severity,
    /// What it finds and why that matters, with examples.
    pub english: &'static str,
    pub chinese: &'static str,
    #[serde(skip)]
    find: fn(&Subject) -> Vec<Finding>,
}

struct Finding {
    place: Place,
    other: Option<Place>,
    message: String,
    help: String,
}

impl Rule {
    /// By its code or its name.
    pub fn named(name: &str) -> Option<&'static Self> {
        RULES.iter().find(|rule| [rule.code, rule.name].iter().any(|own| own.eq_ignore_ascii_case(name)))
    }

    pub(super) fn apply(&self, subject: &Subject) -> Vec<Diagnostic> {
        // Line 0 is in another file, such as a table of cases.
        let placed =
            |place: Place| Place { line: if place.line == 0 { subject.spec.source.line } else { place.line }, ..place };
        let diagnostic = |Finding { place, other, message, help }| {
            let (Place { line, excerpt }, other) = (placed(place), other.map(placed));
            Diagnostic {
                code: self.code,
                rule: self.name,
                severity: self.severity,
                line,
                excerpt,
                message,
                help,
                other,
            }
        };
        (self.find)(subject).into_iter().map(diagnostic).collect()
    }
}

impl Finding {
    fn new(line: u32, excerpt: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: Place { line, excerpt: excerpt.into() }, other: None, message: message.into(), help: help.into() }
    }

    fn between([later, earlier]: [&Criterion; 2], message: impl Into<String>, help: impl Into<String>) -> Self {
        let other = Some(Place { line: earlier.line, excerpt: earlier.text.clone() });
        Self { other, ..Self::new(later.line, &later.text, message, help) }
    }
}
