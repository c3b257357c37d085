//! Parses the start of a line in a spec: a label, a number, a checkbox, or a step keyword.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_types::TaskStatus;

/// The maximum length of a label, in bytes.
pub const LONGEST_LABEL: usize = 160;

/// The maximum length of a checkbox's mark in bytes, including the closing bracket.
const LONGEST_MARK: usize = 9;

/// Symbols that people use instead of a checkbox.
pub const TICKS: [char; 6] = ['✅', '☑', '✔', '☐', '⬜', '□'];

/// Splits `**Goal**: text`, `**Goal:** text`, `**Goal**` or `Goal:` into the label and the text after it.
pub fn label(text: &str) -> Option<(&str, &str)> {
    let Some(bold) = text.strip_prefix("**") else {
        let label = text.trim_end().strip_suffix([':', '：'])?;
        return (label.len() <= LONGEST_LABEL / 4).then_some((label, ""));
    };
    let end = bold[..bold.floor_char_boundary(LONGEST_LABEL)].find("**")?;
    let (label, rest) = (&bold[..end], bold[end + 2..].trim_start());
    // A remark may stand between the label and its colon: `**Criteria** (draft):`.
    let remark =
        rest.starts_with(['(', '（']).then(|| rest[..rest.floor_char_boundary(LONGEST_LABEL)].split_once([')', '）']));
    let after =
        remark.flatten().map_or(rest, |(_, after)| &rest[rest.floor_char_boundary(LONGEST_LABEL) - after.len()..]);
    match (label.strip_suffix([':', '：']), after.strip_prefix([':', '：'])) {
        (Some(label), _) => Some((label, rest)),
        (_, Some(rest)) => Some((label, rest.trim_start())),
        _ => after.is_empty().then_some((label, "")),
    }
}

/// Removes bold markers, except inside code.
pub fn plain(text: &str) -> String {
    let parts = text.split('`').enumerate();
    let parts: Vec<_> =
        parts.map(|(index, part)| if index % 2 == 0 { part.replace("**", "") } else { part.into() }).collect();
    parts.join("`").trim().into()
}

/// Parses a checkbox, and returns its state and the text after it.
pub fn checkbox(text: &str) -> Option<(TaskStatus, &str)> {
    let inside = text.strip_prefix('[')?;
    let (mark, _) = inside[..inside.floor_char_boundary(LONGEST_MARK)].split_once(']')?;
    let rest = &inside[mark.len() + 1..];
    let is_followed_by_task = || number(rest.trim_start(), false).is_some_and(|(id, _)| id.starts_with('T'));
    let status = match mark.trim_matches([' ', '\u{fe0f}']).chars().collect::<Vec<_>>()[..] {
        [] if !mark.is_empty() || rest.starts_with(' ') => TaskStatus::Pending,
        ['x' | 'X' | '✓' | '✔' | '√' | '✅' | '☑'] => TaskStatus::Done,
        ['-' | '~' | '/'] => TaskStatus::InProgress,
        ['!'] => TaskStatus::Blocked,
        // Teams have their own marks. An unknown one is never taken to mean that the task is done.
        [other] if rest.starts_with(' ') && (!other.is_alphanumeric() || is_followed_by_task()) => TaskStatus::Pending,
        _ => return None,
    };
    // Kiro marks an optional task with a star.
    Some((status, rest.strip_prefix("* ").unwrap_or(rest).trim_start()))
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"[0-9]+(?:[.-][0-9]+)*[a-z]?";
    let usual = format!(r"#[0-9]+|(?:AC|SC|FR|NFR|REQ|US|TC|IV|T)[-_ ]?(?:[A-Z]{{1,8}}-?)?{digits}");
    let other = format!(r"[A-Z]{{1,6}}(?:-[A-Z]{{1,8}})?-?{digits}");
    let gap = r"[ ]*[:：.、)）—–-]?";
    let pattern = format!(r"^(?:[\[(【]?({usual})(?:[\])】]|(?-u:\b)){gap}|({other})[:：]|({digits})[.、:：)]?[ ])");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Splits off a positional label such as `SC-001`, and returns it with the rest. `1.2` counts only if `bare` is set.
pub fn number(text: &str, bare: bool) -> Option<(&str, &str)> {
    let found = NUMBER.captures(text)?;
    let number = found.get(1).or(found.get(2)).or(found.get(3).filter(|_| bare))?;
    Some((number.as_str(), text[found.get(0)?.end()..].trim_start()))
}

/// Returns whether a label only numbers its statement, like `SC-001`. `P95` and `Q1` are part of the meaning.
pub fn is_positional(number: &str) -> bool {
    let letters = number.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').trim_end_matches('-');
    !["P", "Q", "H", "V", "FY", "UTF", "ISO", "RFC", "HTTP", "SHA", "TLS", "GPT", "TOP"].contains(&letters)
}

/// The word that opens a step of a scenario, in any of its spellings.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum StepKeyword {
    Given,
    When,
    Then,
    And,
}

