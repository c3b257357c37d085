//! Moving a task to another state, in the spec's own file.

use serde::Serialize;
use specprobe_authoring::task::{self, TaskUpdate};
use specprobe_messages::tr;
use specprobe_types::{Schedule, Spec, Task, TaskStatus};

pub use specprobe_authoring::task::{TaskChange, TaskChangeError};

use crate::error::Result;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct TaskRequest {
    /// A spec file, or an id in the library.
    pub spec: String,
    /// The task's id.
    pub id: String,
    pub change: TaskChange,
}

#[derive(Debug, Serialize)]
pub struct TaskOutcome {
    pub spec: String,
    pub id: String,
    pub name: String,
    pub from: TaskStatus,
    pub status: TaskStatus,
    pub reason: Option<String>,
    pub result: Option<String>,
    pub lessons: Vec<String>,
    /// The tasks that it depends on and that are not done.
    pub waits_for: Vec<String>,
    /// How many of the spec's `tasks` are done.
    pub done: usize,
    pub tasks: usize,
    /// The id of the task to turn to, which may be this one.
    pub next: Option<String>,
    #[serde(skip)]
    pub next_name: Option<String>,
}

impl Job {
    pub fn task(&self, request: TaskRequest) -> Result<TaskOutcome> {
        self.change_task(&mut self.spec(&request.spec)?, &request.id, &request.change)
    }

    /// Changes a task in the spec's file, and brings the tasks of `spec` up to date with that file.
    pub(crate) fn change_task(&self, spec: &mut Spec, id: &str, change: &TaskChange) -> Result<TaskOutcome> {
        let TaskUpdate { from, task, tasks } = task::update(&self.loader, spec, id, change)?;
        spec.tasks = tasks;
        let schedule = Schedule::of(&spec.tasks);
        let waits_for: Vec<_> = schedule.awaited(&task).into_iter().map(String::from).collect();
        let Task { id, name, status, reason, result, lessons, .. } = task;
        if change.advances() && !waits_for.is_empty() {
            self.warn(tr!(task_still_waits, id = &id, others = waits_for.join(", ")));
        }
        let (next, next_name) = schedule.next().map(|next| (next.id.clone(), next.name.clone())).unzip();
        let (spec, done, tasks) = (spec.id.clone(), schedule.done(), spec.tasks.len());
        Ok(TaskOutcome {
            spec,
            id,
            name,
            from,
            status,
            reason,
            result,
            lessons,
            waits_for,
            done,
            tasks,
            next,
            next_name,
        })
    }
}
