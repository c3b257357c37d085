//! Renders scenarios as a feature file.

use std::sync::LazyLock;

use regex::Regex;
use specprobe_types::text::Language;

use super::writing::{Concern, Scenario, ScenarioContext, Scenarios, Story};
use crate::words::{one_line, pattern};

/// Matches a keyword that the model wrote at the start of a step. 当 needs a space after it, since it also begins words
/// such as 当前.
static KEYWORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?i:given|when|then|and)\s|假如|假设|那么|而且|并且|当\s)[\s,，:：]*(\S)"));

impl ScenarioContext<'_> {
    pub fn render(&self, story: &Story, scenarios: &Scenarios) -> String {
        let language = self.language;
        let mut lines: Vec<String> = language.pick(None, Some("# language: zh-CN".into())).into_iter().collect();
        let mut sources: Vec<_> = self.passages.iter().map(|passage| clean(&passage.source)).collect();
        sources.sort();
        sources.dedup();
        lines.extend(sources.iter().map(|source| format!("# {}{source}", language.pick("Source: ", "依据："))));
        lines.extend(["@draft".into(), format!("{}: {}", language.pick("Feature", "功能"), clean(self.title))]);
        // Each line of the description has a label, so that none can be taken for a keyword or a tag.
        let labelled = |label: &str, text: &String| format!("  {label}{}", clean(text));
        lines.extend((!story.story.is_empty()).then(|| labelled(language.pick("Story: ", "故事："), &story.story)));
        lines.extend(story.rules.iter().map(|rule| labelled(language.pick("Business rule: ", "业务规则："), rule)));
        lines.extend(self.conventions.iter().map(|rule| labelled(language.pick("Convention: ", "约定："), rule)));
        for feature in &scenarios.features {
            lines.push(format!("\n  {}: {}", language.pick("Rule", "规则"), clean(&feature.name)));
            lines.extend(scenario(&feature.happy, "@happy", language));
            lines.extend(feature.failing.iter().flat_map(|failing| scenario(failing, "@negative", language)));
            lines.extend(feature.qualities.iter().flat_map(|it| scenario(&it.scenario, tag(it.concern), language)));
        }
        lines.join("\n") + "\n"
    }
}

fn tag(concern: Concern) -> &'static str {
    match concern {
        Concern::Limits => "@limits",
        Concern::Isolation => "@isolation",
        Concern::Compatibility => "@compatibility",
    }
}

fn scenario(
    scenario @ Scenario { name, given, when, then, .. }: &Scenario,
    tag: &str,
    language: Language,
) -> Vec<String> {
    let mut lines = vec![format!("\n    {tag}\n    {}: {}", language.pick("Scenario", "场景"), clean(name))];
    let keywords = language.pick(["Given", "When", "Then"], ["假如", "当", "那么"]);
    for (keyword, steps) in keywords.into_iter().zip([given, when, then]) {
        for (position, step) in steps.iter().enumerate() {
            let note = scenario.note_after(position).filter(|_| keyword == keywords[2]);
            let keyword = if position == 0 { keyword } else { language.pick("And", "而且") };
            lines.push(format!("      {keyword} {}", KEYWORD.replace(&clean(step), "$1")));
            lines.extend(note.map(|note| format!("      # {}{}", language.pick("Verify: ", "验证："), clean(note))));
        }
    }
    lines
}

fn clean(text: &str) -> String {
    one_line(&text.replace(char::is_control, " "))
}
