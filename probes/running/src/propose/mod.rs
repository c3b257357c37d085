//! Having a model write probes for what the grammar left to a judge. It can propose checks and questions, never commands.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use specprobe_checks::{Check, Expected, Probe, Question, contradiction};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request, ask_checked};
use specprobe_types::{Spec, Template};

use crate::plan::{Probed, variables};

const QUESTIONS: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Draft {
    // As text, since strict reply formats cannot express a recursive language.
    checks: Vec<String>,
    questions: Vec<DraftQuestion>,
}

#[derive(Deserialize, JsonSchema)]
struct DraftQuestion {
    ask: String,
    expect: DraftExpected,
    min: Option<f64>,
    max: Option<f64>,
    when: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DraftExpected {
    Yes,
    No,
    Quote,
    Nothing,
    Number,
}

/// Whether a criterion needs a judge, and still has the probes that the grammar gave it.
pub fn is_open(probed: &Probed) -> bool {
    probed.probes.iter().any(|probe| matches!(probe, Probe::Question(_))) && !probed.custom
}

/// All the probes that the criterion would have: its checks as they are, and new ones in the place of its questions.
pub fn propose(model: &dyn Model, spec: &Spec, probed: &Probed) -> Result<Vec<Probe>, AskError> {
    let kept = probed.probes.iter().filter(|probe| !matches!(probe, Probe::Question(_)));
    let material = json!({
        "goal": spec.goal,
        "variables": variables(spec),
        "criterion": probed.criterion.text,
        "checked_already": kept.clone().map(|probe| probe.describe(spec.language())).collect::<Vec<_>>(),
    });
    let system = format!("{}{}", include_str!("prompt.md"), json!(schemars::schema_for!(Check)));
    let request = Request { system: Some(system), temperature: Some(0.0), ..Request::user(material.to_string()) };
    ask_checked(model, request, |draft: Draft| {
        let mut probes: Vec<_> = kept.clone().cloned().collect();
        for probe in draft.into_probes(probed)? {
            if !probes.contains(&probe) {
                probes.push(probe);
            }
        }
        validate(&probes, spec, probed).map(|()| probes)
    })
    .value
}

impl Draft {
    fn into_probes(self, probed: &Probed) -> Result<Vec<Probe>, UiText> {
        let condition = probed.probes.iter().find_map(|probe| match probe {
            Probe::Question(question) => question.when.as_ref(),
            _ => None,
        });
        if self.questions.len() != QUESTIONS && (self.checks.is_empty() || !self.questions.is_empty()) {
            return Err(tr!(proposed_wrong_question_count, count = QUESTIONS));
        }
        if condition.is_some() && !self.checks.is_empty() {
            return Err(tr!(proposed_check_ignores_condition));
        }
        let check = |(text, number): (&String, usize)| {
            serde_json::from_str(text)
                .map(Probe::Check)
                .map_err(|error| tr!(proposed_check_invalid, number, cause = error.to_string()))
        };
        let questions = self.questions.into_iter().map(|question| question.into_probe(condition));
        self.checks.iter().zip(1..).map(check).chain(questions).collect()
    }
}

impl DraftQuestion {
    fn into_probe(self, condition: Option<&String>) -> Result<Probe, UiText> {
        let expect = match (self.expect, self.min, self.max) {
            _ if self.ask.trim().is_empty() => return Err(tr!(proposed_question_empty)),
            (DraftExpected::Yes, ..) => Expected::Yes,
            (DraftExpected::No, ..) => Expected::No,
            (DraftExpected::Quote, ..) => Expected::Quote,
            (DraftExpected::Nothing, ..) => Expected::Nothing,
            (DraftExpected::Number, None, None) => return Err(tr!(proposed_number_unbounded)),
            (DraftExpected::Number, Some(min), Some(max)) if min > max => return Err(tr!(proposed_bounds_reversed)),
            (DraftExpected::Number, min, max) => Expected::Number { min, max },
        };
        let when = self.when.filter(|when| !when.trim().is_empty()).or_else(|| condition.cloned());
        Ok(Probe::Question(Question::written(self.ask.trim(), expect).only_when(when)))
    }
}

fn validate(probes: &[Probe], spec: &Spec, probed: &Probed) -> Result<(), UiText> {
    let conflict = |first: &Probe, second: &Probe| match (first, second) {
        (Probe::Check(first), Probe::Check(second)) => contradiction(first, second),
        (Probe::Question(first), Probe::Question(second)) => first.ask == second.ask && first.when == second.when,
        _ => false,
    };
    if probes
        .iter()
        .enumerate()
        .any(|(position, probe)| probes[..position].iter().any(|earlier| conflict(earlier, probe)))
    {
        return Err(tr!(proposed_probes_contradict));
    }
    let known = variables(spec);
    let is_unknown = |name: &str| !known.contains(&name);
    let inherits_one = Template(&probed.criterion.text).placeholders().any(|placeholder| is_unknown(placeholder.name));
    if probes.iter().flat_map(Probe::unbound_variables).any(|name| is_unknown(&name)) && !inherits_one {
        return Err(tr!(proposed_variable_unknown));
    }
    Ok(())
}
