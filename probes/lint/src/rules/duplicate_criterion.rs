use specprobe_types::{Criterion, text};

use super::rule::{Rule, Violation};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "W003",
    name: "duplicate-criterion",
    severity: Severity::Warning,
    english: "\
Two criteria of one case have the same wording, or are read as the same checks.
One problem in an output may then count twice, and it is easy to edit one and miss the other.

  bad:   - At most 300 words
         - No more than 300 words
  good:  - At most 300 words",
    chinese: "\
同一个用例的两条验收标准措辞相同，或者对应相同的检查。
输出的同一个问题可能被计算两次，修改其中一条时也容易漏掉另一条。

  反例：- 不超过300字
        - 300字以内
  正例：- 不超过300字",
    find,
};

fn find(subject: &Subject) -> Vec<Violation> {
    let meaning = |criterion: &Criterion| {
        if subject.is_checked(criterion) || criterion.check.is_some() {
            return serde_json::to_string(subject.probes(criterion)).ok();
        }
        Some(text::fold(&criterion.text).trim_end_matches(['.', '。']).split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let (message, help) = subject.language.pick(
        ("this criterion repeats an earlier one", "remove one, or say what sets them apart"),
        ("这条标准与前面的一条重复", "删去一条，或写明两者的区别"),
    );
    subject.sharing(meaning).into_iter().map(|pair| Violation::between(pair, message, help)).collect()
}
