//! Builds the briefing: a short prompt that reminds a model of its spec before each turn.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use specprobe_formats::native::keys;
use specprobe_messages::{UiText, tr};
use specprobe_models::estimate_tokens as tokens;
use specprobe_types::text::{self, Language};
use specprobe_types::{Item, Problem, Schedule, Spec, Task, TaskStatus};

use crate::prompts;
use crate::task::{self, status_name};
use crate::words::{one_line, terms};

/// The most inputs, outputs, criteria and risks, in all, that count as related to one task.
const RELATED: usize = 10;
/// The most finished tasks to list by name. The rest are only counted.
const DONE_NAMED: usize = 5;

/// One agent's part of the contract.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Gatherer,
    Writer,
    Reviewer,
}

#[derive(Default)]
pub struct BriefingOptions<'a> {
    /// The id of the current task. It defaults to the next task.
    pub task: Option<&'a str>,
    pub view: Option<View>,
    /// Whether to include the whole spec, rather than only what is related to the task.
    pub is_whole: bool,
    /// The prompt's budget, in estimated tokens.
    pub budget: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Briefing {
    pub spec: String,
    pub version: String,
    pub draft: bool,
    pub task: Option<String>,
    pub view: Option<View>,
    pub tokens: u64,
    /// The number of lines that were dropped to meet the budget.
    pub left_out: usize,
    /// Whether the lines that are never dropped exceed the budget on their own.
    pub over_budget: bool,
    pub prompt: String,
}

/// The sections of the prompt, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Goal,
    Constraints,
    Role,
    Task,
    Inputs,
    Outputs,
    Acceptance,
    Risks,
    Progress,
    Results,
    Lessons,
    Next,
}

/// The order in which lines are kept under a budget, most important first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Always,
    /// The current task's lessons and result, and the results of the tasks that it depends on.
    Own,
    Relevant,
    Progress,
    Background,
    History,
}

struct Line {
    section: Section,
    priority: Priority,
    text: String,
}

/// Returns a fingerprint of the spec's goal, inputs, outputs, constraints, risks, criteria and role. Moving a task or
/// reformatting the file does not change it.
pub fn version(spec: &Spec) -> String {
    let texts = |items: &[Item]| items.iter().map(Item::to_string).collect::<Vec<_>>();
    let criteria: Vec<_> = spec.acceptance.iter().map(|criterion| (&criterion.text, criterion.must)).collect();
    let lists = [&spec.inputs, &spec.outputs, &spec.constraints, &spec.risks].map(|items| texts(items));
    let parts = [json!(spec.goal), json!(lists), json!(criteria)].into_iter().chain(role(spec).map(Value::from));
    text::fingerprint(Value::from_iter(parts).to_string())[..8].into()
}

/// Returns the role that the model should play, if the spec has a `role` key.
pub fn role(spec: &Spec) -> Option<&str> {
    spec.extra.iter().find(|(key, _)| keys::recognise(key, &[&["role", "角色"]]).is_some())?.1.as_str()
}

/// Returns whether a text is a prompt that [`brief`] wrote.
pub(crate) fn is_briefing(text: &str) -> bool {
    let closing =
        |language| prompts::CONTEXT.fill(language, &[]).lines().last().is_some_and(|line| text.contains(line));
    text.starts_with("# ") && (closing(Language::English) || closing(Language::Chinese))
}

pub fn brief(spec: &Spec, options: &BriefingOptions) -> Result<Briefing, Problem> {
    let current = match options.task {
        Some(id) => Some(&spec.tasks[task::find(spec, id)?]),
        None => Schedule::of(&spec.tasks).next(),
    };
    let (language, version) = (spec.language(), version(spec));
    let draft =
        if spec.draft { language.pick(", a draft that nobody has confirmed", "，草稿，尚未确认") } else { "" };
    let frame = |body: &str| {
        prompts::CONTEXT.fill(language, &[("spec", &spec.id), ("version", &version), ("draft", draft), ("body", body)])
    };

    let mut lines = essentials(spec, current, options.view, language);
    lines.extend(contract(spec, current, options, language));
    lines.extend(progress(spec, current, language));
    let offered = lines.len();
    if let Some(budget) = options.budget {
        keep_within(&mut lines, budget.saturating_sub(tokens(&frame(""))), language);
    }
    lines.sort_by_key(|line| line.section);
    let section =
        |lines: &[Line]| lines.iter().fold(lines[0].section.heading(language), |text, line| text + &line.written());
    let prompt = frame(lines.chunk_by(|a, b| a.section == b.section).map(section).collect::<String>().trim());
    Ok(Briefing {
        spec: spec.id.clone(),
        draft: spec.draft,
        task: current.map(|task| task.id.clone()),
        view: options.view,
        tokens: tokens(&prompt),
        left_out: offered - lines.len(),
        over_budget: options.budget.is_some_and(|budget| tokens(&prompt) > budget),
        prompt,
        version,
    })
}

