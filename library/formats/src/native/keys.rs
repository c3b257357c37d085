//! The keys of specs and tables, with all their accepted spellings.

use std::borrow::Cow;

use specprobe_types::text::{self, Language};

/// A field's name, then its other spellings.
pub type Key = &'static [&'static str];

pub const ID: Key = &["id", "编号"];
pub const TITLE: Key = &["title", "标题"];
pub const GOAL: Key = &["goal", "目标", "目標"];
pub const INPUTS: Key = &["inputs", "输入", "輸入"];
pub const OUTPUTS: Key = &["outputs", "输出", "輸出"];
pub const CONSTRAINTS: Key = &["constraints", "约束", "约束条件", "約束"];
pub const ACCEPTANCE: Key = &[
    "acceptance",
    "acceptance criteria",
    "acceptance criterion",
    "criteria",
    "criterion",
    "验收标准",
    "验收",
    "验收条件",
    "验收准则",
    "驗收標準",
];
pub const RISKS: Key = &["risks", "风险", "風險"];
pub const TASKS: Key = &["tasks", "任务", "任務"];
pub const CASES: Key = &["cases", "用例"];
pub const PROMPT: Key = &["prompt", "提示词"];
pub const SYSTEM: Key = &["system", "system prompt", "system message", "系统提示词", "系统提示", "系統提示詞"];
pub const TOOLS: Key = &["tools", "工具"];
pub const REPLY_SCHEMA: Key = &["reply_schema", "response schema", "output schema", "response format", "回复结构"];
pub const HIDDEN: Key = &["hidden", "隐藏", "隱藏"];
pub const DRAFT: Key = &["draft", "草稿"];
pub const TEXT: Key = &["text", "内容"];
pub const NAME: Key = &["name", "名称"];
pub const MUST: Key = &["must", "必须"];
pub const CHECK: Key = &["check", "检查"];
pub const GRADER: Key = &["grader", "评分器", "評分器"];
pub const ORIGIN: Key = &["origin"];
pub const QUOTE: Key = &["quote"];
pub const STATUS: Key = &["status", "状态"];
pub const REASON: Key = &["reason", "原因"];
pub const RESULT: Key = &["result", "结果", "产出"];
pub const DEPENDS_ON: Key = &["depends_on", "depends", "dependencies", "依赖", "前置任务"];
pub const LESSONS: Key = &["lessons", "教训"];
pub const VARS: Key = &["vars", "variables", "变量"];

pub const TASK: &[Key] = &[ID, NAME, TEXT, STATUS, REASON, LESSONS, ORIGIN, QUOTE, RESULT, DEPENDS_ON];

pub const SPEC: &[Key] = &[
    ID,
    TITLE,
    GOAL,
    INPUTS,
    OUTPUTS,
    CONSTRAINTS,
    ACCEPTANCE,
    RISKS,
    TASKS,
    CASES,
    SYSTEM,
    PROMPT,
    TOOLS,
    REPLY_SCHEMA,
    HIDDEN,
    DRAFT,
];

/// Returns a key's usual name in this language, or else in English.
pub fn spelling(key: Key, language: Language) -> &'static str {
    key.iter().find(|name| Language::of(name) == language).unwrap_or(&key[0])
}

/// Normalizes a key by removing letter case, width, separators and a plural `s`.
fn canonical(written: &str) -> String {
    let mut key = if written.is_ascii() { written.to_ascii_lowercase() } else { text::fold(written) };
    key.retain(|c| !c.is_whitespace() && !matches!(c, '_' | '-'));
    if key.ends_with('s') {
        key.pop();
    }
    key
}

/// Returns whether two spellings are the same key. Every cell of a log is tried against many keys, so ASCII is compared
/// without allocating.
fn is_same(first: &str, second: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        let is_separator = |c: char| c.is_whitespace() || matches!(c, '_' | '-');
        let key = key.trim_end_matches(is_separator);
        let singular = key.strip_suffix(['s', 'S']).unwrap_or(key);
        singular.bytes().filter(move |&byte| !is_separator(byte.into())).map(|byte| byte.to_ascii_lowercase())
    }
    match first.is_ascii() {
        true => second.is_ascii() && letters(first).eq(letters(second)),
        false => !second.is_ascii() && canonical(first) == canonical(second),
    }
}

/// Returns the key in `known` that `written` is a spelling of.
pub fn recognise(written: &str, known: &[Key]) -> Option<Key> {
    let exact = known.iter().find(|key| key[0] == written);
    let loose = || {
        let written = if written.is_ascii() { Cow::Borrowed(written) } else { text::fold(written).into() };
        known.iter().find(|key| key.iter().any(|spelling| is_same(&written, spelling)))
    };
    exact.or_else(loose).copied()
}

/// Returns the key in `known` that `written` is probably a misspelling of.
pub fn near_miss(written: &str, known: &[Key]) -> Option<Key> {
    let written = canonical(written);
    // Other tools call criteria "assertions". Kept as a custom key, they would silently check nothing.
    if written.starts_with("assert") && known.contains(&ACCEPTANCE) {
        return Some(ACCEPTANCE);
    }
    let is_near = |spelling: &&str| {
        let spelling = canonical(spelling);
        let allowed = match spelling.chars().count() {
            0..=3 => 0,
            4..=7 => 1,
            _ => 2,
        };
        spelling.chars().next() == written.chars().next() && strsim::osa_distance(&spelling, &written) <= allowed
    };
    // Skip the id key. It is also spelled `case`, but `cash` and `cause` are not typos of that.
    known.iter().find(|key| key[0] != ID[0] && key.iter().any(is_near)).copied()
}

/// Returns whether a name looks like a misspelt, numbered or misplaced criteria key, which would check nothing.
pub fn looks_like_criteria(name: &str) -> bool {
    let unnumbered = name.trim_end_matches(|c: char| !c.is_alphabetic());
    near_miss(unnumbered, &[ACCEPTANCE]).or(recognise(name, &[MUST])).is_some()
}
