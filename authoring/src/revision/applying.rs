//! Applies a revision's edits to the spec's file, one at a time. Other fields are left byte for byte as they are.

use specprobe_formats::native::{self, keys};
use specprobe_formats::source::Loader;
use specprobe_formats::yaml::{Node, Value};
use specprobe_messages::tr;
use specprobe_types::{Criterion, Item, Origin, Problem, Spec, Task, TaskStatus};

use super::edit::{Edit, Field, Revision, base_of};
use crate::edit::splice::{self, MapEditor};
use crate::edit::{LockedFile, NativeSpec};
use crate::task::status_name;

/// Returns the spec as it would be after the revision, without changing the file.
pub fn preview(loader: &Loader, spec: &Spec, revision: &Revision) -> Result<Spec, Problem> {
    LockedFile::open(&spec.source.path, loader.encoding)?
        .change(|text| Ok((text.into(), revised(loader, spec, text, revision)?.1)))
}

pub fn apply(loader: &Loader, spec: &Spec, revision: &Revision) -> Result<(), Problem> {
    LockedFile::open(&spec.source.path, loader.encoding)?.change(|text| revised(loader, spec, text, revision)).map(drop)
}

fn revised(loader: &Loader, spec: &Spec, text: &str, revision: &Revision) -> Result<(String, Spec), Problem> {
    let (path, mut text) = (&spec.source.path, text.to_owned());
    let mut native = NativeSpec::find(spec, &text, loader)?;
    if base_of(&native.spec) != revision.base {
        return Err(Problem::new(path, tr!(revision_outdated)).help(tr!(revision_outdated_help)));
    }
    // Apply removals last and in reverse order, so that no edit shifts the index of a later one.
    let (removals, others): (Vec<_>, Vec<_>) = revision.edits.iter().partition(|edit| edit.new.is_none());
    for edit in others.into_iter().chain(removals.into_iter().rev()) {
        let wanted = edited(native.spec.clone(), edit);
        let attempts = [in_place(&text, &native, &wanted, edit), rewritten(&text, &native, &wanted, edit.field)];
        let item = edit.old.as_ref().or(edit.new.as_ref()).cloned().unwrap_or_default();
        let refusal = || Problem::new(path, tr!(revision_not_editable, item)).help(tr!(revision_not_editable_help));
        text = attempts.into_iter().flatten().find(|edited| native.reads_as(edited, &wanted)).ok_or_else(refusal)?;
        native = NativeSpec::find(&wanted, &text, loader)?;
    }
    Ok((text, native.spec))
}

fn edited(mut spec: Spec, edit: &Edit) -> Spec {
    let origin = Some(edit.origin.clone());
    let item = |old: Option<&Item>, text: &str| {
        let name = old.and_then(|old| old.name.as_ref());
        match name.and_then(|name| Some((name, text.strip_prefix(name)?.strip_prefix([':', '：'])?))) {
            Some((name, text)) => {
                Item { name: Some(name.clone()), origin: origin.clone(), ..Item::new(text.trim(), 0) }
            }
            None => Item { origin: origin.clone(), ..Item::new(text, 0) },
        }
    };
    match edit.field {
        Field::Goal => {
            let goal = edit.new.clone().unwrap_or_default();
            if spec.title == native::title_from(&spec.goal) {
                spec.title = native::title_from(&goal);
            }
            spec.goal = goal;
        }
        Field::Inputs => change(&mut spec.inputs, edit, item),
        Field::Outputs => change(&mut spec.outputs, edit, item),
        Field::Constraints => change(&mut spec.constraints, edit, item),
        Field::Risks => change(&mut spec.risks, edit, item),
        Field::Acceptance => change(&mut spec.acceptance, edit, |old, text| {
            let new = Criterion { must: old.is_some_and(|old| old.must), origin, ..Criterion::new(text, 0) };
            Criterion { id: old.filter(|old| old.has_explicit_id()).unwrap_or(&new).id.clone(), ..new }
        }),
        Field::Tasks => {
            let is_free = |id: &String| spec.tasks.iter().all(|task| !task.id.eq_ignore_ascii_case(id));
            let id = (spec.tasks.len() + 1..).map(|number| format!("t{number}")).find(is_free).unwrap_or_default();
            let removed = edit.index.filter(|_| edit.new.is_none()).map(|index| spec.tasks[index].id.clone());
            change(&mut spec.tasks, edit, |old, name| {
                let task = old.cloned().unwrap_or(Task { id, depends_on: edit.depends_on.clone(), ..Task::default() });
                let origin = if task.name == name { task.origin.clone() } else { origin };
                let task = Task { name: name.into(), origin, ..task };
                if edit.reopens {
                    Task { status: TaskStatus::Pending, reason: None, result: None, ..task }
                } else {
                    task
                }
            });
            let is_removed = |id: &String| removed.as_ref().is_some_and(|removed| removed.eq_ignore_ascii_case(id));
            spec.tasks.iter_mut().for_each(|task| task.depends_on.retain(|id| !is_removed(id)));
        }
    }
    spec
}

