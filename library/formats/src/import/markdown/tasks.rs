//! Checklists → tasks.

use std::collections::HashSet;

use specprobe_types::Task;

use super::blocks::{self, Block, BlockKind};
use super::wording;

const REASON: [&str; 2] = ["blocked", "受阻"];
const LESSON: [&str; 2] = ["lesson", "教训"];

/// Every checkbox item of a `tasks.md`, with the `Blocked:` and `Lesson:` items below it.
pub fn tasks(text: &str) -> Vec<Task> {
    from_blocks(blocks::parse(text).iter(), false)
}

/// A `plain` list has no checkboxes, so each of its outermost items is a pending task.
pub(super) fn from_blocks<'a>(blocks: impl Iterator<Item = &'a Block>, plain: bool) -> Vec<Task> {
    let mut tasks = Vec::<Task>::new();
    // The tasks that enclose the present item, with their depths.
    let mut enclosing = Vec::<(usize, usize)>::new();
    for block in blocks {
        let BlockKind::Item(depth) = block.kind else { continue };
        enclosing.truncate(enclosing.partition_point(|&(outer, _)| outer < depth));
        let found =
            wording::checkbox(&block.text).or((plain && depth == 0).then_some((Default::default(), &block.text)));
        let text = wording::plain(found.map_or(&block.text, |(_, rest)| rest));
        if let Some((status, _)) = found {
            let text = text.lines().next().unwrap_or_default();
            let text = text
                .strip_prefix("Task ")
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(text);
            let (id, name) = wording::number(text, !plain).filter(|(_, name)| !name.is_empty()).unwrap_or(("", text));
            if !name.is_empty() {
                enclosing.push((depth, tasks.len()));
                tasks.push(Task { id: id.into(), name: name.into(), status, line: block.line, ..Task::default() });
            }
        } else if let (Some(&(_, index)), Some((label, note))) = (enclosing.last(), text.split_once([':', '：'])) {
            let (label, note) = (label.to_lowercase(), Some(note.trim().to_owned()).filter(|note| !note.is_empty()));
            if REASON.contains(&label.as_str()) {
                tasks[index].reason = note;
            } else if LESSON.contains(&label.as_str()) {
                tasks[index].lessons.extend(note);
            }
        }
    }
    identify(&mut tasks);
    tasks
}

/// A task with no number, or with another's, is named by its position.
fn identify(tasks: &mut [Task]) {
    let mut taken = HashSet::new();
    for (task, position) in tasks.iter_mut().zip(1..) {
        if task.id.is_empty() || !taken.insert(task.id.clone()) {
            task.id = format!("t{position}");
        }
    }
}
