//! Having a model draft every field, and mend what `lint` finds.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_lint::{Diagnostic, Severity};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request};
use specprobe_types::text::Language;
use specprobe_types::{Criterion, Item, Message, Spec, Task};

use super::document::Draft;
use super::interview::Interview;
use super::origin::Sources;
use super::template::template_section;
use crate::asking::ask;
use crate::prompts;
use crate::words::one_line;

const REPAIRS: usize = 2;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Drafted")]
struct DraftReply {
    goal: String,
    inputs: Vec<QuotedItem>,
    outputs: Vec<QuotedItem>,
    constraints: Vec<QuotedItem>,
    acceptance: Vec<QuotedItem>,
    risks: Vec<QuotedItem>,
    tasks: Vec<QuotedItem>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Claimed")]
struct QuotedItem {
    text: String,
    #[serde(default)]
    quote: Option<String>,
}

pub fn write(model: &dyn Model, interview: &Interview, template: Option<&Spec>) -> Result<Draft, AskError> {
    let language = Language::of(&interview.request);
    let answers: Vec<_> = interview.answered().map(|(question, answer)| format!("{question} → {answer}")).collect();
    let values = [
        ("request", interview.request.as_str()),
        ("answers", &answers.join("\n")),
        ("template", &template_section(template, language)),
    ];
    let request = Request::user(prompts::DRAFT.fill(language, &values));
    let said: Vec<_> =
        [interview.request.clone()].into_iter().chain(interview.answered().map(|(_, said)| said)).collect();
    let sources = Sources::new(&said, template);
    let notes = [vec![format!("{}{}", language.pick("Request: ", "请求："), interview.request)], answers].concat();
    let assemble = |drafted: &DraftReply| Draft::of(drafted.to_spec(&sources, template), template, notes.clone());

    let mut drafted = ask(model, request.clone(), DraftReply::fault)?;
    let mut draft = assemble(&drafted);
    for _ in 0..REPAIRS {
        let faults = draft.faults();
        if faults.is_empty() {
            break;
        }
        let mut request = request.clone();
        request.messages.extend([
            Message::Assistant { text: serde_json::json!(drafted).to_string(), tool_calls: Vec::new() },
            Message::User(prompts::REPAIR.fill(language, &[("findings", &listed(&faults))])),
        ]);
        // A draft with faults is better than none.
        let Ok(repaired) = ask(model, request, DraftReply::fault) else { break };
        let candidate = assemble(&repaired);
        let keeps_wishes = drafted.quotes(&sources).is_subset(&repaired.quotes(&sources));
        if keeps_wishes && weight(&candidate.faults()) < weight(&faults) {
            (drafted, draft) = (repaired, candidate);
        }
    }
    Ok(draft)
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
            ("tasks", is_empty(&self.tasks)),
        ];
        fields.iter().find(|(_, is_empty)| *is_empty).map(|(field, _)| tr!(reply_field_empty, field = *field))
    }

    /// Returns the user's words that its items rest on.
    fn quotes(&self, sources: &Sources) -> HashSet<String> {
        let items = [&self.inputs, &self.outputs, &self.constraints, &self.acceptance, &self.risks, &self.tasks];
        items.into_iter().flatten().filter_map(|item| sources.found(item.quote.as_deref()?)).collect()
    }

    fn to_spec(&self, sources: &Sources, template: Option<&Spec>) -> Spec {
        let items = |claimed: &[QuotedItem]| {
            let item = |QuotedItem { text, quote }: &QuotedItem| Item {
                origin: Some(sources.origin(text, quote.as_deref().unwrap_or_default())),
                ..Item::new(one_line(text), 0)
            };
            let mut seen = HashSet::from([String::new()]);
            claimed.iter().map(item).filter(|item| seen.insert(item.text.clone())).collect::<Vec<_>>()
        };
        // An inherited criterion keeps its id and its `must`.
        let criterion = |Item { text, origin, .. }| {
            let inherited = template.and_then(|spec| spec.acceptance.iter().find(|old| one_line(&old.text) == text));
            Criterion { origin, ..inherited.cloned().unwrap_or_else(|| Criterion::new(text, 0)) }
        };
        let task = |(Item { text, origin, .. }, number): (Item, usize)| Task {
            id: format!("t{number}"),
            name: text,
            origin,
            ..Task::default()
        };
        Spec {
            goal: one_line(&self.goal),
            inputs: items(&self.inputs),
            outputs: items(&self.outputs),
            constraints: items(&self.constraints),
            acceptance: items(&self.acceptance).into_iter().map(criterion).collect(),
            risks: items(&self.risks),
            tasks: items(&self.tasks).into_iter().zip(1..).map(task).collect(),
            ..Spec::default()
        }
    }
}