fn change<T>(list: &mut Vec<T>, edit: &Edit, make: impl FnOnce(Option<&T>, &str) -> T) {
    match (edit.index, &edit.new) {
        (Some(index), Some(text)) => list[index] = make(Some(&list[index]), text),
        (Some(index), None) => drop(list.remove(index)),
        (None, text) => list.push(make(None, text.as_deref().unwrap_or_default())),
    }
}

/// Applies an edit by changing only its own item. Returns `None` if that is not possible.
fn in_place(text: &str, native: &NativeSpec, wanted: &Spec, edit: &Edit) -> Option<String> {
    let (key, mut editor) = (edit.field.key(), MapEditor::new(text, &native.document));
    if edit.field == Field::Goal {
        editor.set(key, &wanted.goal);
        return editor
            .finish()
            .filter(|_| !is_included(text, splice::entry(&native.document, key).map(|(_, goal)| goal)));
    }
    let written = native::to_json(wanted)[key[0]].take();
    let Some(index) = edit.index else {
        editor.push(key, std::slice::from_ref(written.as_array()?.last()?));
        return editor.finish();
    };
    let Value::List(nodes) = &splice::entry(&native.document, key)?.1.value else { return None };
    let node = nodes.get(index).filter(|node| !is_included(text, Some(node)))?;
    if edit.new.is_none() {
        let text = splice::remove_item(text, node)?;
        return if edit.field == Field::Tasks { with_dependencies(text, native, wanted) } else { Some(text) };
    }
    let is_task = edit.field == Field::Tasks;
    let text_keys = if is_task { &[keys::NAME, keys::TEXT][..] } else { &[keys::TEXT] };
    let Some(&text_key) = text_keys.iter().find(|key| splice::entry(node, key).is_some()) else {
        return splice::replace_item(text, node, &editor.flow(&written[index]));
    };
    // A map may hold the user's own keys, so its entries are changed one by one.
    let new_text = written[index][if is_task { "name" } else { "text" }].as_str()?;
    let mut changes = vec![(text_key, Some(new_text))];
    if edit.old != edit.new {
        let (origin, quote) = match &edit.origin {
            Origin::User { quote } => ("user", Some(quote.as_str())),
            _ => ("model", None),
        };
        changes.extend([(keys::ORIGIN, Some(origin)), (keys::QUOTE, quote)]);
    }
    if edit.reopens {
        let pending = status_name(TaskStatus::Pending, splice::language(&splice::entry(node, keys::STATUS)?.1));
        changes.extend([(keys::STATUS, Some(pending)), (keys::REASON, None), (keys::RESULT, None)]);
    }
    changes.into_iter().try_fold(text.to_owned(), |text, (own_key, value)| {
        let document = native.document_in(&text)?;
        let Value::List(nodes) = &splice::entry(&document, key)?.1.value else { return None };
        let mut editor = MapEditor::new(&text, nodes.get(index)?);
        match value {
            Some(value) => editor.set(own_key, value),
            None => editor.remove(own_key),
        }
        editor.finish()
    })
}

/// Updates `depends_on` in the tasks that depended on one that has been removed.
fn with_dependencies(text: String, native: &NativeSpec, wanted: &Spec) -> Option<String> {
    let is_unchanged =
        |task: &Task| native.spec.tasks.iter().any(|old| old.id == task.id && old.depends_on == task.depends_on);
    let mut changed = wanted.tasks.iter().enumerate().filter(|(_, task)| !is_unchanged(task));
    changed.try_fold(text, |text, (index, task)| {
        let document = native.document_in(&text)?;
        let Value::List(nodes) = &splice::entry(&document, keys::TASKS)?.1.value else { return None };
        let mut editor = MapEditor::new(&text, nodes.get(index)?);
        match &task.depends_on[..] {
            [] => editor.remove(keys::DEPENDS_ON),
            ids => editor.set_list(keys::DEPENDS_ON, &Vec::from_iter(ids.iter().map(|id| id.as_str().into()))),
        }
        editor.finish()
    })
}

/// Rewrites the field's whole list. Returns `None` if that would lose a comment, a file reference or one of the user's
/// own keys.
fn rewritten(text: &str, native: &NativeSpec, wanted: &Spec, field: Field) -> Option<String> {
    let (key, mut editor) = (field.key(), MapEditor::new(text, &native.document));
    let has_own_keys = |task: &Node| {
        matches!(&task.value, Value::Map(entries) if entries.len() > 1
        && entries.iter().any(|(key, _)| keys::recognise(&key.to_text(), keys::TASK).is_none()))
    };
    let (source, list) = (editor.source(key)?, &splice::entry(&native.document, key)?.1);
    if field == Field::Goal
        || source.matches('#').count() > list.to_json().to_string().matches('#').count()
        || source.contains(native::FILE_SCHEME)
        || matches!(&list.value, Value::List(tasks) if field == Field::Tasks && tasks.iter().any(has_own_keys))
    {
        return None;
    }
    editor.set_list(key, native::to_json(wanted)[key[0]].as_array().map_or(&[], Vec::as_slice));
    editor.finish()
}

/// Returns whether a value is a `file://` reference, which an edit would overwrite.
fn is_included(text: &str, node: Option<&Node>) -> bool {
    node.and_then(|node| text.get(node.span.clone())).is_some_and(|source| source.contains(native::FILE_SCHEME))
}
