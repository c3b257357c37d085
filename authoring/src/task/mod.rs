//! Moving a task from one state to another, in the user's own file.

mod checklist;
mod yaml;

use specprobe_formats::import;
use specprobe_formats::source::Loader;
use specprobe_types::text::{self, Language};
use specprobe_types::{Format, Problem, Spec, Task, TaskStatus};

use crate::edit::LockedFile;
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
pub(crate) fn find(spec: &Spec, id: &str) -> Result<usize, Problem> {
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
    let path = import::tasks_file(spec);
    let file = LockedFile::open(&path, loader.encoding)?;
    let edit = if spec.source.format == Format::Native { yaml::edit } else { checklist::edit };
    file.change(|text| edit(loader, spec, text, id, change))
}

fn tangled(spec: &Spec, task: &Task) -> Problem {
    let message = format!("the task `{}` cannot be changed without changing something else", task.id);
    Problem::new(&import::tasks_file(spec), message).on_line(task.line)
}
