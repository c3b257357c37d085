//! Has a model audit a criterion's checks and propose more probes. It can propose checks and questions, never commands.
//!
//! The model writes outputs that should pass and fail, and only the probes that get those right are kept.

mod draft;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use specprobe_checks::{Check, Probe, Question, contradiction};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request, ask_checked};
use specprobe_types::record::Verdict;
use specprobe_types::text::Language;
use specprobe_types::{Spec, Template, Variable};

use self::draft::{Draft, DraftExample};
use crate::examples::{Example, Examples};
use crate::plan::Probed;

const MOST_PROBES: usize = 5;

pub struct Proposal {
    /// All the probes that the criterion would have. They equal the current ones if the model found nothing to change.
    pub probes: Vec<Probe>,
    pub examples: Examples,
}

/// Asks a model to improve a criterion that still has the grammar's probes.
pub fn propose(model: &dyn Model, spec: &Spec, probed: &Probed) -> Result<Proposal, AskError> {
    let material = json!({
        "goal": spec.goal,
        "variables": variables(spec),
        "criterion": probed.criterion.text,
        "checks_in_use": Check::among(&probed.probes).collect::<Vec<_>>(),
    });
    let system = format!("{}{}", include_str!("prompt.md"), json!(schemars::schema_for!(Check)));
    let request = Request { system: Some(system), temperature: Some(0.0), ..Request::user(material.to_string()) };
    ask_checked(model, request, |draft: Draft| weigh(&draft, spec, probed)).value
}

/// Returns the names of the spec's variables, each with its kind. Their values are not sent.
fn variables(spec: &Spec) -> BTreeMap<&str, &str> {
    let kind = |value: &Variable| if value.is_list() { "list" } else { "text" };
    spec.cases.iter().flat_map(|case| &case.vars).map(|(name, value)| (name.as_str(), kind(value))).collect()
}

/// Runs a draft's examples, and keeps the probes that are correct and can change a verdict. An error is sent back to
/// the model.
fn weigh(draft: &Draft, spec: &Spec, probed: &Probed) -> Result<Proposal, UiText> {
    let candidates = candidates(draft, probed)?;
    let examples = examples(draft);
    ensure_values(&candidates, &examples, spec, probed)?;
    let verdict = |check: &Check, example: &Example| examples.verdict(spec, check, example);
    let is_caught =
        |checks: &[Check], example: &Example| checks.iter().any(|check| verdict(check, example) == Verdict::Fail);

    let mut checks = Vec::new();
    for Candidate { check, fail, is_new } in candidates {
        let is_right = examples.pass.iter().all(|example| verdict(&check, example) != Verdict::Fail)
            && fail.iter().all(|example| verdict(&check, example) != Verdict::Pass);
        let adds_a_failure =
            || fail.iter().any(|example| verdict(&check, example) == Verdict::Fail && !is_caught(&checks, example));
        if is_right && (!is_new || adds_a_failure()) {
            checks.push(check);
        }
    }
    let mut questions = Vec::new();
    for drafted in &draft.questions {
        let question = drafted.read(condition(probed))?;
        Probe::Question(question.clone().into())
            .unbound_variables()
            .iter()
            .try_for_each(|name| ensure_known(name, spec, probed))?;
        if !is_caught(&checks, &(&drafted.fail).into()) && !questions.contains(&question) {
            questions.push(question);
        }
    }
    ensure_consistent(&checks, &questions)?;

    // Drop the direct question only if the model knows of no loophole and no bad example passes the checks.
    let passes = |example: &Example| checks.iter().all(|check| verdict(check, example) == Verdict::Pass);
    let asked: Vec<_> = probed.probes.iter().filter(|probe| matches!(probe, Probe::Question(_))).cloned().collect();
    let is_open = checks.is_empty()
        || !questions.is_empty()
        || examples.fail.iter().any(passes)
        || draft.loophole.is_some() && !asked.is_empty();
    let text = probed.criterion.text.trim();
    let direct = match (is_open, asked.is_empty()) {
        (false, _) => Vec::new(),
        (true, true) => vec![Probe::Question(Question::direct(text, Language::of(text)).into())],
        (true, false) => asked,
    };

    let mut probes: Vec<_> = checks.into_iter().map(Probe::Check).chain(direct).collect();
    if probes.len() > MOST_PROBES.max(probed.probes.len() + 1) {
        return Err(tr!(proposed_too_many, count = MOST_PROBES));
    }
    let room = MOST_PROBES.saturating_sub(probes.len());
    probes.extend(questions.into_iter().take(room).map(|question| Probe::Question(question.into())));
    Ok(Proposal { probes, examples })
}