fn keep_within(lines: &mut Vec<Line>, mut room: u64, language: Language) {
    let mut by_priority: Vec<_> = (0..lines.len()).collect();
    by_priority.sort_by_key(|&index| lines[index].priority);
    let (mut opened, mut kept) = (Vec::new(), vec![false; lines.len()]);
    for index in by_priority {
        let line = &lines[index];
        let is_open = opened.contains(&line.section);
        let cost = tokens(&line.written()) + if is_open { 0 } else { tokens(&line.section.heading(language)) };
        if line.priority == Priority::Always || cost <= room {
            room = room.saturating_sub(cost);
            opened.extend((!is_open).then_some(line.section));
            kept[index] = true;
        }
    }
    let mut kept = kept.into_iter();
    lines.retain(|_| kept.next() == Some(true));
}

fn essentials(spec: &Spec, current: Option<&Task>, view: Option<View>, language: Language) -> Vec<Line> {
    let goal = if spec.goal.is_empty() { &spec.title } else { &spec.goal };
    let part = view.map(|view| match view {
        View::Gatherer => prompts::GATHERER.fill(language, &[]),
        View::Writer => prompts::WRITER.fill(language, &[]),
        View::Reviewer => prompts::REVIEWER.fill(language, &[]),
    });
    let constraints = spec.constraints.iter().map(|item| (Section::Constraints, item.to_string()));
    let lines = [(Section::Goal, goal.clone())]
        .into_iter()
        .chain(constraints)
        .chain(role(spec).map(String::from).into_iter().chain(part).map(|role| (Section::Role, role)))
        .chain(current.map(|task| (Section::Task, describe(task, &Schedule::of(&spec.tasks), language))))
        .chain(current.and_then(|task| doubt(spec, task, language)).map(|doubt| (Section::Task, doubt)));
    lines.map(|(section, text)| Line { section, priority: Priority::Always, text }).collect()
}

/// Selects the lines on inputs, outputs, criteria and risks. A view gets its whole section. Without one, the items that
/// share the most words with the task are chosen.
fn contract(spec: &Spec, current: Option<&Task>, options: &BriefingOptions, language: Language) -> Vec<Line> {
    let view = options.view;
    let items = |section, items: &[Item]| items.iter().map(|item| (section, item.to_string(), false)).collect();
    let criteria = spec.acceptance.iter().map(|criterion| {
        let must = if criterion.must { language.pick(" (must)", "（必须）") } else { "" };
        (Section::Acceptance, format!("{}{must}", criterion.text), criterion.must)
    });
    let (inputs, outputs): (Vec<_>, Vec<_>) =
        (items(Section::Inputs, &spec.inputs), items(Section::Outputs, &spec.outputs));
    let candidates = match view {
        Some(View::Gatherer) => inputs,
        Some(View::Writer) => outputs,
        Some(View::Reviewer) => criteria.collect(),
        None => [inputs, outputs, criteria.collect(), items(Section::Risks, &spec.risks)].concat(),
    };

    let topic = current.map(|task| terms(&task.name)).unwrap_or_default();
    let shared: Vec<HashSet<_>> = candidates.iter().map(|(_, text, _)| &terms(text) & &topic).collect();
    // A word that many items use says little about one task, so it weighs less.
    let weight = |term: &String| (term.clone(), 1000 / shared.iter().filter(|set| set.contains(term)).count().max(1));
    let weights: HashMap<_, _> = topic.iter().map(weight).collect();
    let score = |index: usize| shared[index].iter().map(|term| weights[term]).sum::<usize>();
    let mut ranked: Vec<_> = (0..candidates.len()).filter(|&index| score(index) > 0).collect();
    ranked.sort_by_cached_key(|&index| Reverse(score(index)));
    ranked.truncate(RELATED);

    let line = |(index, (section, text, must)): (usize, (Section, String, bool))| {
        let is_relevant = must || ranked.contains(&index);
        // Outputs always stay, since their format is what a model forgets first. With no task, everything stays.
        let stays = options.is_whole || view.is_some() || section == Section::Outputs || current.is_none();
        (is_relevant || stays).then_some(Line {
            section,
            priority: if is_relevant { Priority::Relevant } else { Priority::Background },
            text,
        })
    };
    candidates.into_iter().enumerate().filter_map(line).collect()
}

