//! Parses headings and steps in any Gherkin language, using the gherkin crate.
//!
//! The crate is given one line at a time. On whole files it takes quadratic time, misplaces its errors, and rejects
//! valid input, such as a description that starts with a keyword.

use gherkin::{Feature, GherkinEnv, Step, StepType};

const LONGEST_KEYWORD: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Heading {
    Background,
    Rule,
    Scenario,
    Examples,
}

pub struct Keywords {
    language: String,
    /// The keywords of the feature and of the latest scenario or background. Each line is parsed as if under those.
    feature: String,
    container: Option<String>,
    /// The latest step that set a type, which a following `And` inherits.
    leading: (StepType, String),
}

impl Keywords {
    /// Returns `None` if `keyword` does not start a feature in this language.
    pub fn of_feature(language: &str, keyword: &str) -> Option<Self> {
        let leading = (StepType::Given, "* ".into());
        let keywords = Self { language: language.into(), feature: keyword.into(), container: None, leading };
        keywords.parse("").filter(|feature| feature.keyword == keyword).map(|_| keywords)
    }

    fn parse(&self, body: &str) -> Option<Feature> {
        Feature::parse(format!("{}: f\n{body}\n", self.feature), GherkinEnv::new(&self.language).ok()?).ok()
    }

    /// Returns the kind of heading that starts with `keyword` and a colon, if any.
    pub fn heading(&mut self, keyword: &str) -> Option<Heading> {
        // Accept a numbered heading. Otherwise the first `scenario 1:` and its steps would be read as the feature's
        // description.
        let unnumbered = keyword.trim_end_matches(|c: char| c.is_numeric() || " .一二三四五六七八九十".contains(c));
        let usual = ["Scenario", "Scenario Outline", "场景", "场景大纲"];
        let keyword = usual.into_iter().find(|usual| usual.eq_ignore_ascii_case(unnumbered)).unwrap_or(keyword);
        let heading = match keyword {
            // The crate lacks these Chinese keywords.
            "规则" | "規則" if self.language.starts_with("zh") => Heading::Rule,
            "示例" if self.language.starts_with("zh") => Heading::Examples,
            _ if keyword.len() > LONGEST_KEYWORD => return None,
            _ => self.known_heading(keyword)?,
        };
        if matches!(heading, Heading::Background | Heading::Scenario) {
            (self.container, self.leading) = (Some(keyword.into()), (StepType::Given, "* ".into()));
        }
        Some(heading)
    }

    fn known_heading(&self, keyword: &str) -> Option<Heading> {
        let alone = self.parse(&format!("{keyword}: h")).and_then(|feature| match feature {
            Feature { background: Some(_), .. } => Some(Heading::Background),
            Feature { scenarios, .. } if !scenarios.is_empty() => Some(Heading::Scenario),
            Feature { rules, .. } => (!rules.is_empty()).then_some(Heading::Rule),
        });
        alone.or_else(|| {
            // The tag keeps the line from being read as the scenario's description.
            let feature = self.parse(&format!("{}: s\n@tag\n{keyword}: h", self.container.as_ref()?))?;
            (!feature.scenarios.first()?.examples.is_empty()).then_some(Heading::Examples)
        })
    }

    /// Parses a step. With `any_case`, an English keyword may be in any letter case, as Behave allows.
    pub fn step(&mut self, line: &str, any_case: bool) -> Option<Step> {
        let line = line.replace('\u{a0}', " ");
        let line = match line.split_once([' ', '\t']) {
            Some((keyword, rest)) if any_case && self.language == "en" => format!("{} {rest}", capitalised(keyword)),
            _ => line,
        };
        let feature = self.parse(&format!("{}: s\n{}x\n{line}", self.container.as_ref()?, self.leading.1))?;
        let background = feature.background.into_iter().flat_map(|background| background.steps);
        let mut steps = background.chain(feature.scenarios.into_iter().flat_map(|scenario| scenario.steps));
        let mut step = steps.find(|step| step.position.line == 4)?;
        step.value = step.value.trim_start_matches(['：', '\u{3000}']).into();
        if step.ty != self.leading.0 {
            self.leading = (step.ty, step.keyword.clone());
        }
        Some(step)
    }
}

fn capitalised(word: &str) -> String {
    let mut word = word.to_ascii_lowercase();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}
