//! The order in which a spec's tasks can be done.

use std::collections::{HashMap, HashSet};

use crate::spec::{Task, TaskStatus};
use crate::text::fold;

/// A list of tasks, with the dependencies between them.
pub struct Schedule<'a> {
    tasks: &'a [Task],
    by_id: HashMap<String, &'a Task>,
}

impl<'a> Schedule<'a> {
    pub fn of(tasks: &'a [Task]) -> Self {
        Self { tasks, by_id: tasks.iter().rev().map(|task| (fold(&task.id), task)).collect() }
    }

    /// Finds a task by id, ignoring case.
    pub fn task(&self, id: &str) -> Option<&'a Task> {
        self.by_id.get(&fold(id)).copied()
    }

    /// Returns a task's unfinished dependencies. A dependency on an unknown task counts as unfinished.
    pub fn awaited<'t>(&self, task: &'t Task) -> Vec<&'t str> {
        let is_done = |id: &&str| self.task(id).is_some_and(|other| other.status == TaskStatus::Done);
        task.depends_on.iter().map(String::as_str).filter(|id| !is_done(id)).collect()
    }

    /// Returns the next task with no unfinished dependencies: the first one in progress, or else the first pending one.
    pub fn next(&self) -> Option<&'a Task> {
        let first = |status| self.tasks.iter().find(|task| task.status == status && self.awaited(task).is_empty());
        first(TaskStatus::InProgress).or_else(|| first(TaskStatus::Pending))
    }

    pub fn done(&self) -> usize {
        self.tasks.iter().filter(|task| task.status == TaskStatus::Done).count()
    }

    /// Returns the tasks that can never start, because they are in a dependency cycle or depend on one.
    pub fn deadlocked(&self) -> Vec<&'a Task> {
        let key = |task: &Task| std::ptr::from_ref(task);
        let (mut waits, mut dependants) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for task in self.tasks {
            let needed: HashSet<_> = task.depends_on.iter().filter_map(|id| self.task(id)).map(key).collect();
            waits.insert(key(task), needed.len());
            needed.into_iter().for_each(|other| dependants.entry(other).or_default().push(key(task)));
        }
        let mut free: Vec<_> = self.tasks.iter().map(key).filter(|task| waits[task] == 0).collect();
        while let Some(task) = free.pop() {
            for dependant in dependants.remove(&task).unwrap_or_default() {
                waits.entry(dependant).and_modify(|count| *count -= 1);
                free.extend((waits[&dependant] == 0).then_some(dependant));
            }
        }
        self.tasks.iter().filter(|task| waits[&key(task)] > 0).collect()
    }
}
