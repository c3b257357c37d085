//! Looks up a spec's tasks and names their statuses.

use specprobe_messages::tr;
use specprobe_types::text::{self, Language};
use specprobe_types::{Problem, Spec, TaskStatus};

const IDS_SHOWN: usize = 12;

/// Returns the index of the task with this id. An exact match wins; otherwise letter case is ignored.
pub fn find(spec: &Spec, id: &str) -> Result<usize, Problem> {
    let matching = |same: &dyn Fn(&str) -> bool| {
        (0..spec.tasks.len()).filter(|&index| same(&spec.tasks[index].id)).collect::<Vec<_>>()
    };
    let (exact, folded) = (matching(&|other| other == id), text::fold(id.trim()));
    let found = if exact.is_empty() { matching(&|other| text::fold(other) == folded) } else { exact };
    let problem = |message, help| Problem::new(&spec.source.path, message).help(help);
    let ids: Vec<_> = spec.tasks.iter().take(IDS_SHOWN).map(|task| task.id.as_str()).collect();
    match found[..] {
        [index] => Ok(index),
        [] if ids.is_empty() => Err(problem(tr!(spec_has_no_tasks), tr!(spec_has_no_tasks_help))),
        [] => {
            let more = if spec.tasks.len() > IDS_SHOWN { ", …" } else { "" };
            Err(problem(tr!(task_id_unknown, id), tr!(task_id_unknown_help, ids = ids.join(", ") + more)))
        }
        _ => Err(problem(tr!(task_id_shared, count = found.len(), id), tr!(task_id_shared_help))),
    }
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