const STEPS: [(StepKeyword, &[&str]); 4] = [
    (StepKeyword::Given, &["given", "假如", "假设", "假定", "给定"]),
    (StepKeyword::When, &["when", "if", "while", "当", "如果", "若"]),
    (StepKeyword::Then, &["then", "那么", "则"]),
    (StepKeyword::And, &["and", "but", "or", "并且", "而且", "且", "但是"]),
];

/// Returns the kind of step that plain text starts with, if any.
pub fn step(text: &str) -> Option<StepKeyword> {
    let opens = |word: &&str| {
        let Some((start, rest)) = text.split_at_checked(word.len()) else { return false };
        let is_longer_word = if word.is_ascii() {
            rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-')
        } else {
            rest.starts_with(['前', '天', '日', '干'])
        };
        start.eq_ignore_ascii_case(word) && !is_longer_word
    };
    STEPS.iter().find(|(_, words)| words.iter().any(opens)).map(|&(step, _)| step)
}

/// Returns whether text states the outcome of its condition.
pub fn has_outcome(text: &str) -> bool {
    has_word(text, &["then", "shall"], &["那么", "则 ", "，则"])
}

fn has_word(text: &str, english: &[&str], chinese: &[&str]) -> bool {
    let is_listed = |word: &str| english.iter().any(|listed| word.eq_ignore_ascii_case(listed));
    text.split(|c: char| !c.is_ascii_alphabetic()).any(is_listed) || chinese.iter().any(|word| text.contains(word))
}

/// Returns whether text requires something or explicitly allows it.
pub fn obliges(text: &str) -> bool {
    demands(text) || has_word(text, &["should"], &["应", "需要"]) || text.contains("MAY")
}

pub fn demands(text: &str) -> bool {
    has_word(text, &["shall", "must"], &["必须", "不得", "禁止"])
}

/// Returns whether text is about the criteria themselves, as in "All of these must hold".
pub fn is_preamble(text: &str) -> bool {
    let english = ["criteria", "conditions", "true", "hold", "met", "meet", "pass", "satisfy", "satisfied", "complete"];
    has_word(text, &english, &["满足", "通过", "验收", "标准"])
}

/// Returns whether text only refers elsewhere, as in "(see the scenarios above)" or "Covered by these scenarios:".
pub fn only_refers(text: &str) -> bool {
    static POINTER: LazyLock<Regex> = LazyLock::new(|| {
        let place = r"above|below|scenarios?|sections?|requirements?|criteria|§|\.md|(?:AC|FR|SC)-?[0-9]";
        let english =
            format!(r"(?:see|refer to|same as|as in|(?:already |fully )?covered (?:by|in)) .{{0,60}}(?:{place})");
        let pattern =
            format!(r"^[(（]?(?:(?i:{english})|参见|详见|同上|见[上下前后第]|已?由.{{0,20}}场景.{{0,6}}覆盖)");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    POINTER.is_match(text) && !demands(text) && !has_outcome(text)
}

/// Returns whether a lead-in changes the meaning of the items below it, as "The report must not:" does.
pub fn binds(lead: &str) -> bool {
    let lead = lead.trim_end_matches([':', '：']);
    let last_clause = lead.rsplit(['.', ',', ';', '。', '，', '；']).next().unwrap_or_default();
    let forbids =
        has_word(last_clause, &["not", "never", "cannot", "none", "avoid"], &["不得", "不能", "不要", "禁止", "避免"]);
    (forbids || obliges(last_clause)) && !is_preamble(lead)
}

/// Removes struck-out words from the middle of a text.
pub fn unstruck(text: &str) -> String {
    static STRUCK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" ?~~[^~`\n]+~~").expect("the pattern is valid"));
    if text.starts_with("~~") || !text.contains("~~") { text.into() } else { STRUCK.replace_all(text, "").into() }
}
