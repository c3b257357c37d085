//! What a rule is, and how its violations become diagnostics.

use serde::Serialize;
use specprobe_types::Criterion;

use crate::{Diagnostic, Place, Severity, Subject};

#[derive(Serialize)]
pub struct Rule {
    pub code: &'static str,
    pub name: &'static str,
    pub severity: Severity,
    /// An explanation of what the rule finds and why it matters, with examples.
    pub english: &'static str,
    pub chinese: &'static str,
    #[serde(skip)]
    pub(super) find: fn(&Subject) -> Vec<Violation>,
}

/// A rule's finding, before the rule's code and severity are added.
pub(super) struct Violation {
    pub place: Place,
    pub other: Option<Place>,
    pub message: String,
    pub help: String,
}

impl Rule {
    pub(crate) fn apply(&self, subject: &Subject) -> Vec<Diagnostic> {
        // Line 0 means that the item is not on a line of this file; for example, it is in a table of cases.
        let placed =
            |place: Place| Place { line: if place.line == 0 { subject.spec.source.line } else { place.line }, ..place };
        let diagnostic = |Violation { place, other, message, help }| {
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

impl Violation {
    pub fn new(line: u32, excerpt: &str, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: Place { line, excerpt: excerpt.into() }, other: None, message: message.into(), help: help.into() }
    }

    pub fn between([later, earlier]: [&Criterion; 2], message: impl Into<String>, help: impl Into<String>) -> Self {
        let other = Some(Place { line: earlier.line, excerpt: earlier.text.clone() });
        Self { other, ..Self::new(later.line, &later.text, message, help) }
    }
}
