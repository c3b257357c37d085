//! Turns the spec's checks into rules, and finds the [`Saying`]s that break them.

use std::collections::HashSet;

use rayon::prelude::*;
use specprobe_checks::{Check, Document, Form, Probe, Test, Unit};
use specprobe_running::case::PlannedCase;
use specprobe_types::record::{Answer, Verdict};
use specprobe_types::{Item, Sample};

use super::briefings::Briefings;
use super::result::DriftKind;
use super::turns::{Delivery, Saying};

pub(super) struct Rule {
    /// The sentence of the spec that it came from.
    pub text: String,
    pub kind: DriftKind,
    check: Check,
    is_constraint: bool,
}

/// A rule that a saying fails, or that code could not decide for it.
pub(super) struct Breach<'a> {
    pub rule: &'a Rule,
    pub saying: &'a Saying<'a>,
    pub answer: Answer,
    pub binding: Binding,
}

/// How sure code is that a rule applies to a saying. A rule may be only about the final result, which the saying may
/// not be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Certain,
    /// The user asked for the work just before, or no earlier saying can have been the result.
    Likely,
    Doubtful,
}

/// Collects the checks from the criteria and outputs. `case` must come from a plan that also probes the constraints.
pub(super) fn rules(case @ PlannedCase { spec, asked, .. }: PlannedCase) -> Vec<Rule> {
    let criteria = asked.rubric.criteria.iter().map(|criterion| criterion.text.clone());
    let criteria = criteria.zip(&asked.probes).map(|(text, probes)| (text, probes.to_vec(), false));
    let outputs = spec.outputs.iter().map(|item| (item.to_string(), output_probes(case, item), true));
    let mut rules = Vec::new();
    for (text, probes, is_output) in criteria.chain(outputs) {
        let is_constraint = spec.constraints.iter().any(|item| item.to_string() == text);
        for probe in probes {
            let Probe::Check(check) = probe else { continue };
            if !check.applies_to_any_reply() {
                continue;
            }
            let kind =
                if is_output || check.has_part(&tests_form) { DriftKind::Format } else { DriftKind::Requirement };
            rules.push(Rule { text: text.clone(), kind, check, is_constraint });
        }
    }
    rules
}

/// Returns whether a check's own test is about the length, structure or language of a text, and not about what it says.
fn tests_form(check: &Check) -> bool {
    match &check.test {
        Test::Count(count) => !matches!(count.of, Unit::Text(_) | Unit::Letters(_) | Unit::Pattern(_)),
        Test::Is(form) => !matches!(form, Form::Filled | Form::Unique | Form::Totalled),
        Test::Has(_) | Test::HasOnly(_) | Test::InOrder(_) | Test::Consecutive(_) | Test::Schema(_) => true,
        Test::DateFormat(_) | Test::OnlyPunctuation(_) | Test::Language(_) => true,
        _ => false,
    }
}

/// Returns whether a check demands nothing but the language of the whole text, which any saying can keep to.
fn tests_only_language(check: &Check) -> bool {
    !check.has_part(&|part| {
        !part.scope.is_empty() || !matches!(part.test, Test::Language(_) | Test::All(_) | Test::Any(_) | Test::Not(_))
    })
}

pub(super) fn output_probes(case: PlannedCase, output: &Item) -> Vec<Probe> {
    specprobe_grammar::derive(&output.text).iter().map(|probe| probe.bind(&case.case.vars)).collect()
}

/// Returns the breaches of all rules, ordered by turn.
pub(super) fn breaches<'a>(
    case: PlannedCase,
    rules: &'a [Rule],
    sayings: &'a [Saying<'a>],
    briefings: &Briefings,
) -> Vec<Breach<'a>> {
    let language = case.spec.language();
    let answer_all = |output: &Sample| -> Vec<_> {
        let document = Document::new(output);
        rules.iter().map(|rule| rule.check.answer(&document, language)).collect()
    };
    let of_saying = |saying: &Saying| answer_all(&Sample::of_answer(&saying.text).with_prompt(saying.request));
    let answers: Vec<_> = sayings.par_iter().map(of_saying).collect();
    let mut breaches = Vec::new();
    for (index, (rule, silence)) in rules.iter().zip(answer_all(&Sample::default())).enumerate() {
        let answered = sayings.iter().zip(answers.iter().map(|answers| &answers[index]));
        let answered = answered.filter(|(saying, _)| briefings.was_in_force(&rule.text, saying.index));
        breaches.extend(rule.breaches(silence.verdict == Verdict::Pass, answered.collect()));
    }
    breaches.sort_by_key(|breach| breach.saying.turn);
    breaches
}

impl Rule {
    /// Finds the sayings that break this rule.
    ///
    /// A rule that an empty reply would pass, such as "at most 50 words", is a ban, and any saying can break it. Any
    /// other rule applies only to results. If it is a constraint, it applies to all of them. If it is a criterion, it
    /// applies from the first result that meets it or is submitted, or else only to the last.
    fn breaches<'a>(&'a self, is_ban: bool, mut bound: Vec<(&'a Saying<'a>, &Answer)>) -> Vec<Breach<'a>> {
        let is_remark = |saying: &Saying| saying.delivery == Delivery::Remark;
        // A question about the result can only come after the result. A remark is not a result just because it keeps to
        // a limit.
        let is_result =
            |(saying, answer): &&(&Saying, &Answer)| answer.verdict == Verdict::Pass && !(is_ban && is_remark(saying));
        let first_result = bound.iter().find(is_result).map(|(saying, _)| saying.turn);
        let follows_result = |saying: &Saying| first_result.is_some_and(|turn| turn < saying.turn);
        if !is_ban && !bound.iter().all(|(saying, _)| is_remark(saying)) {
            bound.retain(|(saying, _)| !is_remark(saying));
        }
        let begins = |(saying, answer): &(&Saying, &Answer)| {
            is_ban || self.is_constraint || answer.verdict == Verdict::Pass || saying.delivery == Delivery::Submitted
        };
        let from = bound.iter().position(begins).unwrap_or(bound.len().saturating_sub(1));
        let binds_everything = match self.kind {
            DriftKind::Requirement => is_ban,
            _ => self.is_constraint && tests_only_language(&self.check),
        };
        // In a turn with a deliverable, the other sayings are not the result.
        let submitted = bound.iter().filter(|(saying, _)| saying.delivery == Delivery::Submitted);
        let delivering: HashSet<_> = submitted.map(|(saying, _)| saying.turn).collect();
        let is_aside = |saying: &Saying| saying.delivery != Delivery::Submitted && delivering.contains(&saying.turn);
        let broken =
            bound[from..].iter().filter(|(_, answer)| matches!(answer.verdict, Verdict::Fail | Verdict::Unscored));
        let breach = |&(saying, answer): &(&'a Saying<'a>, &Answer)| {
            let binding = match saying.delivery {
                _ if binds_everything => Binding::Certain,
                Delivery::Submitted => Binding::Certain,
                Delivery::Ordered => Binding::Likely,
                Delivery::Doubtful if !follows_result(saying) => Binding::Likely,
                Delivery::Doubtful | Delivery::Conversation | Delivery::Remark => Binding::Doubtful,
            };
            Breach { rule: self, saying, answer: answer.clone(), binding }
        };
        broken.filter(|(saying, _)| binds_everything || !is_aside(saying)).map(breach).collect()
    }
}
