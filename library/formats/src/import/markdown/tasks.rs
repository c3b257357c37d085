//! Converts checklists, and other ways of listing work, to tasks.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use specprobe_types::{Schedule, Task};

use super::blocks::{self, Block, BlockKind};
use super::wording;

const REASON: [&str; 2] = ["blocked", "受阻"];
const LESSON: [&str; 2] = ["lesson", "教训"];
const RESULT: [&str; 2] = ["result", "结果"];
const DEPENDS_ON: [&str; 6] = ["depends on", "depends", "dependencies", "blocked by", "依赖", "前置任务"];

/// A remark in a task's own line, such as `(depends on T012, T013)` or `[依赖: 1.2]`.
static DEPENDENCY_REMARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[(（\[](?:(?i-u:depends(?: on)?|blocked by)|依赖于?)[:： ]*([^)）\]]+)").expect("the pattern is valid")
});

static TASK_HEADING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:\*\*)?(?:Task |任务 ?|T-?)[0-9]").expect("the pattern is valid"));

/// How a document lists its tasks. A task with no checkbox is pending.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Each item with a checkbox is a task.
    Checklist,
    /// Each heading such as `Task 1.2: Export` is a task.
    Headings,
    /// Each top-level item is a task.
    List,
}

/// Parses every task of a `tasks.md`, with the notes below it, such as `Blocked:` and `Result:`.
pub fn tasks(text: &str) -> Vec<Task> {
    from_blocks(blocks::parse(text).iter())
}

/// Extracts the tasks in the first layout that gives any.
pub(super) fn from_blocks<'a>(blocks: impl Iterator<Item = &'a Block> + Clone) -> Vec<Task> {
    let layouts = [Layout::Checklist, Layout::Headings, Layout::List].into_iter();
    layouts.map(|layout| read(blocks.clone(), layout)).find(|tasks| !tasks.is_empty()).unwrap_or_default()
}

fn read<'a>(blocks: impl Iterator<Item = &'a Block>, layout: Layout) -> Vec<Task> {
    let mut tasks = Vec::<Task>::new();
    // The tasks that enclose the current item, with their depths.
    let mut enclosing = Vec::<(usize, usize)>::new();
    for block in blocks {
        let depth = match block.kind {
            BlockKind::Heading(_) if layout == Layout::Headings => 0,
            BlockKind::Item(depth) => depth + 1,
            _ => continue,
        };
        enclosing.truncate(enclosing.partition_point(|&(outer, _)| outer < depth));
        let checked = wording::checkbox(&block.text);
        let found = Some(checked.unwrap_or((Default::default(), &block.text))).filter(|(_, text)| match layout {
            Layout::Checklist => checked.is_some(),
            Layout::Headings => depth == 0 && TASK_HEADING.is_match(text),
            Layout::List => depth == 1,
        });
        let text = wording::plain(found.map_or(&block.text, |(_, rest)| rest));
        if let Some((status, _)) = found {
            let text = text.lines().next().unwrap_or_default();
            let text = text
                .strip_prefix("Task ")
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
                .unwrap_or(text);
            // In a plain list, a whole number is likely to be a quantity, as in "3 tables to add".
            let is_id = |id: &str| layout != Layout::List || id.parse::<u64>().is_err();
            let numbered = wording::number(text, true).filter(|(id, name)| is_id(id) && !name.is_empty());
            let (id, name) = numbered.unwrap_or(("", text));
            if !name.is_empty() {
                enclosing.push((depth, tasks.len()));
                let depends_on = DEPENDENCY_REMARK.captures(name).map_or(Vec::new(), |remark| words(&remark[1]));
                let (id, name, line) = (id.into(), name.into(), block.line);
                tasks.push(Task { id, name, status, depends_on, line, ..Task::default() });
            }
        } else if let (Some(&(_, index)), Some((label, note))) = (enclosing.last(), text.split_once([':', '：'])) {
            let (label, note) = (label.to_lowercase(), Some(note.trim().to_owned()).filter(|note| !note.is_empty()));
            if REASON.contains(&label.as_str()) {
                tasks[index].reason = note;
            } else if LESSON.contains(&label.as_str()) {
                tasks[index].lessons.extend(note);
            } else if RESULT.contains(&label.as_str()) {
                tasks[index].result = note;
            } else if DEPENDS_ON.contains(&label.as_str()) {
                tasks[index].depends_on.extend(words(&note.unwrap_or_default()));
            }
        }
    }
    identify(&mut tasks);
    resolve_dependencies(&mut tasks);
    tasks
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Resolves dependencies to task ids. They are written in prose, so they count only if every word is a task id or a
/// connective such as "and".
fn resolve_dependencies(tasks: &mut [Task]) {
    if tasks.iter().all(|task| task.depends_on.is_empty()) {
        return;
    }
    let schedule = Schedule::of(tasks);
    let ids = |task: &Task| {
        let named = task.depends_on.iter().filter(|word| !["and", "task", "tasks"].contains(&&*word.to_lowercase()));
        named.map(|word| Some(schedule.task(word)?.id.clone())).collect::<Option<Vec<_>>>().unwrap_or_default()
    };
    let resolved: Vec<_> = tasks.iter().map(ids).collect();
    tasks.iter_mut().zip(resolved).for_each(|(task, ids)| task.depends_on = ids);
}

/// Gives a positional id to each task whose number is missing or duplicated.
fn identify(tasks: &mut [Task]) {
    let mut taken = HashSet::new();
    for (task, position) in tasks.iter_mut().zip(1..) {
        if task.id.is_empty() || !taken.insert(task.id.clone()) {
            task.id = format!("t{position}");
        }
    }
}
