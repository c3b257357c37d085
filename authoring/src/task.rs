//! Moving a task from one state to another, in the user's own file.

use std::path::Path;

use specprobe_library::native::keys::{self, Key};
use specprobe_library::source::Loader;
use specprobe_library::text::{self, Language};
use specprobe_library::yaml::{Node, Value};
use specprobe_library::{Problem, Spec, Task, TaskStatus};

use crate::edit::splice::{self, MapEditor};
use crate::edit::{LockedFile, NativeSpec};
use crate::words::one_line;

const IDS_SHOWN: usize = 12;

pub struct Change {
    status: TaskStatus,
    reason: Option<String>,
    lessons: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ChangeError {
    #[error("a blocked task needs a reason")]
    NoReason,
    #[error("only a blocked task has a reason")]
    NotBlocked,
}

/// A task before and after a change, and the spec's tasks as they now stand.
pub struct Moved {
    pub from: TaskStatus,
    pub task: Task,
    pub tasks: Vec<Task>,
}

impl Change {
    pub fn new(status: TaskStatus, reason: Option<&str>, lessons: &[String]) -> Result<Self, ChangeError> {
        let reason = reason.map(one_line).filter(|reason| !reason.is_empty());
        let lessons = lessons.iter().map(|lesson| one_line(lesson)).filter(|lesson| !lesson.is_empty()).collect();
        match (status == TaskStatus::Blocked, reason.is_some()) {
            (true, false) => Err(ChangeError::NoReason),
            (false, true) => Err(ChangeError::NotBlocked),
            _ => Ok(Self { status, reason, lessons }),
        }
    }

    /// A lesson that the task already has is not added again, so that a retried call is harmless.
    fn applied_to(&self, task: &Task) -> Task {
        let mut changed = Task { status: self.status, reason: self.reason.clone(), ..task.clone() };
        for lesson in &self.lessons {
            if !changed.lessons.contains(lesson) {
                changed.lessons.push(lesson.clone());
            }
        }
        changed
    }
}

/// The position of the task with this id. Letter case matters only where it tells two apart.
pub fn find(spec: &Spec, id: &str) -> Result<usize, Problem> {
    let matching = |same: &dyn Fn(&str) -> bool| {
        (0..spec.tasks.len()).filter(|&index| same(&spec.tasks[index].id)).collect::<Vec<_>>()
    };
    let (exact, folded) = (matching(&|other| other == id), text::fold(id.trim()));
    let found = if exact.is_empty() { matching(&|other| text::fold(other) == folded) } else { exact };
    let problem = |message: String| Problem::new(&spec.source.path, message);
    let ids: Vec<_> = spec.tasks.iter().take(IDS_SHOWN).map(|task| task.id.as_str()).collect();
    match found[..] {
        [index] => Ok(index),
        [] if ids.is_empty() => Err(problem("this spec has no tasks".into()).help("list them under `tasks`")),
        [] => {
            let more = if spec.tasks.len() > IDS_SHOWN { ", …" } else { "" };
            Err(problem(format!("no task has the id `{id}`")).help(format!("its tasks are {}{more}", ids.join(", "))))
        }
        _ => Err(problem(format!("{} tasks have the id `{id}`", found.len())).help("give each an id of its own")),
    }
}

/// The task to turn to: the first in progress, or else the first pending.
pub fn next<'a>(tasks: impl Iterator<Item = &'a Task> + Clone) -> Option<&'a Task> {
    let first = |status| tasks.clone().find(|task| task.status == status);
    first(TaskStatus::InProgress).or_else(|| first(TaskStatus::Pending))
}

pub fn done(tasks: &[Task]) -> usize {
    tasks.iter().filter(|task| task.status == TaskStatus::Done).count()
}

pub(crate) fn status_name(status: TaskStatus, language: Language) -> &'static str {
    let chinese = match status {
        TaskStatus::Pending => "待办",
        TaskStatus::InProgress => "进行中",
        TaskStatus::Done => "已完成",
        TaskStatus::Blocked => "受阻",
    };
    language.pick(status.name(), chinese)
}

/// Reads the file again under its lock, so that what others changed since `spec` was read is kept.
pub fn update(loader: &Loader, spec: &Spec, id: &str, change: &Change) -> Result<Moved, Problem> {
    let path = &spec.source.path;
    let file = LockedFile::open(path, loader.encoding)?;
    let native = NativeSpec::find(spec, file.text(), loader.encoding)?;
    let index = find(&native.spec, id)?;
    let before = &native.spec.tasks[index];
    let mut wanted = native.spec.clone();
    wanted.tasks[index] = change.applied_to(before);
    if wanted.tasks[index] != *before {
        let edited = edit_yaml(file.text(), &native.document, index, before, &wanted.tasks[index]);
        let checked = edited.filter(|edited| native.reads_as(edited, &wanted)).ok_or_else(|| tangled(path, before))?;
        file.save(&checked)?;
    }
    Ok(Moved { from: before.status, task: wanted.tasks[index].clone(), tasks: wanted.tasks })
}

fn tangled(path: &Path, task: &Task) -> Problem {
    Problem::new(path, format!("the task `{}` cannot be changed without changing something else", task.id))
        .on_line(task.line)
        .help("write it out on its own, as in `- {id: t1, name: Collect the data}`")
}

fn edit_yaml(text: &str, document: &Node, index: usize, before: &Task, after: &Task) -> Option<String> {
    let (tasks_key, tasks) = splice::entry(document, keys::TASKS)?;
    let node = match &tasks.value {
        Value::List(items) => items.get(index)?,
        _ => tasks,
    };
    let Some((name_key, _)) = splice::entry(node, keys::NAME).or_else(|| splice::entry(node, keys::TEXT)) else {
        return splice::replace_item(text, node, &long_form(node, after, splice::is_chinese(tasks_key)));
    };
    let mut editor = MapEditor::new(text, node);
    if after.status != before.status {
        let style = splice::entry(node, keys::STATUS).map_or(name_key, |(_, status)| status);
        editor.set(keys::STATUS, status_name(after.status, language(splice::is_chinese(style))));
    }
    match &after.reason {
        same if *same == before.reason => {}
        Some(reason) => editor.set(keys::REASON, reason),
        None => editor.remove(keys::REASON),
    }
    if after.lessons.len() > before.lessons.len() {
        editor.push(keys::LESSONS, &after.lessons[before.lessons.len()..]);
    }
    editor.finish()
}

/// What takes the place of a task that was only text, or `id: text`.
fn long_form(node: &Node, task: &Task, chinese: bool) -> String {
    let field = |key: Key, value: String| format!("{}: {value}", splice::spelling(key, chinese));
    let lessons: Vec<_> = task.lessons.iter().map(|lesson| splice::scalar(lesson)).collect();
    let fields = [
        matches!(node.value, Value::Map(_)).then(|| field(keys::ID, splice::scalar(&task.id))),
        Some(field(keys::NAME, splice::scalar(&task.name))),
        Some(field(keys::STATUS, status_name(task.status, language(chinese)).into())),
        task.reason.as_ref().map(|reason| field(keys::REASON, splice::scalar(reason))),
        (!lessons.is_empty()).then(|| field(keys::LESSONS, format!("[{}]", lessons.join(", ")))),
    ];
    format!("{{{}}}", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

fn language(chinese: bool) -> Language {
    if chinese { Language::Chinese } else { Language::English }
}
