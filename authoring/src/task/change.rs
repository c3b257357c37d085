//! A change to a task, and its result.

use specprobe_formats::import;
use specprobe_messages::{UiText, tr};
use specprobe_types::{Problem, Spec, Task, TaskStatus};

use crate::words::one_line;

/// A task's new status and notes. It has a reason if and only if the status is `Blocked`.
#[derive(Clone, Debug)]
pub struct TaskChange {
    /// `None` leaves the state and the reason as they are.
    status: Option<TaskStatus>,
    reason: Option<String>,
    result: Option<String>,
    lessons: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum TaskChangeError {
    NoReason,
    NotBlocked,
}

/// A task's old status, the changed task, and all of the spec's tasks after the change.
pub struct TaskUpdate {
    pub from: TaskStatus,
    pub task: Task,
    pub tasks: Vec<Task>,
}

impl TaskChange {
    pub fn new(status: TaskStatus, reason: Option<&str>, lessons: &[String]) -> Result<Self, TaskChangeError> {
        let reason = reason.and_then(note);
        match (status == TaskStatus::Blocked, reason.is_some()) {
            (true, false) => Err(TaskChangeError::NoReason),
            (false, true) => Err(TaskChangeError::NotBlocked),
            _ => Ok(Self { status: Some(status), reason, ..Self::learning(lessons) }),
        }
    }

    /// Creates a change that only adds lessons.
    pub fn learning(lessons: &[String]) -> Self {
        let lessons = lessons.iter().filter_map(|lesson| note(lesson)).collect();
        Self { status: None, reason: None, result: None, lessons }
    }

    /// Sets what the task produced, which replaces any earlier result.
    pub fn with_result(self, result: Option<&str>) -> Self {
        Self { result: result.and_then(note), ..self }
    }

    /// Returns the change's last lesson, if it does not set a status.
    pub fn only_lesson(&self) -> Option<String> {
        self.lessons.last().filter(|_| self.status.is_none()).cloned()
    }

    /// Returns whether the change starts or finishes the task.
    pub fn advances(&self) -> bool {
        matches!(self.status, Some(TaskStatus::InProgress | TaskStatus::Done))
    }

    /// Returns the changed task. A lesson is never added twice, so a retried call is harmless.
    pub(super) fn applied_to(&self, task: &Task) -> Task {
        let mut changed = Task { result: self.result.clone().or(task.result.clone()), ..task.clone() };
        if let Some(status) = self.status {
            (changed.status, changed.reason) = (status, self.reason.clone());
        }
        for lesson in &self.lessons {
            if !changed.lessons.contains(lesson) {
                changed.lessons.push(lesson.clone());
            }
        }
        changed
    }
}

fn note(text: &str) -> Option<String> {
    Some(one_line(text)).filter(|text| !text.is_empty())
}

impl TaskChangeError {
    pub fn message(&self) -> UiText {
        match self {
            Self::NoReason => tr!(task_needs_reason),
            Self::NotBlocked => tr!(task_reason_unwanted),
        }
    }
}

/// Builds the error for a task that cannot be edited without changing something else.
pub(super) fn not_editable(spec: &Spec, task: &Task) -> Problem {
    Problem::new(&import::tasks_file(spec), tr!(task_not_editable, id = &task.id)).on_line(task.line)
}
