//! What goes to a judge: every question, and a check on the order of values or dates that code could not settle.

use std::borrow::Cow;

use specprobe_checks::{Check, Probe, Question, Test};
use specprobe_types::record::{Answer, Trial};
use specprobe_types::substitute;
use specprobe_types::text::Language;

use crate::plan::PlannedCase;

pub fn may_need_judge(probe: &Probe) -> bool {
    match probe {
        Probe::Question(_) => true,
        Probe::Check(check) => is_about_order(check),
        Probe::Command(_) => false,
    }
}

/// What a judge is to be asked about a trial, each with the answer to replace.
pub fn open_questions<'a, 't>(case: PlannedCase<'a>, trial: &'t mut Trial) -> Vec<(Cow<'a, Question>, &'t mut Answer)> {
    let question = |position: usize, probe: &'a Probe| match probe {
        Probe::Question(question) => Some(Cow::Borrowed(question)),
        // A variable with no value is a gap in the spec, which no judge can fill.
        Probe::Check(check) if is_about_order(check) && !check.describe(Language::English).contains("{{") => {
            let criterion = substitute(&case.sheet.rubric.criteria[position].text, &case.case.vars);
            Some(Cow::Owned(Question::direct(&criterion, Language::of(&criterion))))
        }
        _ => None,
    };
    let open = case.open(trial).into_iter();
    open.filter_map(|(position, probe, answer)| Some((question(position, probe)?, answer))).collect()
}

fn is_about_order(check: &Check) -> bool {
    match &check.test {
        Test::Sorted(_) | Test::Dated(_) => true,
        Test::All(parts) | Test::Any(parts) | Test::AtLeast { of: parts, .. } => parts.iter().any(is_about_order),
        Test::Not(part) => is_about_order(part),
        Test::Count(count) => count.filter.as_ref().is_some_and(is_about_order),
        _ => false,
    }
}
