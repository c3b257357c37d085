//! Classifies a section's topic from its heading or label.

use super::wording;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    /// Work logs, removed requirements and boilerplate. Everything below them is ignored.
    Log,
    Acceptance,
    /// A section that is a single criterion, whatever it contains.
    Scenario,
    /// A fallback for acceptance criteria if there are none.
    Verification,
    /// One risk, with its likelihood and remedy.
    Risk,
    /// A single requirement among several.
    Requirement,
    /// A single user story among several.
    UserStory,
    Requirements,
    Constraints,
    NonGoals,
    Assumptions,
    Risks,
    EdgeCases,
    Tasks,
    Input,
    Output,
    Goal,
    Summary,
    Story,
    Background,
    /// A known heading that is none of the above.
    Aside,
}

/// Headings that are followed by a number or a name: `Scenario: Empty cart`, `需求 2`.
const SINGLE: &[(Topic, &[&str])] = &[
    (
        Topic::Scenario,
        &["scenario", "acceptance scenario", "ac", "test case", "tc", "test", "场景", "验收场景", "测试场景", "場景"],
    ),
    (Topic::Risk, &["risk", "风险"]),
    (Topic::Requirement, &["requirement", "req", "fr", "nfr", "r", "需求", "功能需求"]),
    (Topic::UserStory, &["user story", "story", "us", "用户故事", "故事"]),
];

/// The first match wins. `*` stands for any text.
#[rustfmt::skip]
const VOCABULARY: &[(Topic, &[&str])] = &[
    (Topic::Log, &[
        "removed requirements", "renamed requirements", "removed", "removed 需求", "移除的需求", "已移除需求", "删除的需求", "移除需求",
        "implementation notes", "implementation summary", "implementation result", "final summary", "dev notes", "dev agent record",
        "qa results", "*developer review", "*review notes", "completion notes", "change log", "changelog", "commit message*",
        "review & acceptance checklist", "execution flow", "execution status", "quick guidelines",
        "*validation report", "进展记录", "变更记录", "变更历史", "修订记录", "实现记录",
    ]),
    (Topic::Aside, &["*traceability*", "*criteria mapping", "*criteria coverage", "acceptance evidence", "验收记录", "验收结果", "验收证据", "验收人*", "验收时间", "验收日期"]),
    (Topic::Aside, &[
        "files to *", "file list", "*files changed", "*files modified", "*files affected", "*files touched", "affected files", "changed files",
        "modified files", "relevant files", "related files", "key files", "涉及文件", "涉及的文件", "相关文件", "修改文件", "改动文件", "变更文件", "影响文件",
    ]),
    (Topic::Acceptance, &[
        "*acceptance criteri*", "acceptance", "acceptance scenario*", "acceptance test*", "acceptance check*", "acs", "ac",
        "*success criteria", "measurable outcomes", "*验收*", "*驗收*", "成功标准", "成功准则", "接受标准", "接受条件", "通过标准", "可衡量*", "可度量*",
    ]),
    (Topic::Verification, &[
        "definition of done", "dod", "done when", "*exit criteria", "completion criteria", "expected behavio*", "unchanged behavio*",
        "success metrics", "*test cases", "*test scenarios", "test plan", "verification", "*完成标准", "完成定义", "期望行为", "预期行为", "成功指标",
    ]),
    (Topic::Goal, &["goal", "goals", "* goal", "purpose", "objective", "objectives", "vision", "* vision", "vision statement", "mission", "*愿景", "产品定位", "目标", "目的", "设计目标", "产品目标", "项目目标", "业务目标", "目標"]),
    (Topic::Risks, &["risk", "risks", "* risks", "risk assessment", "risk analysis", "*风险", "风险评估", "风险分析", "風險"]),
    (Topic::Constraints, &[
        "constraint", "*constraints", "non-functional*", "nonfunctional*", "non functional*", "nfr", "nfrs", "guardrails", "invariants", "business rules",
        "*约束", "约束条件", "限制", "非功能*", "业务规则", "約束",
    ]),
    (Topic::NonGoals, &["non-goal*", "non goal*", "nongoal*", "*out of scope*", "out-of-scope", "not in scope", "out", "非目标", "不做*", "*不做", "范围外", "不在范围*", "超出范围", "不包含"]),
    (Topic::Assumptions, &["assumptions", "* assumptions", "假设", "前提假设"]),
    (Topic::EdgeCases, &["edge case*", "边界情况", "边界条件", "边缘情况", "边界场景", "异常情况"]),
    (Topic::Tasks, &["tasks", "subtasks", "task list", "implementation plan", "implementation tasks", "implementation steps", "milestones", "任务", "任务列表", "任务清单", "任务拆分", "任务分解", "*里程碑", "实施计划", "实现计划"]),
    (Topic::Requirements, &["requirements", "* requirements", "需求", "功能需求", "功能性需求", "功能要求", "需求列表", "新增需求", "修改需求"]),
    (Topic::Input, &["input", "inputs", "输入"]),
    (Topic::Output, &["output", "outputs", "deliverables", "输出", "交付物"]),
    (Topic::Summary, &["introduction", "overview", "* overview", "summary", "executive summary", "description", "what", "简介", "介绍", "引言", "*概述", "概要", "摘要", "描述", "需求描述"]),
    (Topic::Story, &["story", "user story", "user stories", "用户故事"]),
    (Topic::Background, &["why", "background", "context", "motivation", "problem", "problem statement", "*背景", "动机", "问题", "问题陈述", "为什么"]),
    (Topic::Aside, &[
        "glossary", "terminology", "clarifications", "references", "notes", "* notes", "key entities", "dependencies", "prerequisites", "open questions", "status",
        "why this priority", "independent test", "术语*", "参考*", "相关文档", "备注", "依赖", "开放问题", "待确认*",
    ]),
];

