use std::collections::HashMap;

use specprobe_types::{Criterion, Task};

use super::rule::{Rule, Violation};
use crate::{Place, Severity, Subject};

pub const RULE: Rule = Rule {
    code: "E004",
    name: "duplicate-id",
    severity: Severity::Error,
    english: "\
Two criteria of one case, or two tasks, have the same id.
Results are stored by criterion id, so `run` rejects a spec with duplicate criterion ids.
With duplicate task ids, `task` cannot tell which task you mean.

  bad:   - {id: length, text: At most 300 words}
         - {id: length, text: At most 5 sections}
  good:  - {id: words, text: At most 300 words}
         - {id: sections, text: At most 5 sections}",
    chinese: "\
同一个用例的两条验收标准，或者两个任务，使用了同一个 id。
结果按验收标准的 id 保存，因此运行会拒绝这份规格；`task` 命令也分不清指的是哪个任务。

  反例：- {id: length, text: 不超过300字}
        - {id: length, text: 不超过5个章节}
  正例：- {id: chars, text: 不超过300字}
        - {id: sections, text: 不超过5个章节}",
    find,
};

fn find(subject: &Subject) -> Vec<Violation> {
    let language = subject.language;
    let message = |id: &str| language.pick(format!("the id `{id}` is used twice"), format!("id `{id}` 重复使用"));
    let help = language.pick("give each an id of its own", "给每一项取不同的 id");
    let differ = |[a, b]: &[&Criterion; 2]| {
        Criterion::id_for(&a.text) != Criterion::id_for(&b.text) || (&a.check, &a.grader) != (&b.check, &b.grader)
    };
    let criteria = subject.sharing(|criterion| Some(&criterion.id)).into_iter().filter(differ);
    let mut findings: Vec<_> = criteria.map(|pair| Violation::between(pair, message(&pair[0].id), help)).collect();
    let mut tasks = HashMap::<&str, &Task>::new();
    for task in &subject.spec.tasks {
        if let Some(earlier) = tasks.insert(&task.id, task) {
            let other = Some(Place { line: earlier.line, excerpt: earlier.name.clone() });
            findings.push(Violation { other, ..Violation::new(task.line, &task.name, message(&task.id), help) });
        }
    }
    findings
}
