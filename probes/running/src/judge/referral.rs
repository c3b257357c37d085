//! Decides which probes go to a judge: every question, and any check that code could not decide.

use std::borrow::Cow;

use specprobe_checks::{Method, Probe, Question};
use specprobe_types::text::Language;
use specprobe_types::{Template, Vars};

use crate::grader::OpenProbe;

/// Returns whether a probe is of a kind that may be sent to a judge.
pub fn may_need_judge(probe: &Probe) -> bool {
    match probe {
        Probe::Question(_) => true,
        Probe::Check(check) => check.may_need_judge(),
        Probe::Assertion(assertion) => assertion.method() == Method::Judge,
        Probe::Command(_) | Probe::Grader(_) => false,
    }
}

/// Returns whether an open probe should be sent to a judge.
pub fn is_for_judge(probe: &Probe) -> bool {
    // A variable with no value is a gap in the spec, which no judge can fill.
    match probe {
        Probe::Question(question) => question.can_be_asked(),
        _ => may_need_judge(probe) && probe.unbound_variables().is_empty(),
    }
}

/// Returns the question to ask a judge. For a check, it asks whether the output meets the check's whole criterion.
pub(super) fn question<'a>(OpenProbe { criterion, probe }: OpenProbe<'a>, vars: &Vars) -> Cow<'a, Question> {
    if let Probe::Question(question) = probe {
        return Cow::Borrowed(question);
    }
    let mut requirement = Template(&criterion.text).fill(vars);
    // If the user wrote the check, the criterion's text may be only a name.
    if criterion.custom {
        requirement += &format!(" ({})", probe.describe(Language::of(&requirement)));
    }
    Cow::Owned(Question::direct(&requirement, Language::of(&requirement)))
}
