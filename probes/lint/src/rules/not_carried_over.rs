use std::collections::HashSet;

use specprobe_checks::Assertion;
use specprobe_types::Format;

use super::rule::{Rule, Violation};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "W006",
    name: "not-carried-over",
    severity: Severity::Warning,
    english: "\
specprobe does not support this part of the promptfoo configuration.
Results that depend on it are always unscored, so every run is incomplete.

  bad:   assert: [{type: moderation}]
  good:  assert: [{type: llm-rubric, value: Contains nothing hateful}]",
    chinese: "\
specprobe 无法沿用 promptfoo 配置中的这一部分。
依赖它的结果在每次运行中都不计分，运行因此不完整。

  反例：assert: [{type: moderation}]
  正例：assert: [{type: llm-rubric, value: 不含仇恨言论}]",
    find,
};

fn find(subject @ Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    let help = language.pick("replace it, or leave that part to promptfoo", "请替换它，或把这一部分留给 promptfoo");
    // A promptfoo spec's risks list the unsupported features of its prompts and providers.
    let risks = spec.risks.iter().filter(|_| spec.source.format == Format::Promptfoo);
    let of_criteria = spec.criteria().filter_map(|criterion| {
        Some((criterion.line, Assertion::among(subject.probes(criterion)).next()?.flaw(*language)?))
    });
    let mut seen = HashSet::new();
    let all = risks.map(|risk| (risk.line, risk.text.clone())).chain(of_criteria);
    all.filter(|it| seen.insert(it.clone())).map(|(line, message)| Violation::new(line, "", message, help)).collect()
}
