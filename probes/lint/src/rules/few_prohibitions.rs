use specprobe_types::{Format, Item, Spec};

use super::rule::{Rule, Violation};
use crate::words::{self, Class};
use crate::{Severity, Subject};

pub const RULE: Rule = Rule {
    code: "W002",
    name: "few-prohibitions",
    severity: Severity::Warning,
    english: "\
Fewer than three of the constraints say what must not be done.
A model does whatever seems helpful unless it is told not to. The rule skips formats that
have no list of constraints (Spec Kit, Kiro, OpenSpec, Gherkin). It also skips test
suites, which are specs with cases or a prompt but no tasks.

  bad:   constraints: [Use a formal tone]
  good:  constraints:
           - Do not invent figures
           - Never name an employee
           - Use only the attached data",
    chinese: "\
约束中写明“不能做什么”的少于三条。
没有被禁止的事，只要看起来有帮助，模型就会去做。没有约束清单的格式
（Spec Kit、Kiro、OpenSpec、Gherkin）不适用这条规则；测试集（有用例或自己的
提示词，且没有任务的规格）也不适用。

  反例：约束: [语气正式]
  正例：约束:
          - 不得编造数据
          - 不要提及员工姓名
          - 只使用附件中的数据",
    find,
};

const WANTED: usize = 3;
const ENGLISH: [&str; 12] = [
    "avoid",
    "without",
    "only",
    "none",
    "nothing",
    "nor",
    "forbidden",
    "prohibited",
    "banned",
    "exclude",
    "omit",
    "refrain",
];
const PHRASES: [&str; 12] =
    ["out of", "leave out", "rule out", "避免", "杜绝", "只能", "只使用", "只用", "仅", "排除", "无需", "别用"];
/// Words that contain 不 but do not forbid anything.
const NOT_PROHIBITIONS: [&str; 10] =
    ["不少于", "不低于", "不同", "不断", "不足", "不确定", "不仅", "不管", "不论", "不妨"];

fn find(Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    let lists_constraints = match spec.source.format {
        Format::Native => !is_test_suite(spec),
        Format::Markdown => spec.constraints.iter().any(|item| item.name.is_none()),
        _ => false,
    };
    let count = spec.constraints.iter().filter(|item| prohibits(item)).count();
    if !lists_constraints || count >= WANTED {
        return Vec::new();
    }
    let message = match count {
        0 => language.pick("no constraint says what must not be done".into(), "没有一条约束写明不能做什么".into()),
        1 => language.pick("only 1 constraint says what must not be done".into(), "只有 1 条约束写明不能做什么".into()),
        _ => language.pick(
            format!("only {count} constraints say what must not be done"),
            format!("只有 {count} 条约束写明不能做什么"),
        ),
    };
    let help = language.pick(
        "rule out at least three likely mistakes, as in \"Do not invent figures\"",
        "至少写明三件不能做的事，例如“不得编造数据”",
    );
    let (line, excerpt) = spec.constraints.first().map_or((0, ""), |first| (first.line, &first.text));
    vec![Violation::new(line, excerpt, message, help)]
}

/// Returns whether a spec is a test suite, which measures a model rather than instructing it.
fn is_test_suite(spec: &Spec) -> bool {
    let has_own_prompt = spec.prompt.is_some() || spec.system.is_some() || !spec.messages.is_empty();
    spec.tasks.is_empty() && (has_own_prompt || !spec.cases.is_empty())
}

fn prohibits(item: &Item) -> bool {
    let text = NOT_PROHIBITIONS.iter().fold(item.to_string().to_lowercase(), |text, phrase| text.replace(phrase, " "));
    PHRASES.iter().any(|word| text.contains(word))
        || words::words(&text).iter().any(|word| word.class == Class::Negation || ENGLISH.contains(&word.text.as_str()))
}
