use specprobe_checks::{Document, Probe};
use specprobe_types::record::Verdict;
use specprobe_types::{Case, Criterion, Sample};

use super::rule::{Rule, Violation};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "W007",
    name: "silence-passes",
    severity: Severity::Warning,
    english: "\
Every criterion is a ban or a limit, so an output that says nothing meets them all.
A model that stops doing the work would still pass. Add a criterion that requires some content.

  bad:   acceptance: [At most 100 words, Does not contain \"sorry\"]
  good:  acceptance: [At most 100 words, Does not contain \"sorry\", Names the order]",
    chinese: "\
所有验收标准都是禁令或上限，什么都不说的输出也能全部通过。
模型即使不再干活也不会被发现。请至少加一条必须具备的内容。

  反例：验收标准: [不超过100字, 不得包含“抱歉”]
  正例：验收标准: [不超过100字, 不得包含“抱歉”, 写明订单号]",
    find,
};

fn find(subject @ Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    let silence = Sample::default();
    let silence = Document::new(&silence);
    let accepts_silence = |case: &Case, criterion: &Criterion| {
        let passes = |probe: &Probe| match probe.bind(&case.vars) {
            Probe::Check(check) => check.answer(&silence, *language).verdict == Verdict::Pass,
            _ => false,
        };
        subject.is_checked(criterion) && subject.probes(criterion).iter().all(passes)
    };
    let cases = spec.cases_or_default();
    // The shared criteria usually require something, in which case there is no need to check each case.
    if !spec.acceptance.iter().all(|criterion| accepts_silence(&cases[0], criterion)) {
        return Vec::new();
    }
    let is_open = |case: &&Case| {
        let has_criteria = !spec.acceptance.is_empty() || !case.acceptance.is_empty();
        has_criteria && case.acceptance.iter().all(|criterion| accepts_silence(case, criterion))
    };
    let Some(case) = cases.iter().find(is_open) else { return Vec::new() };
    let message: String = match cases.iter().all(|case| case.acceptance.is_empty()) {
        true => language.pick("an empty output would meet every criterion", "空白输出也能通过全部验收标准").into(),
        false => language.pick(
            format!("an empty output would meet every criterion of the case `{}`", case.id),
            format!("空白输出也能通过用例 `{}` 的全部验收标准", case.id),
        ),
    };
    let help =
        language.pick("add a criterion that says what the output must contain", "加一条标准，写明输出必须包含什么");
    let first = case.acceptance.iter().chain(&spec.acceptance).take(1);
    first.map(|first| Violation::new(first.line, &first.text, &message, help)).collect()
}
