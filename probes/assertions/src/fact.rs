//! What an assertion finds in an output, before any `not-` is applied.

use specprobe_checks::{Assertion, say};
use specprobe_types::record::{Answer, Unscored, Verdict};
use specprobe_types::text::Language;

/// Whether an assertion holds. The evidence states a fact rather than a verdict, so it stays true under negation.
pub(crate) struct Fact {
    pub holds: bool,
    pub evidence: String,
}

/// A fact, or the reason that the assertion could not decide.
pub(crate) type Found = Result<Fact, String>;

pub(crate) fn answer(assertion: &Assertion, found: Found) -> Answer {
    match found {
        Ok(Fact { holds, evidence }) if holds != assertion.is_negated() => Answer::new(Verdict::Pass, evidence),
        Ok(Fact { evidence, .. }) => Answer::new(Verdict::Fail, evidence),
        Err(cause) => Answer::unscored_with(Unscored::Undecided, format!("{}: {cause}", assertion.place)),
    }
}

/// Returns the error for a malformed assertion, which promptfoo would reject too.
pub(crate) fn malformed(assertion: &Assertion, field: &str, language: Language) -> String {
    let kind = &assertion.kind;
    say!(language, "{kind} has no `{field}` that it can use", "{kind} 没有可用的 `{field}`")
}
