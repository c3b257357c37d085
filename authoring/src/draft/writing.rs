//! Has a model draft every field of a spec, and repair what `lint` finds.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_lint::{Diagnostic, Severity, UNFILLED, lint};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request};
use specprobe_types::text::Language;
use specprobe_types::{Criterion, Item, Message, Origin, Spec, Task, Vars};

use super::document::Draft;
use super::interview::{AskedQuestion, Interview};
use super::origin::Sources;
use super::template::template_section;
use crate::asking::ask;
use crate::prompts;
use crate::words::one_line;

const REPAIRS: usize = 2;
/// The lint rule for a criterion that nobody could judge.
const UNJUDGEABLE: &str = "E002";

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Drafted")]
struct DraftReply {
    goal: String,
    inputs: Vec<QuotedItem>,
    outputs: Vec<QuotedItem>,
    constraints: Vec<QuotedItem>,
    acceptance: Vec<QuotedItem>,
    risks: Vec<QuotedItem>,
    tasks: Vec<DraftedTask>,
    #[serde(default)]
    role: Option<String>,
    #[serde(default)]
    system: Option<String>,
    #[serde(default)]
    prompt: Option<String>,
    #[serde(default)]
    variables: Vec<DraftedVariable>,
    #[serde(default)]
    questions: Vec<AskedQuestion>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Claimed")]
struct QuotedItem {
    text: String,
    #[serde(default)]
    quote: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct DraftedTask {
    #[serde(flatten)]
    item: QuotedItem,
    #[serde(default)]
    depends_on: Vec<usize>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct DraftedVariable {
    name: String,
    value: String,
}

/// Has a model draft the spec. If `may_ask` is true and the draft comes with follow-up questions, it is returned
/// without repairs, since it will be rewritten once they are answered.
pub fn write(
    model: &dyn Model,
    interview: &Interview,
    template: Option<&Spec>,
    may_ask: bool,
) -> Result<Draft, AskError> {
    let language = Language::of(&interview.request);
    let answers: Vec<_> = interview.answered().map(|(question, answer)| format!("{question} → {answer}")).collect();
    let open =
        interview.left_open().map(|question| format!("{question} → {}", language.pick("(left open)", "（不作要求）")));
    let values = [
        ("request", interview.request.as_str()),
        ("answers", &answers.iter().cloned().chain(open).collect::<Vec<_>>().join("\n")),
        ("template", &template_section(template, language)),
        ("today", &prompts::today(language)),
    ];
    let request = Request::user(prompts::DRAFT.fill(language, &values));
    let said: Vec<_> =
        [interview.request.clone()].into_iter().chain(interview.answered().map(|(_, said)| said)).collect();
    let sources = Sources::new(&said, template);
    let notes = [vec![format!("{}{}", language.pick("Request: ", "请求："), interview.request)], answers].concat();
    let assemble = |drafted: &DraftReply, spec| Draft::of(spec, template, notes.clone(), &drafted.values(&sources));

    let mut drafted = ask(model, request.clone(), DraftReply::fault)?;
    let open_questions = interview.unasked(&drafted.questions);
    let mut draft = assemble(&drafted, drafted.to_spec(&sources, template));
    let repairs = if may_ask && !open_questions.is_empty() { 0 } else { REPAIRS };
    for _ in 0..repairs {
        // Only the user can fill in a variable, so those findings are not sent for repair.
        let faults: Vec<_> = draft.faults().into_iter().filter(|fault| fault.excerpt != UNFILLED).collect();
        if faults.is_empty() {
            break;
        }
        let mut request = request.clone();
        request.messages.extend([
            Message::Assistant { text: serde_json::json!(drafted).to_string(), tool_calls: Vec::new() },
            Message::User(prompts::REPAIR.fill(language, &[("findings", &listed(&faults))])),
        ]);
        // If the repair fails, keep the draft: one with faults is better than none.
        let Ok(repaired) = ask(model, request, DraftReply::fault) else { break };
        let candidate = assemble(&repaired, repaired.to_spec(&sources, template));
        let keeps_wishes = drafted.quotes(&sources).is_subset(&repaired.quotes(&sources));
        if keeps_wishes && weight(&candidate.faults()) < weight(&draft.faults()) {
            (drafted, draft) = (repaired, candidate);
        }
    }
    let mut spec = drafted.to_spec(&sources, template);
    let unjudgeable = take_unjudgeable(&mut spec);
    let mut draft = assemble(&drafted, spec);
    (draft.open_questions, draft.unjudgeable) = (open_questions, unjudgeable);
    Ok(draft)
}

/// Removes and returns the criteria that nobody could judge. Those that the user asked for are kept as constraints.
fn take_unjudgeable(spec: &mut Spec) -> Vec<String> {
    let texts: Vec<_> = lint(spec).into_iter().filter(|fault| fault.code == UNJUDGEABLE).map(|it| it.excerpt).collect();
    for Criterion { text, origin, .. } in spec.acceptance.extract_if(.., |criterion| texts.contains(&criterion.text)) {
        if matches!(origin, Some(Origin::User { .. })) {
            spec.constraints.push(Item { origin, ..Item::new(text, 0) });
        }
    }
    texts
}

fn listed(faults: &[Diagnostic]) -> String {
    faults.iter().map(|fault| format!("- \"{}\": {} ({})\n", fault.excerpt, fault.message, fault.help)).collect()
}

fn weight(faults: &[Diagnostic]) -> (usize, usize) {
    (faults.iter().filter(|fault| fault.severity == Severity::Error).count(), faults.len())
}

impl DraftReply {
    fn fault(&self) -> Option<UiText> {
        let is_empty = |items: &[QuotedItem]| items.iter().all(|item| item.text.trim().is_empty());
        let fields = [
            ("goal", self.goal.trim().is_empty()),
            ("outputs", is_empty(&self.outputs)),
            ("acceptance", is_empty(&self.acceptance)),
            ("tasks", self.tasks.iter().all(|task| task.item.text.trim().is_empty())),
        ];
        fields.iter().find(|(_, is_empty)| *is_empty).map(|(field, _)| tr!(reply_field_empty, field = *field))
    }

    /// Returns the verified quotes from the user that support its items.
    fn quotes(&self, sources: &Sources) -> HashSet<String> {
        let items =
            [&self.inputs, &self.outputs, &self.constraints, &self.acceptance, &self.risks].into_iter().flatten();
        let items = items.chain(self.tasks.iter().map(|task| &task.item));
        items.filter_map(|item| sources.found(item.quote.as_deref()?)).collect()
    }

    /// Returns the values of its variables. A value that the user did not give is left for them to fill in.
    fn values(&self, sources: &Sources) -> Vars {
        let value = |value: &str| if sources.found(value).is_some() { value.trim() } else { UNFILLED }.into();
        self.variables.iter().map(|variable| (variable.name.trim().into(), value(&variable.value))).collect()
    }

    fn to_spec(&self, sources: &Sources, template: Option<&Spec>) -> Spec {
        let item = |QuotedItem { text, quote }: &QuotedItem| Item {
            origin: Some(sources.origin(text, quote.as_deref().unwrap_or_default())),
            ..Item::new(one_line(text), 0)
        };
        let items = |claimed: &[QuotedItem]| {
            let mut seen = HashSet::from([String::new()]);
            claimed.iter().map(item).filter(|item| seen.insert(item.text.clone())).collect::<Vec<_>>()
        };
        // An inherited criterion keeps its id and its `must`.
        let criterion = |Item { text, origin, .. }| {
            let inherited = template.and_then(|spec| spec.acceptance.iter().find(|old| one_line(&old.text) == text));
            Criterion { origin, ..inherited.cloned().unwrap_or_else(|| Criterion::new(text, 0)) }
        };
        let is_task = |number: usize| !self.tasks[number - 1].item.text.trim().is_empty();
        let task = |(drafted, number): (&DraftedTask, usize)| {
            let Item { text: name, origin, .. } = item(&drafted.item);
            let earlier = (1..number).filter(|earlier| drafted.depends_on.contains(earlier) && is_task(*earlier));
            let depends_on = earlier.map(|earlier| format!("t{earlier}")).collect();
            is_task(number).then(|| Task { id: format!("t{number}"), name, depends_on, origin, ..Task::default() })
        };
        let written =
            |text: &Option<String>| text.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(String::from);
        // The system prompt and the prompt are rewritten for the new goal only if the template has them.
        let setting = template.map(Draft::setting).unwrap_or_default();
        let adapted = |old: &Option<String>, new| old.clone().map(|old| written(new).unwrap_or(old));
        Spec {
            system: adapted(&setting.system, &self.system),
            prompt: adapted(&setting.prompt, &self.prompt),
            extra: written(&self.role).map(|role| ("role".to_owned(), one_line(&role).into())).into_iter().collect(),
            goal: one_line(&self.goal),
            inputs: items(&self.inputs),
            outputs: items(&self.outputs),
            constraints: items(&self.constraints),
            acceptance: items(&self.acceptance).into_iter().map(criterion).collect(),
            risks: items(&self.risks),
            tasks: self.tasks.iter().zip(1..).filter_map(task).collect(),
            ..setting
        }
    }
}
