use specprobe_types::Schedule;

use super::rule::{Rule, Violation};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "E005",
    name: "stuck-task",
    severity: Severity::Error,
    english: "\
A task depends on an id that no task has, or on tasks that form a dependency cycle.
It can never start, so `context` and `chat` never select it.

  bad:   - {id: collect, name: Collect the data}
         - {id: write, name: Write the report, depends_on: [colect]}
  good:  - {id: write, name: Write the report, depends_on: [collect]}",
    chinese: "\
任务依赖了一个不存在的 id，或者它的前置任务形成了循环依赖。
这样的任务永远无法开始，`context` 和 `chat` 也不会轮到它。

  反例：- {id: collect, name: 收集数据}
        - {id: write, name: 撰写报告, depends_on: [colect]}
  正例：- {id: write, name: 撰写报告, depends_on: [collect]}",
    find,
};

fn find(Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    let schedule = Schedule::of(&spec.tasks);
    let mut findings = Vec::new();
    for task in &spec.tasks {
        for id in task.depends_on.iter().filter(|id| schedule.task(id).is_none()) {
            let message = language.pick(format!("no task has the id `{id}`"), format!("没有 id 为 `{id}` 的任务"));
            let help = language.pick("name each dependency by its task's id", "请用任务的 id 指明依赖");
            findings.push(Violation::new(task.line, &task.name, message, help));
        }
    }
    if let Some(task) = schedule.deadlocked().first() {
        let (message, help) = language.pick(
            ("this task waits for tasks that depend on each other", "remove one of the dependencies in the cycle"),
            ("这项任务的依赖形成了循环", "去掉循环中的一条依赖"),
        );
        findings.push(Violation::new(task.line, &task.name, message, help));
    }
    findings
}