/// Returns the lines on progress, results, lessons and the next step.
fn progress(spec: &Spec, current: Option<&Task>, language: Language) -> Vec<Line> {
    if spec.tasks.is_empty() {
        return Vec::new();
    }
    let schedule = Schedule::of(&spec.tasks);
    let is_current = |task: &Task| current.is_some_and(|current| std::ptr::eq(current, task));
    let others = spec.tasks.iter().filter(|task| !is_current(task));
    let (done, all) = (schedule.done(), spec.tasks.len());
    let count = language.pick(format!("{done} of {all} tasks done"), format!("共 {all} 项任务，已完成 {done} 项"));
    let mut lines = vec![Line { section: Section::Progress, priority: Priority::Progress, text: count }];

    let is_blocked = |task: &Task| task.status == TaskStatus::Blocked;
    let mut unnamed = others.clone().filter(|task| task.status == TaskStatus::Done).count().saturating_sub(DONE_NAMED);
    for task in others.clone() {
        let priority = match task.status {
            TaskStatus::Pending if !dependencies(task, &schedule).any(is_blocked) => continue,
            TaskStatus::Done if unnamed > 0 => {
                unnamed -= 1;
                continue;
            }
            TaskStatus::Done => Priority::History,
            TaskStatus::Blocked => Priority::Progress,
            TaskStatus::Pending | TaskStatus::InProgress => Priority::Background,
        };
        lines.push(Line { section: Section::Progress, priority, text: describe(task, &schedule, language) });
    }
    let built_on: Vec<_> = current.into_iter().flat_map(|task| dependencies(task, &schedule)).collect();
    for task in &spec.tasks {
        let is_needed = is_current(task) || built_on.iter().any(|needed| std::ptr::eq(*needed, task));
        let priority = if is_needed { Priority::Own } else { Priority::Progress };
        let text = |result| format!("{} {}{}{result}", task.id, task.name, language.pick(": ", "："));
        lines.extend(task.result.iter().map(|result| Line { section: Section::Results, priority, text: text(result) }));
        let priority = if is_current(task) { Priority::Own } else { Priority::Background };
        let line = |lesson| Line { section: Section::Lessons, priority, text: format!("{}: {lesson}", task.id) };
        lines.extend(task.lessons.iter().map(line));
    }
    let is_free = |task: &&Task| {
        let follows_current = |id: &&str| schedule.task(id).is_some_and(|task| is_current(task) && !is_blocked(task));
        task.status == TaskStatus::Pending && schedule.awaited(task).iter().all(follows_current)
    };
    let text = match others.clone().find(is_free) {
        Some(next) => format!("{} {}", next.id, next.name),
        None if others.clone().all(|task| task.status == TaskStatus::Done) => {
            language.pick("Check the result against the acceptance criteria.", "对照验收标准检查结果。").into()
        }
        None if current.is_some() => {
            language.pick("No other task is free to start.", "没有其他可以开始的任务。").into()
        }
        None => prompts::ALL_WAITING.fill(language, &[]),
    };
    lines.push(Line { section: Section::Next, priority: Priority::Progress, text });
    lines
}

fn dependencies<'a>(task: &'a Task, schedule: &'a Schedule) -> impl Iterator<Item = &'a Task> {
    task.depends_on.iter().filter_map(|id| schedule.task(id))
}

/// Warns that earlier tasks are blocked, if the spec lists no dependencies to show whether the current task needs them.
fn doubt(spec: &Spec, current: &Task, language: Language) -> Option<String> {
    let earlier = spec.tasks.iter().take_while(|task| !std::ptr::eq(*task, current));
    let blocked: Vec<_> = earlier.filter(|task| task.status == TaskStatus::Blocked).map(|task| &*task.id).collect();
    let is_unknown = !blocked.is_empty() && spec.tasks.iter().all(|task| task.depends_on.is_empty());
    is_unknown.then(|| prompts::MAY_DEPEND.fill(language, &[("tasks", &blocked.join(language.pick(", ", "、")))]))
}

fn describe(task: &Task, schedule: &Schedule, language: Language) -> String {
    let awaited = schedule.awaited(task).join(language.pick(", ", "、"));
    let remark = match &task.reason {
        Some(why) => format!("{}{why}", language.pick(": ", "：")),
        None if awaited.is_empty() || task.status == TaskStatus::Done => String::new(),
        None => language.pick(format!(", waits for {awaited}"), format!("，须等 {awaited} 完成")),
    };
    format!("{} {} [{}{remark}]", task.id, task.name, status_name(task.status, language))
}

impl Line {
    fn written(&self) -> String {
        let is_prose = matches!(self.section, Section::Goal | Section::Role | Section::Task | Section::Next);
        format!("\n{}{}", if is_prose { "" } else { "- " }, one_line(&self.text))
    }
}

impl Section {
    fn heading(self, language: Language) -> String {
        let (english, chinese) = match self {
            Self::Goal => ("Goal", "目标"),
            Self::Constraints => ("Constraints", "约束"),
            Self::Role => ("Your role", "你的角色"),
            Self::Task => ("Current task", "当前任务"),
            Self::Inputs => ("Inputs", "输入"),
            Self::Outputs => ("Outputs", "输出"),
            Self::Acceptance => ("Acceptance criteria", "验收标准"),
            Self::Risks => ("Risks", "风险"),
            Self::Progress => ("Progress", "进度"),
            Self::Results => ("Results so far", "已有成果"),
            Self::Lessons => ("What did not work", "教训"),
            Self::Next => ("Next step", "下一步"),
        };
        format!("\n\n## {}", language.pick(english, chinese))
    }
}

impl std::str::FromStr for View {
    type Err = UiText;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(text::fold(word).into()).map_err(|_| tr!(context_unknown_view))
    }
}
