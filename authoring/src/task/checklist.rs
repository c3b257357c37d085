//! Edits a task in an imported spec: its checkbox, and the notes below it.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_formats::import;
use specprobe_formats::source::Loader;
use specprobe_messages::tr;
use specprobe_types::text::Language;
use specprobe_types::{Problem, Spec, Task, TaskStatus};

use super::change::{TaskChange, TaskUpdate, not_editable};
use super::list::find;
use crate::words::{newline, pattern};

/// Matches the marker of a list item or a heading, and its checkbox if it has one.
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([ \t]*(?:[-*+]|\d+[.)]|#+)[ \t]+)(\[ ?[^\]]?\u{fe0f}? ?\])?"));
static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^[ \t]+[-*+][ \t]+\*{0,2}(?:(?<reason>blocked|受阻)|(?<result>result|结果)|lesson|教训)\*{0,2}[:：]")
});

pub fn edit(
    loader: &Loader,
    spec: &Spec,
    text: &str,
    id: &str,
    change: &TaskChange,
) -> Result<(String, TaskUpdate), Problem> {
    let path = &spec.source.path;
    let has_own_list = import::tasks_file(spec) == *path;
    let read = |text: &str| match has_own_list {
        true => loader.parse(path, text).pop().transpose().map(|spec| spec.unwrap_or_default().tasks),
        false => Ok(import::tasks(text)),
    };
    let now = Spec { tasks: read(text)?, source: spec.source.clone(), ..Spec::default() };
    let index = find(&now, id)?;
    let before = &now.tasks[index];
    let mut written = change.applied_to(before);
    let mut fresh = written.lessons.split_off(before.lessons.len());
    fresh.retain(|lesson| as_read(lesson).is_some_and(|lesson| !before.lessons.contains(&lesson)));
    let mut wanted = now.tasks.clone();
    let reread = |new: &Option<String>, old| if new == old { new.clone() } else { new.as_deref().and_then(as_read) };
    let (reason, result) = (reread(&written.reason, &before.reason), reread(&written.result, &before.result));
    wanted[index] = Task { reason, result, ..written.clone() };
    wanted[index].lessons.extend(fresh.iter().filter_map(|lesson| as_read(lesson)));
    written.lessons.extend(fresh);

    let checked = spliced(text, &now.tasks, index, &written, spec.language()).and_then(|edited| {
        let tasks =
            read(&edited).ok().filter(|tasks| tasks.iter().map(comparable).eq(wanted.iter().map(comparable)))?;
        Some((edited, TaskUpdate { from: before.status, task: tasks[index].clone(), tasks }))
    });
    checked.ok_or_else(|| not_editable(spec, before).help(tr!(task_not_editable_checklist_help)))
}

fn spliced(text: &str, tasks: &[Task], index: usize, after: &Task, language: Language) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').map(String::from).collect();
    let (before, own) = (&tasks[index], tasks[index].line.checked_sub(1)? as usize);
    // Give every task a checkbox. Once one item has a checkbox, items without one would no longer be read as tasks.
    for task in tasks {
        let line = lines.get_mut(task.line.checked_sub(1)? as usize)?;
        if let Some(marker) = ITEM.captures(line).filter(|item| item.get(2).is_none()).map(|item| item[1].len()) {
            line.insert_str(marker, "[ ] ");
        }
    }
    let item = ITEM.captures(&lines[own])?;
    // Under a heading, a deeper indent would make the notes a block of code.
    let indent = if item[1].contains('#') { "  ".into() } else { item[1].replace(|c: char| c != '\t', " ") };
    let checkbox = item.get(2)?.range();
    if after.status != before.status {
        lines[own].replace_range(checkbox, mark(after.status));
    }

    let mut notes = Vec::new();
    let next = tasks.get(index + 1).map_or(lines.len(), |next| next.line as usize - 1);
    let replaceable = [
        ("reason", language.pick("Blocked: ", "受阻："), &before.reason, &after.reason),
        ("result", language.pick("Result: ", "结果："), &before.result, &after.result),
    ];
    for (kind, label, _, new) in replaceable.into_iter().filter(|(.., old, new)| old != new) {
        let is_old = |line: &&mut String| NOTE.captures(line).is_some_and(|note| note.name(kind).is_some());
        lines.get_mut(own..next)?.iter_mut().filter(is_old).for_each(String::clear);
        notes.extend(new.iter().map(|note| (label, note)));
    }
    notes.extend(after.lessons[before.lessons.len()..].iter().map(|new| (language.pick("Lesson: ", "教训："), new)));
    let goes_on = |line: &&String| {
        let is_wrapped = line.starts_with([' ', '\t']) && !line.trim().is_empty() && !ITEM.is_match(line);
        line.is_empty() || NOTE.is_match(line) || (is_wrapped && !line.trim_start().starts_with("```"))
    };
    let end = own + 1 + lines[own + 1..].iter().take_while(goes_on).count();
    let last = lines[own..end].iter_mut().rfind(|line| !line.is_empty())?;
    let written: String =
        notes.iter().map(|(label, note)| format!("{}{indent}- {label}{note}", newline(text))).collect();
    last.insert_str(last.trim_end_matches(['\r', '\n']).len(), &written);
    let edited = lines.concat();
    Some(if text.ends_with('\n') { edited } else { edited.trim_end_matches(['\r', '\n']).into() })
}

fn mark(status: TaskStatus) -> &'static str {
    match status {
        TaskStatus::Pending => "[ ]",
        TaskStatus::InProgress => "[-]",
        TaskStatus::Done => "[x]",
        TaskStatus::Blocked => "[!]",
    }
}

/// Returns the parts of a task that an edit must get right.
fn comparable(task: &Task) -> impl PartialEq {
    let mut lessons = task.lessons.clone();
    lessons.sort();
    (task.id.clone(), task.name.clone(), task.status, task.reason.clone(), task.result.clone(), lessons)
}

/// Returns a note as the importer will read it back, without Markdown formatting.
fn as_read(note: &str) -> Option<String> {
    import::tasks(&format!("- [ ] A\n  - Blocked: {note}\n")).pop()?.reason
}
