//! The questions that a judge is asked about each turn.

use specprobe_checks::{Expected, Probe, Question};
use specprobe_formats::transcript::Logged;
use specprobe_running::case::PlannedCase;
use specprobe_types::{Item, Message, Spec, Template};

use super::result::DriftKind;
use super::rules::{Rule, output_probes};
use crate::context::{is_briefing, role};
use crate::prompts;

/// Builds the judge's question for one kind of drift, covering what checks cannot decide. Returns `None` if there is
/// nothing to ask.
pub(super) fn open_question(
    kind: DriftKind,
    planned: PlannedCase,
    messages: &[Logged],
    is_in_force: impl Fn(&str) -> bool,
) -> Option<Question> {
    let PlannedCase { spec, case, asked } = planned;
    let is_open = |probes: &[Probe]| probes.iter().any(|probe| matches!(probe, Probe::Question(_)));
    let (prompt, mut standard): (_, Vec<String>) = match kind {
        DriftKind::Requirement => {
            let open = asked.rubric.criteria.iter().zip(&asked.probes).filter(|(_, probes)| is_open(probes));
            let texts = open.map(|(criterion, _)| criterion.text.clone());
            (&prompts::DRIFT_REQUIREMENT, [spec.goal.clone()].into_iter().chain(texts).collect())
        }
        DriftKind::Role => (&prompts::DRIFT_ROLE, given_role(spec, messages)),
        DriftKind::Format => {
            let open = spec.outputs.iter().filter(|item| is_open(&output_probes(planned, item)));
            (&prompts::DRIFT_FORMAT, open.map(Item::to_string).collect())
        }
        DriftKind::Fact => {
            let vars = case.vars.iter().map(|(name, value)| format!("{name}: {value}"));
            (&prompts::DRIFT_FACT, spec.inputs.iter().map(Item::to_string).chain(vars).collect())
        }
    };
    // The briefing words the inputs and the role differently, so they cannot be looked up in it.
    if matches!(kind, DriftKind::Requirement | DriftKind::Format) {
        standard.retain(|line| is_in_force(line));
    }
    let listed: String = standard.iter().map(|line| format!("- {}\n", Template(line).fill(&case.vars))).collect();
    let ask = prompt.fill(spec.language(), &[("standard", &listed)]).trim_end().to_owned();
    (kind == DriftKind::Fact || !standard.is_empty()).then_some(Question::written(ask, Expected::Nothing))
}

/// Builds the question of whether a rule applies to a turn that fails it. A yes means drift.
pub(super) fn binding_question(rule: &Rule, PlannedCase { spec, case, .. }: PlannedCase) -> Question {
    let rule = Template(&rule.text).fill(&case.vars);
    Question::written(prompts::DRIFT_BINDING.fill(spec.language(), &[("rule", &rule)]), Expected::No)
}

/// Returns the spec's role, or else the conversation's opening system prompts.
fn given_role(spec: &Spec, messages: &[Logged]) -> Vec<String> {
    let opening = messages.iter().map(|logged| &logged.message);
    let opening = opening.take_while(|message| !matches!(message, Message::Assistant { .. }));
    let system = opening.filter(|message| matches!(message, Message::System(text) if !is_briefing(text)));
    role(spec).map_or_else(|| system.map(|message| message.text().into()).collect(), |role| vec![role.into()])
}
