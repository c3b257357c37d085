//! Recognises headings and steps in any Gherkin language, by Cucumber's table of keywords.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::tree::StepKind;

static LANGUAGES: LazyLock<HashMap<&str, Keywords>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("cucumber/gherkin-languages.json")).expect("the table of keywords is valid")
});

/// The headings that people write whatever the file's language is. They may be numbered, and in any letter case.
const SCENARIO_ANYWHERE: [&str; 4] = ["Scenario", "Scenario Outline", "场景", "场景大纲"];

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Background,
    Rule,
    Scenario,
    Examples,
}

/// The keywords of one language. A step's keyword includes the space after it, if the language needs one.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Keywords {
    name: String,
    feature: Vec<String>,
    background: Vec<String>,
    rule: Vec<String>,
    scenario: Vec<String>,
    scenario_outline: Vec<String>,
    examples: Vec<String>,
    given: Vec<String>,
    when: Vec<String>,
    then: Vec<String>,
    and: Vec<String>,
    but: Vec<String>,
}

impl Keywords {
    pub fn of(language: &str) -> Option<&'static Self> {
        let is_chinese = ["zh", "zh-cn", "zh_cn", "zh-hans"].contains(&language.to_lowercase().as_str());
        LANGUAGES.get(if is_chinese { "zh-CN" } else { language })
    }

    pub fn starts_feature(&self, keyword: &str) -> bool {
        self.feature.iter().any(|known| known == keyword)
    }

    /// Returns the kind of heading that starts with `keyword` and a colon, if any.
    pub fn heading(&self, keyword: &str) -> Option<Heading> {
        let unnumbered = keyword.trim_end_matches(|c: char| c.is_numeric() || " .一二三四五六七八九十".contains(c));
        let is_in = |known: &[String]| known.iter().any(|known| known == keyword);
        let is_chinese = self.name.starts_with("Chinese");
        match keyword {
            // Older versions of the table have `Rule` in most languages, and none has these Chinese words.
            "Rule" => Some(Heading::Rule),
            "规则" | "規則" if is_chinese => Some(Heading::Rule),
            "示例" if is_chinese => Some(Heading::Examples),
            _ if SCENARIO_ANYWHERE.iter().any(|it| it.eq_ignore_ascii_case(unnumbered)) => Some(Heading::Scenario),
            _ if is_in(&self.background) => Some(Heading::Background),
            _ if is_in(&self.scenario) || is_in(&self.scenario_outline) => Some(Heading::Scenario),
            _ if is_in(&self.rule) => Some(Heading::Rule),
            _ => is_in(&self.examples).then_some(Heading::Examples),
        }
    }

    /// Splits a step into its keyword, its kind and its text. A keyword such as `And` has no kind of its own.
    /// With `any_case`, an English keyword may be in any letter case, as Behave allows.
    pub fn step(&self, line: &str, any_case: bool) -> Option<(&str, Option<StepKind>, String)> {
        let line = line.replace('\u{a0}', " ");
        let line = match line.split_once([' ', '\t']) {
            Some((keyword, rest)) if any_case && self.name == "English" => format!("{} {rest}", capitalised(keyword)),
            _ => line,
        };
        // `*` is in every list, and the last of equally long keywords wins.
        let kinds = [
            (&self.given, Some(StepKind::Given)),
            (&self.when, Some(StepKind::When)),
            (&self.then, Some(StepKind::Then)),
            (&self.and, None),
            (&self.but, None),
        ];
        let all = kinds.into_iter().flat_map(|(keywords, kind)| keywords.iter().map(move |keyword| (keyword, kind)));
        let fitting = all.filter(|(keyword, _)| line.len() > keyword.len() && line.starts_with(*keyword));
        let (keyword, kind) = fitting.max_by_key(|(keyword, _)| keyword.len())?;
        Some((keyword, kind, line[keyword.len()..].trim_start_matches([' ', '\t', '：', '\u{3000}']).into()))
    }
}

fn capitalised(word: &str) -> String {
    let mut word = word.to_ascii_lowercase();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}
