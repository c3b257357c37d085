//! Has a model expand a title into a story, write scenarios for it and review them. Models reply in JSON and code
//! writes the Gherkin, so it always parses.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model, Request};
use specprobe_types::text::Language;

use super::names;
use crate::asking::ask;
use crate::prompts::{self, Prompt};

const TEMPERATURE: f64 = 0.2;
const TOP_P: f64 = 0.85;

#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    /// The id of its spec or reference document.
    pub source: String,
    pub text: String,
}

/// The material that scenarios may draw on.
pub struct ScenarioContext<'a> {
    pub title: &'a str,
    pub language: Language,
    pub passages: &'a [Passage],
    pub conventions: &'a [String],
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Story {
    pub story: String,
    pub rules: Vec<String>,
    pub features: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Scenarios {
    pub(super) features: Vec<Feature>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Feature {
    pub name: String,
    pub happy: Scenario,
    pub failing: Vec<Scenario>,
    #[serde(default)]
    pub qualities: Vec<QualityScenario>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct QualityScenario {
    pub concern: Concern,
    #[serde(flatten)]
    pub scenario: Scenario,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Concern {
    Limits,
    Isolation,
    Compatibility,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Scenario {
    pub name: String,
    pub given: Vec<String>,
    pub when: Vec<String>,
    pub then: Vec<String>,
    #[schemars(with = "Vec<String>")]
    pub verify: Notes,
}

/// How a scenario's outcomes are verified.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Notes {
    OnEach(Vec<String>),
    /// Where a server does not enforce the schema, a model may write one note for them all.
    OnAll(String),
}

impl Scenario {
    /// Returns the verification note to write after the `Then` step at index `outcome`.
    pub(super) fn note_after(&self, outcome: usize) -> Option<&String> {
        match &self.verify {
            Notes::OnEach(notes) => notes.get(outcome),
            Notes::OnAll(note) => (outcome + 1 == self.then.len()).then_some(note),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Reviewed {
    findings: Vec<String>,
    features: Vec<Feature>,
}

impl ScenarioContext<'_> {
    pub fn expand(&self, model: &dyn Model) -> Result<Story, AskError> {
        let fault = |story: &Story| {
            (is_blank(&story.story) || are_blank(&story.rules) || are_blank(&story.features))
                .then(|| tr!(reply_story_incomplete))
        };
        ask(model, self.request(&prompts::STORY, &[("title", self.title)]), fault)
    }

    pub fn write(&self, model: &dyn Model, story: &Story) -> Result<Scenarios, AskError> {
        let request = self.request(&prompts::SCENARIOS, &[("story", &json(story))]);
        ask(model, request, |written: &Scenarios| fault(&written.features, story.features.len()))
    }

    /// Has a model review the scenarios. Returns its revised scenarios and its findings.
    pub fn review(
        &self,
        reviewer: &dyn Model,
        story: &Story,
        scenarios: &Scenarios,
    ) -> Result<(Scenarios, Vec<String>), AskError> {
        let steps = scenarios.all().flat_map(|scenario| [&scenario.given, &scenario.when, &scenario.then]).flatten();
        let known = names::KnownNames::new(&self.text());
        let ungrounded: Vec<_> = steps.flat_map(|step| names::used(step)).filter(|name| !known.holds(name)).collect();
        let values = [("story", &json(story)), ("scenarios", &json(scenarios)), ("ungrounded", &json(&ungrounded))];
        let request = self.request(&prompts::REVIEW, &values.map(|(name, value)| (name, value.as_str())));
        let Reviewed { findings, features } =
            ask(reviewer, request, |reviewed: &Reviewed| fault(&reviewed.features, scenarios.features.len()))?;
        Ok((Scenarios { features }, findings))
    }

    /// Returns all the text in which APIs and fields are looked up.
    pub fn text(&self) -> String {
        let passages = self.passages.iter().map(|passage| passage.text.as_str());
        passages.chain(self.conventions.iter().map(String::as_str)).collect::<Vec<_>>().join("\n")
    }

    fn request(&self, prompt: &Prompt, values: &[(&str, &str)]) -> Request {
        let passages: Vec<_> =
            self.passages.iter().map(|found| format!("[{}]\n{}", found.source, found.text)).collect();
        let (passages, conventions) = (passages.join("\n\n"), self.conventions.join("\n"));
        let background =
            prompts::BACKGROUND.fill(self.language, &[("passages", &passages), ("conventions", &conventions)]);
        let text = prompt.fill(self.language, &[values, &[("background", &background)]].concat());
        Request { temperature: Some(TEMPERATURE), top_p: Some(TOP_P), ..Request::user(text) }
    }
}

impl Scenarios {
    /// Creates a skeleton for a person to fill in: one feature, with a happy path and two failing paths.
    pub fn skeleton(language: Language) -> Self {
        let feature = serde_json::from_str(&prompts::SKELETON.fill(language, &[]));
        Self { features: vec![feature.expect("the skeleton has this form")] }
    }

    fn all(&self) -> impl Iterator<Item = &Scenario> {
        self.features.iter().flat_map(Feature::scenarios)
    }
}

impl Feature {
    fn scenarios(&self) -> impl Iterator<Item = &Scenario> {
        [&self.happy].into_iter().chain(&self.failing).chain(self.qualities.iter().map(|quality| &quality.scenario))
    }
}

fn fault(features: &[Feature], wanted: usize) -> Option<UiText> {
    let is_incomplete = |Scenario { name, given, when, then, verify }: &&Scenario| {
        let lacks_notes = match verify {
            Notes::OnEach(notes) => notes.len() != then.len() || are_blank(notes),
            Notes::OnAll(note) => is_blank(note),
        };
        is_blank(name) || lacks_notes || [given, when, then].into_iter().any(|steps| are_blank(steps))
    };
    if features.len() < wanted {
        return Some(tr!(reply_too_few_features, wanted));
    }
    if let Some(feature) = features.iter().find(|feature| is_blank(&feature.name) || feature.failing.len() < 2) {
        return Some(tr!(reply_feature_incomplete, name = &feature.name));
    }
    let incomplete = features.iter().flat_map(Feature::scenarios).find(is_incomplete)?;
    Some(tr!(reply_scenario_incomplete, name = &incomplete.name))
}

fn is_blank(text: &str) -> bool {
    !text.contains(char::is_alphanumeric)
}

fn are_blank(texts: &[String]) -> bool {
    texts.is_empty() || texts.iter().any(|text| is_blank(text))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default()
}
