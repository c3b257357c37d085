//! Edits a task in a native spec.

use specprobe_formats::native::keys::{self, Key};
use specprobe_formats::source::Loader;
use specprobe_formats::yaml::{Node, Value};
use specprobe_messages::tr;
use specprobe_types::text::Language;
use specprobe_types::{Problem, Spec, Task};

use super::change::{TaskChange, TaskUpdate, not_editable};
use super::list::{find, status_name};
use crate::edit::NativeSpec;
use crate::edit::splice::{self, MapEditor};

pub fn edit(
    loader: &Loader,
    spec: &Spec,
    text: &str,
    id: &str,
    change: &TaskChange,
) -> Result<(String, TaskUpdate), Problem> {
    let native = NativeSpec::find(spec, text, loader)?;
    let index = find(&native.spec, id)?;
    let before = &native.spec.tasks[index];
    let after = change.applied_to(before);
    let mut wanted = native.spec.clone();
    wanted.tasks[index] = after.clone();
    let edited = if after == *before {
        Some(text.into())
    } else {
        spliced(text, &native.document, index, before, &after).filter(|edited| native.reads_as(edited, &wanted))
    };
    let edited = edited.ok_or_else(|| not_editable(spec, before).help(tr!(task_not_editable_yaml_help)))?;
    Ok((edited, TaskUpdate { from: before.status, task: after, tasks: wanted.tasks }))
}

fn spliced(text: &str, document: &Node, index: usize, before: &Task, after: &Task) -> Option<String> {
    let (tasks_key, tasks) = splice::entry(document, keys::TASKS)?;
    let node = match &tasks.value {
        Value::List(items) => items.get(index)?,
        _ => tasks,
    };
    let Some((name_key, _)) = splice::entry(node, keys::NAME).or_else(|| splice::entry(node, keys::TEXT)) else {
        return splice::replace_item(text, node, &long_form(node, after, splice::language(tasks_key)));
    };
    let mut editor = MapEditor::new(text, node);
    if after.status != before.status {
        let style = splice::entry(node, keys::STATUS).map_or(name_key, |(_, status)| status);
        editor.set(keys::STATUS, status_name(after.status, splice::language(style)));
    }
    match &after.reason {
        same if *same == before.reason => {}
        Some(reason) => editor.set(keys::REASON, reason),
        None => editor.remove(keys::REASON),
    }
    if let Some(result) = after.result.as_ref().filter(|_| after.result != before.result) {
        editor.set(keys::RESULT, result);
    }
    if after.lessons.len() > before.lessons.len() {
        let added: Vec<_> = after.lessons[before.lessons.len()..].iter().map(|new| new.as_str().into()).collect();
        editor.push(keys::LESSONS, &added);
    }
    editor.finish()
}

/// Formats a task as a map, to replace one that was written as plain text or as `id: text`.
fn long_form(node: &Node, task: &Task, language: Language) -> String {
    let field = |key: Key, value: String| format!("{}: {value}", keys::spelling(key, language));
    let lessons: Vec<_> = task.lessons.iter().map(|lesson| splice::scalar(lesson)).collect();
    let fields = [
        matches!(node.value, Value::Map(_)).then(|| field(keys::ID, splice::scalar(&task.id))),
        Some(field(keys::NAME, splice::scalar(&task.name))),
        Some(field(keys::STATUS, status_name(task.status, language).into())),
        task.reason.as_ref().map(|reason| field(keys::REASON, splice::scalar(reason))),
        task.result.as_ref().map(|result| field(keys::RESULT, splice::scalar(result))),
        (!lessons.is_empty()).then(|| field(keys::LESSONS, format!("[{}]", lessons.join(", ")))),
    ];
    format!("{{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
}
