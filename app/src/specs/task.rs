//! Moving a task to another state, in the spec's own file.

use serde::Serialize;
use specprobe_authoring::task::{self, TaskUpdate};
use specprobe_types::{Task, TaskStatus};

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
    pub lessons: Vec<String>,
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
        let spec = self.spec(&request.spec)?;
        let TaskUpdate { from, task, tasks } = task::update(&self.loader, &spec, &request.id, &request.change)?;
        let Task { id, name, status, reason, lessons, .. } = task;
        let (next, next_name) = task::next(tasks.iter()).map(|next| (next.id.clone(), next.name.clone())).unzip();
        let (done, tasks) = (task::done(&tasks), tasks.len());
        Ok(TaskOutcome { spec: spec.id, id, name, from, status, reason, lessons, done, tasks, next, next_name })
    }
}
