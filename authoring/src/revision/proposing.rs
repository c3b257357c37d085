//! Has a model turn a requested change into edits.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request, ask_checked};
use specprobe_types::{Schedule, Spec, TaskStatus};

use super::edit::{Edit, Field, Revision, base_of};
use crate::draft::origin::Sources;
use crate::prompts;
use crate::words::one_line;

#[derive(Deserialize, JsonSchema)]
struct Proposal {
    edits: Vec<ProposedEdit>,
}

#[derive(Deserialize, JsonSchema)]
struct ProposedEdit {
    action: Action,
    field: Field,
    number: Option<usize>,
    text: Option<String>,
    quote: Option<String>,
    #[serde(default)]
    depends_on: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Add,
    Replace,
    Remove,
    Reopen,
}

pub fn propose(model: &dyn Model, spec: &Spec, change: &str) -> Result<Revision, AskError> {
    let language = spec.language();
    let values = [("change", change), ("spec", &format!("{:#}", numbered(spec))), ("today", &prompts::today(language))];
    let check = |Proposal { edits }| {
        let edits = edits.iter().filter_map(|edit| edit.checked(spec, change).transpose());
        let mut edits = edits.collect::<Result<Vec<_>, _>>()?;
        edits.sort_by_key(|edit| (edit.field, edit.index.unwrap_or(usize::MAX)));
        let is_same_item =
            |pair: &[Edit]| pair[0].index.is_some() && (pair[0].field, pair[0].index) == (pair[1].field, pair[1].index);
        if edits.windows(2).any(is_same_item) { Err(tr!(reply_item_edited_twice)) } else { Ok(edits) }
    };
    let edits = ask_checked(model, Request::user(prompts::REVISE.fill(language, &values)), check).value?;
    Ok(Revision { change: change.into(), base: base_of(spec), edits })
}

fn numbered(spec: &Spec) -> Value {
    let item = |field: Field, index: usize, text: String| {
        let mut item = json!({"number": index + 1, "text": text});
        if field == Field::Tasks {
            let task = &spec.tasks[index];
            (item["id"], item["status"], item["depends_on"]) =
                (json!(task.id), json!(task.status), json!(task.depends_on));
        } else if field == Field::Acceptance && !spec.acceptance[index].is_read_from_text() {
            item["has_own_code"] = true.into();
        }
        item
    };
    let list =
        |field: Field| field.texts(spec).into_iter().enumerate().map(|(at, text)| item(field, at, text)).collect();
    Field::ALL.into_iter().map(|field| (field.key()[0].to_owned(), list(field))).collect::<Map<_, _>>().into()
}

impl ProposedEdit {
    /// Validates the proposal and converts it to an `Edit`. Returns `None` if it would change nothing.
    fn checked(&self, spec: &Spec, change: &str) -> Result<Option<Edit>, UiText> {
        let &Self { action, field, .. } = self;
        let texts = field.texts(spec);
        let index = match (action, field) {
            (Action::Replace, Field::Goal) => Some(0),
            (_, Field::Goal) => return Err(tr!(reply_goal_only_replaced)),
            (Action::Reopen, _) if field != Field::Tasks => return Err(tr!(reply_only_tasks_reopen)),
            (Action::Add, _) => None,
            _ => {
                let index = self.number.and_then(|number| number.checked_sub(1)).filter(|&index| index < texts.len());
                Some(index.ok_or_else(|| tr!(reply_no_such_item, field = field.key()[0], count = texts.len()))?)
            }
        };
        let old = index.map(|index| texts[index].clone());
        let new = match (action, self.text.as_deref().map(one_line).filter(|text| !text.is_empty())) {
            (Action::Remove, _) => None,
            (Action::Reopen, None) => old.clone(),
            (_, text) => Some(text.ok_or_else(|| tr!(reply_field_empty, field = "text"))?),
        };
        if action == Action::Replace
            && field == Field::Acceptance
            && index.is_some_and(|at| !spec.acceptance[at].is_read_from_text())
        {
            return Err(tr!(reply_criterion_has_code));
        }
        let reopens = action == Action::Reopen && index.is_some_and(|at| spec.tasks[at].status != TaskStatus::Pending);
        if !reopens && new.as_ref().is_some_and(|new| old.as_ref() == Some(new) || old.is_none() && texts.contains(new))
        {
            return Ok(None);
        }
        let schedule = Schedule::of(&spec.tasks);
        let depends_on = self.depends_on.iter().filter(|_| action == Action::Add && field == Field::Tasks);
        let depends_on = depends_on.filter_map(|id| Some(schedule.task(id)?.id.clone())).collect();
        let sources = Sources::new(&[change.into()], None).replacing(old.as_deref().unwrap_or_default());
        let text = new.as_deref().or(old.as_deref()).unwrap_or_default();
        let origin = sources.origin(text, self.quote.as_deref().unwrap_or_default());
        Ok(Some(Edit { field, index, old, new, reopens, depends_on, origin }))
    }
}