/// A check, with the outputs that it should fail.
struct Candidate {
    check: Check,
    fail: Vec<Example>,
    /// Whether the model proposed the check.
    is_new: bool,
}

/// Lists the checks in use, followed by the model's new ones.
fn candidates(draft: &Draft, probed: &Probed) -> Result<Vec<Candidate>, UiText> {
    let in_use: Vec<_> = Check::among(&probed.probes).collect();
    if draft.audits.len() != in_use.len() || draft.audits.iter().any(|audit| audit.fail.is_empty()) {
        return Err(tr!(proposed_audits_missing, count = in_use.len()));
    }
    if condition(probed).is_some() && !draft.checks.is_empty() {
        return Err(tr!(proposed_check_ignores_condition));
    }
    if draft.pass.is_empty() && in_use.len() + draft.checks.len() > 0 {
        return Err(tr!(proposed_nothing_passes));
    }
    let candidate =
        |check, fail: &[DraftExample], is_new| Candidate { check, fail: fail.iter().map(Into::into).collect(), is_new };
    let audited =
        in_use.into_iter().zip(&draft.audits).map(|(check, audit)| Ok(candidate(check.clone(), &audit.fail, false)));
    let written = draft.checks.iter().zip(1..).map(|(new, number)| Ok(candidate(new.read(number)?, &new.fail, true)));
    audited.chain(written).collect()
}

fn examples(draft: &Draft) -> Examples {
    let of_checks = draft.audits.iter().map(|audit| &audit.fail).chain(draft.checks.iter().map(|new| &new.fail));
    let of_questions = draft.questions.iter().map(|question| &question.fail);
    let mut fail = Vec::new();
    for example in of_checks.flatten().chain(&draft.loophole).chain(of_questions).map(Example::from) {
        if !fail.contains(&example) {
            fail.push(example);
        }
    }
    Examples { vars: draft.vars(), pass: draft.pass.iter().map(Into::into).collect(), fail }
}

/// Returns the condition under which the criterion applies, if it states one.
fn condition(probed: &Probed) -> Option<&String> {
    probed
        .probes
        .iter()
        .find_map(|probe| if let Probe::Question(question) = probe { question.when.as_ref() } else { None })
}

/// Ensures that every check's variables have values in the examples and in the spec's cases.
fn ensure_values(candidates: &[Candidate], examples: &Examples, spec: &Spec, probed: &Probed) -> Result<(), UiText> {
    let probes = candidates.iter().map(|candidate| Probe::Check(candidate.check.clone()));
    let names: BTreeSet<_> = probes.flat_map(|probe| probe.unbound_variables()).collect();
    for name in names {
        ensure_known(&name, spec, probed)?;
        if Variable::look_up(&examples.vars, &name).is_none() {
            return Err(tr!(proposed_value_missing, name));
        }
    }
    Ok(())
}

fn ensure_known(name: &str, spec: &Spec, probed: &Probed) -> Result<(), UiText> {
    let is_inherited = Template(&probed.criterion.text).placeholders().any(|placeholder| placeholder.name == name);
    if is_inherited || spec.defines(name) { Ok(()) } else { Err(tr!(proposed_variable_unknown)) }
}

fn ensure_consistent(checks: &[Check], questions: &[Question]) -> Result<(), UiText> {
    fn any_pair<T>(items: &[T], conflict: impl Fn(&T, &T) -> bool) -> bool {
        items.iter().enumerate().any(|(position, item)| items[..position].iter().any(|earlier| conflict(earlier, item)))
    }
    match any_pair(checks, contradiction) || any_pair(questions, |a, b| a.ask == b.ask && a.when == b.when) {
        true => Err(tr!(proposed_probes_contradict)),
        false => Ok(()),
    }
}
