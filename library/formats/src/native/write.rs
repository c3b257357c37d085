//! Writes a spec as YAML, with each item in its shortest lossless form.

use serde_json::{Map, Value, json};
use specprobe_types::{Case, Criterion, Dialogue, Item, Origin, Spec, Task, Variable};

use super::dialogue::names_attachments;
use super::included::{escape, is_escaped_field};
use super::read::title_from;
use super::{messages, tools};
use crate::yaml;

pub fn to_yaml(spec: &Spec) -> String {
    yaml::to_string(&to_json(spec))
}

pub fn to_json(spec: &Spec) -> Value {
    let items = |items: &[Item]| items.iter().map(item).collect::<Value>();
    let mut document = present(json!({
        "id": spec.id,
        "draft": spec.draft,
        "title": (spec.title != title_from(&spec.goal)).then_some(&spec.title),
        "goal": spec.goal,
        "inputs": items(&spec.inputs),
        "outputs": items(&spec.outputs),
        "constraints": items(&spec.constraints),
        "acceptance": spec.acceptance.iter().map(criterion).collect::<Value>(),
        "risks": items(&spec.risks),
        "tasks": spec.tasks.iter().map(task).collect::<Value>(),
        "system": spec.system,
        "prompt": spec.prompt.as_ref().map_or_else(|| spec.messages.iter().map(messages::write).collect(), |text| json!(text)),
        "tools": spec.tools.iter().map(tools::write).collect::<Value>(),
        "reply_schema": spec.reply_schema,
        "hidden": spec.hidden,
        "cases": spec.cases.iter().map(case).collect::<Value>(),
    }));
    document.iter_mut().filter(|(key, _)| is_escaped_field(key)).for_each(|(_, value)| escape(value));
    document.extend(spec.extra.clone());
    document.into()
}

/// Returns an object's fields without those that are null, false or empty.
fn present(object: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = object else { return Map::new() };
    fields.retain(|_, value| ![json!(null), json!(false), json!(""), json!([]), json!({})].contains(value));
    fields
}

fn with_origin(object: Value, origin: &Option<Origin>) -> Map<String, Value> {
    let mut fields = present(object);
    fields.extend(present(match origin {
        Some(Origin::User { quote }) => json!({"origin": "user", "quote": quote}),
        other => json!({"origin": other}),
    }));
    fields
}

fn item(item: &Item) -> Value {
    let is_reserved = |name: &str| super::keys::recognise(name, &[super::keys::TEXT]).is_some();
    match (&item.name, &item.origin) {
        (None, None) => json!(item.text),
        (Some(name), None) if !is_reserved(name) => json!({name: item.text}),
        _ => with_origin(json!({"name": item.name, "text": item.text}), &item.origin).into(),
    }
}

fn criterion(criterion: &Criterion) -> Value {
    let id = criterion.has_explicit_id().then_some(&criterion.id);
    let fields = json!({"id": id, "text": criterion.text, "must": criterion.must, "grader": criterion.grader});
    let mut fields = with_origin(fields, &criterion.origin);
    fields.extend(criterion.written_check().map(|check| ("check".into(), check.clone())));
    if fields.len() == 1 { json!(criterion.text) } else { fields.into() }
}

fn task(task: &Task) -> Value {
    let Task { id, name, status, depends_on, reason, result, lessons, origin, .. } = task;
    let fields = json!({
        "id": id, "name": name, "status": status, "depends_on": depends_on,
        "reason": reason, "result": result, "lessons": lessons,
    });
    with_origin(fields, origin).into()
}

/// Converts a variable to JSON. A number stays a number unless that would change its spelling.
fn variable(value: &Variable) -> Value {
    Some(value.data()).filter(|data| Variable::from(data.clone()) == *value).unwrap_or_else(|| json!(value))
}

/// Returns the wanted parts of a logged request as a case would write them.
pub(super) fn logged_fields(dialogue: &Dialogue, is_wanted: impl Fn(&str) -> bool) -> Map<String, Value> {
    present(json!({
        "system": is_wanted("system").then_some(&dialogue.system),
        "messages": is_wanted("messages").then(|| Value::from_iter(dialogue.messages.iter().map(messages::write))),
        "tools": is_wanted("tools").then(|| Value::from_iter(dialogue.tools.iter().map(tools::write))),
    }))
}

fn case(case: &Case) -> Value {
    let dialogue = case.dialogue();
    let has_meaning = |name: &String| dialogue.variables.contains(name);
    let (meant, vars): (Map<_, _>, Map<_, _>) =
        case.vars.iter().map(|(name, value)| (name.clone(), variable(value))).partition(|(name, _)| has_meaning(name));
    let acceptance: Value = case.acceptance.iter().map(criterion).collect();
    let mut fields = present(json!({"id": case.id, "vars": vars, "prompt": case.prompt, "acceptance": acceptance}));
    fields.extend(if dialogue.is_logged { logged_fields(&dialogue, |_| true) } else { meant });
    fields.iter_mut().filter(|(key, _)| *key != "id" && !names_attachments(key)).for_each(|(_, value)| escape(value));
    fields.into()
}
