use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use specprobe_types::{Format, Placeholder, Spec, Template};

use super::rule::{Rule, Violation};
use crate::words::{self, Class};
use crate::{Severity, Subject, UNFILLED};

pub const RULE: Rule = Rule {
    code: "W005",
    name: "placeholder",
    severity: Severity::Warning,
    english: "\
The spec still has a placeholder such as TBD, or a {{variable}} that a case does not define.
The model and the judge would read it literally. A placeholder in quotes, or one
that the sentence forbids, is not reported.

  bad:   At most TBD words
  bad:   Covers [describe the market]
  good:  Does not contain \"TODO\"",
    chinese: "\
规格里还留着待填写的占位内容，或者有用例没有定义的 {{变量}}。
模型和评审会照原样去读。引号中的占位符，以及句子本身禁止的占位符，不会被报告。

  反例：字数上限待定
  反例：分析[请填写行业]的竞争格局
  正例：不得包含“待补充”",
    find,
};

/// The number of bytes searched per item. Unclosed quotation marks would otherwise make the search quadratic.
const SEARCHED: usize = 16 << 10;

const DEFINE_IT: [&str; 2] = [
    "give it a value under each case's `vars`, or write the value here",
    "在每个用例的 `vars` 中给它赋值，或者直接写出它的值",
];

/// Matches placeholder text. Quotations are matched first, so that their contents are skipped.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r#"(?<quoted>`[^`]*`|"[^"]*"|“[^”]*”|「[^」]*」)"#,
        r"\[NEEDS CLARIFICATION[^\]]*\]?",
        r"[\[<](?i-u:describe|insert|specify|fill in|enter|your|add more|brief|specific|initial state|expected outcome|measurable metric|feature name|placeholder|todo|tbd)(?:[ :,][^\]>]*)?[\]>]",
        r"[\[【<（(](?:请填写|请输入|请补充|请描述|此处|在此|填写)[^\]】>）)]*[\]】>）)]",
        r"(?-u:\b)(?:TBD|TBC|[Ll]orem ipsum)(?-u:\b)",
        r"(?:^|[:：(（] ?)(?:TODO|FIXME|XXX|todo|tbd)(?:$|[:：.)）]| -)",
        r"(?:待定|待补充|待填写|待填)(?:$|[，。；：:）)\]】 ])",
        r"(?:^| )_{3,}(?: |$)|\?{3,}|？{3,}|^(?:\.\.\.|…+)$",
    ];
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
});

fn find(subject @ Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    // promptfoo prompts use another template syntax, and its criteria are test data.
    if spec.source.format == Format::Promptfoo {
        return Vec::new();
    }
    let mut findings = gaps(subject);
    findings.extend(unfilled_variable(subject));
    for (line, text) in texts(spec) {
        if let Some(mark) = mark(text) {
            let (message, help) = language.pick(
                ("a placeholder was left in", "fill it in, or remove it"),
                ("这里还留着占位内容", "把它填好，或者删掉"),
            );
            findings.push(Violation::new(line, mark, message, help));
        }
        // Other formats have no cases, and use double braces for their own templates.
        if let Some(Placeholder { name, written }) =
            variables(text).find(|found| spec.source.format == Format::Native && !spec.defines(found.name))
        {
            let message = language.pick(format!("no case defines `{name}`"), format!("没有任何用例定义 `{name}`"));
            findings.push(Violation::new(line, written, message, language.pick(DEFINE_IT[0], DEFINE_IT[1])));
        }
    }
    findings
}

/// Finds a variable that `new` left for the user to fill in. Only drafts are checked, since elsewhere any value may be
/// test data.
fn unfilled_variable(Subject { spec, language, .. }: &Subject) -> Option<Violation> {
    let mut variables = spec.cases.iter().filter(|_| spec.draft).flat_map(|case| &case.vars);
    let (name, _) = variables.find(|(_, value)| value.as_str() == UNFILLED)?;
    let message = language.pick(format!("`{name}` has no value yet"), format!("`{name}` 还没有填写取值"));
    Some(Violation::new(0, UNFILLED, message, language.pick(DEFINE_IT[0], DEFINE_IT[1])))
}

/// Reports each variable that only some cases define, naming the first case that needs it but lacks it.
fn gaps(Subject { spec, language, .. }: &Subject) -> Vec<Violation> {
    let criteria = spec.acceptance.iter().map(|criterion| criterion.text.as_str());
    let for_all: BTreeSet<_> = criteria.chain(spec.standing_templates()).flat_map(variables).collect();
    let in_prompt: BTreeSet<_> = spec.request_templates().flat_map(variables).collect();
    let gap = |placeholder: &Placeholder| {
        let name = Some(placeholder.name).filter(|name| spec.defines(name))?;
        let mut lacking = spec.cases.iter().filter(|case| !case.defines(name));
        let id = &lacking.find(|case| case.takes_spec_prompt() || for_all.contains(placeholder))?.id;
        let message = language
            .pick(format!("the case `{id}` does not define `{name}`"), format!("用例 `{id}` 没有定义 `{name}`"));
        Some(Violation::new(0, placeholder.written, message, language.pick(DEFINE_IT[0], DEFINE_IT[1])))
    };
    for_all.union(&in_prompt).filter_map(gap).collect()
}

fn texts(spec: &Spec) -> impl Iterator<Item = (u32, &str)> {
    let items = [&spec.inputs, &spec.outputs, &spec.constraints, &spec.risks].into_iter().flatten();
    let sent = spec.standing_templates().chain(spec.request_templates().filter(|text| *text != spec.goal));
    let whole = [&*spec.goal].into_iter().chain(sent).map(|text| (0, text));
    // A scenario's tables and doc strings are test data, which may contain anything.
    let criteria = spec.criteria().map(|it| (it.line, it.text.split("\n\"\"\"").next().unwrap_or_default()));
    let tasks =
        spec.tasks.iter().filter(|_| spec.source.format == Format::Native).map(|task| (task.line, task.name.as_str()));
    whole.chain(items.map(|item| (item.line, item.text.as_str()))).chain(criteria).chain(tasks)
}

fn mark(text: &str) -> Option<&str> {
    let found = MARKS
        .captures_iter(&text[..text.floor_char_boundary(SEARCHED)])
        .find(|found| found.name("quoted").is_none())?
        .get(0)?;
    let before = text[..found.start()].to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| before.contains(phrase));
    let is_denied = words::words(&before).iter().any(|word| word.class == Class::Negation);
    // "No more than TBD words" is a bound, not a ban on "TBD".
    let is_bound = ["than", "exceed", "超过", "少于"].iter().any(|word| before.trim_end().ends_with(word));
    let is_topic = (is_denied && !is_bound) || says(&["without ", "placeholder", "占位", "状态"]);
    let is_mention = is_topic && !found.as_str().starts_with(['[', '【', '<']);
    (!is_mention).then(|| found.as_str().trim_matches([' ', ':', '：', '，', '。', '；']))
}

/// Returns the placeholders that look like variable names, rather than expressions for another template engine.
fn variables(text: &str) -> impl Iterator<Item = Placeholder<'_>> {
    Template(text).placeholders().filter(Placeholder::is_name)
}
