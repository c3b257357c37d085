//! Parses the inline check of a criterion in a spec.

use serde::Deserialize;
use specprobe_checks::{Assertion, Probe};
use specprobe_formats::promptfoo::CHECK_KEY;
use specprobe_formats::yaml;
use specprobe_messages::{UiText, tr};
use specprobe_types::text::{Language, slashed};
use specprobe_types::{Criterion, InlineCheck, Problem, Spec};

use crate::own::ensure_grader_is_named;

/// Parses a criterion's inline check, if it has one. It is either in the check language or a promptfoo assertion.
pub fn check_of(criterion: &Criterion, language: Language) -> Result<Option<Probe>, Problem> {
    let Some(InlineCheck { written, path, line }) = criterion.check.as_deref() else { return Ok(None) };
    let probe = match written.get(CHECK_KEY).filter(|_| written.as_object().is_some_and(|keys| keys.len() == 1)) {
        Some(assertion) => Assertion::deserialize(assertion).map_err(UiText::verbatim).map(|assertion| {
            Probe::of_assertion(Assertion { place: format!("{}:{line}", slashed(path)), ..assertion }, language)
        }),
        // Parse it as YAML, like a probes file, so that a text such as `404` needs no quotes.
        None => yaml::from_str(path, &written.to_string()).map(Probe::Check).map_err(|problem| problem.message),
    };
    probe.map(Some).map_err(|cause| {
        let message = tr!(inline_check_invalid, criterion = &criterion.text, cause);
        Problem::new(path, message).on_line(*line).help(tr!(inline_check_invalid_help))
    })
}

/// Returns the first fault in the checks and graders that a spec's criteria name. It reads no file.
pub fn validate(spec: &Spec) -> Result<(), Problem> {
    spec.criteria().try_for_each(|criterion| {
        check_of(criterion, Language::English)?;
        ensure_grader_is_named(spec, criterion)
    })
}