/// The maximum bytes in a heading that names a topic. A longer one is a sentence that only mentions the words.
const LONGEST_NAME: usize = 48;

pub fn of_heading(heading: &str) -> Option<Topic> {
    let heading = wording::plain(&heading[..heading.floor_char_boundary(4 * LONGEST_NAME)]).to_lowercase();
    if is_withdrawn(&heading) {
        return Some(Topic::Log);
    }
    let heading = without_numbering(&heading);
    if names_criteria(&own_name(heading)) || heading.starts_with("acceptance criteria for") {
        return Some(Topic::Acceptance);
    }
    if let Some((topic, _)) =
        SINGLE.iter().find(|(_, words)| words.iter().any(|word| after_keyword(heading, word).is_some()))
    {
        return Some(*topic);
    }
    let head = heading.split([':', '：']).next().unwrap_or_default();
    let parts = head
        .split(['(', ')', '（', '）', '/', '&', ',', '、', '与', '和', '及', '—'])
        .flat_map(|part| part.split(" and "));
    let names = [head].into_iter().chain(parts).map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
    let names: Vec<_> = names.filter(|name| !name.is_empty() && name.len() <= LONGEST_NAME).collect();
    let matches = |pattern: &&str| names.iter().any(|name| fits(name, pattern));
    VOCABULARY.iter().find(|(_, patterns)| patterns.iter().any(matches)).map(|&(topic, _)| topic)
}

/// Returns whether a heading is struck out or ends in a remark such as `(removed)`.
fn is_withdrawn(heading: &str) -> bool {
    const REMARKS: [&str; 9] =
        ["removed", "withdrawn", "dropped", "cancelled", "obsolete", "已废弃", "已删除", "已移除", "已取消"];
    let remark = heading.strip_suffix([')', '）', ']', '】']).and_then(|rest| rest.rsplit_once(['(', '（', '[', '【']));
    heading.starts_with("~~") || remark.is_some_and(|(_, remark)| REMARKS.contains(&remark))
}

/// Returns whether a heading negates the items below it, as `Must not` does.
pub fn forbids(heading: &str) -> bool {
    ["must not", "shall not", "should not", "do not", "never", "禁止", "禁止事项", "禁止项", "不得", "不允许"]
        .iter()
        .any(|words| heading.eq_ignore_ascii_case(words))
}

/// Returns whether a requirements heading is clearly about the work. A bare "Requirements" may list what to install.
pub fn names_demands(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    ["technical", "functional", "business", "product", "feature", "需求", "功能"]
        .iter()
        .any(|word| heading.contains(word))
}

/// A quick test that rules out lines for which [`names_criteria`] cannot be true.
pub fn mentions_acceptance(line: &str) -> bool {
    ["cceptance", "CCEPTANCE", "验收"].iter().any(|word| line.contains(word))
}

/// Returns whether a label names acceptance criteria. It is stricter than [`of_heading`], since a list item may mention
/// acceptance in passing.
pub fn names_criteria(label: &str) -> bool {
    ["acceptance", "acceptance criteria", "验收", "验收标准", "验收条件"]
        .iter()
        .any(|name| label.trim().eq_ignore_ascii_case(name))
}

/// Strips a heading's keyword and number, so `Scenario 2: Empty cart` becomes `Empty cart`.
pub fn own_name(heading: &str) -> String {
    let heading = wording::plain(heading);
    let start = without_numbering(&heading);
    let name = SINGLE.iter().flat_map(|(_, words)| *words).find_map(|word| after_keyword(start, word));
    name.unwrap_or(start).trim().into()
}

fn without_numbering(heading: &str) -> &str {
    let heading = heading.trim_start_matches(|c: char| !c.is_alphabetic());
    match heading.split_once(['、', '.']) {
        Some((numeral, rest)) if numeral.chars().all(|c| "一二三四五六七八九十IVXivx".contains(c)) => {
            rest.trim_start()
        }
        _ => heading,
    }
}

/// Returns the name from a heading of the form keyword, number or colon, name.
fn after_keyword<'a>(heading: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, written) = heading.split_at_checked(keyword.len())?;
    let rest = start.eq_ignore_ascii_case(keyword).then_some(written)?.trim_start_matches([' ', '-', '#']);
    let is_digit = |c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c);
    let name = match rest.starts_with(is_digit) {
        true => rest.trim_start_matches(|c: char| is_digit(c) || c == '.'),
        false if [" - ", " – ", " — "].iter().any(|dash| written.starts_with(dash)) => rest,
        false => rest.strip_prefix([':', '：']).filter(|name| !name.trim().is_empty())?,
    };
    Some(name.trim_start_matches([' ', ':', '：', '-', '–', '—', '、']))
}

fn fits(name: &str, pattern: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(_), Some(_)) => name.contains(pattern.trim_matches('*')),
        (Some(ending), None) => name.ends_with(ending),
        (None, Some(opening)) => name.starts_with(opening),
        (None, None) => name == pattern,
    }
}
