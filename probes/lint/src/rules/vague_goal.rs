use specprobe_types::Format;

use super::rule::{Rule, Violation};
use crate::words::{self, Class};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "W001",
    name: "vague-goal",
    severity: Severity::Warning,
    english: "\
The goal does not name a concrete action and what it applies to.
A model fills the gap with a guess, and the spec is hard to find by search.
For imported specs, the rule applies only if they state a goal in addition to their title.

  bad:   Improve the report
  good:  Compare our five largest suppliers on delivery and price for 2026",
    chinese: "\
目标没有写明具体的动作和对象。
模型只能靠猜来补全，搜索时也难以找到这份规格。
导入的规格只有在标题之外另写了目标时才适用这条规则。

  反例：优化一下报告
  正例：比较五家最大供应商2026年的交付和价格",
    find,
};

/// The maximum number of content words in a vague goal. With more, even "improve" has a clear target.
const BARE_OBJECT: usize = 2;

fn find(Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    let is_stated =
        spec.source.format == Format::Native || (spec.goal != spec.title && spec.source.format != Format::Gherkin);
    if !is_stated || words::is_specific(&spec.goal) {
        return Vec::new();
    }
    let words = words::words(&spec.goal);
    let has = |class: Class| words.iter().any(|word| word.class == class);
    let substance = words::substance(&words);
    let message = if spec.goal.is_empty() {
        language.pick("this spec has no goal", "这份规格没有目标")
    } else if substance <= BARE_OBJECT && !has(Class::Action) {
        language.pick("the goal names no concrete action", "目标没有写明具体的动作")
    } else if substance == 0 {
        language.pick("the goal does not say what the work is about", "目标没有写明具体的对象")
    } else {
        return Vec::new();
    };
    let help = language.pick(
        "say what to do and to what, as in \"Compare our five largest suppliers on delivery and price\"",
        "写明对什么做什么，例如“比较五家最大供应商的交付和价格”",
    );
    vec![Violation::new(0, &spec.goal, message, help)]
}
