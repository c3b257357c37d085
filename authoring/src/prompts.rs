//! What models are told. The words are in `prompts/`, a file a language.

use specprobe_types::text::Language;
use specprobe_types::{Template, Vars};

pub struct Prompt {
    english: &'static str,
    chinese: &'static str,
}

impl Prompt {
    /// Fills in each `{{name}}`.
    pub fn fill(&self, language: Language, values: &[(&str, &str)]) -> String {
        let vars: Vars = values.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Template(language.pick(self.english, self.chinese).trim_end()).fill(&vars)
    }
}

/// Tells a model the date, which it would otherwise take from its training.
pub fn today(language: Language) -> String {
    TODAY.fill(language, &[("today", &jiff::ZonedDateTime::now().date().to_string())])
}

macro_rules! prompts {
    ($($name:ident = $file:literal;)*) => {
        $(pub const $name: Prompt = Prompt {
            english: include_str!(concat!("../prompts/en/", $file)),
            chinese: include_str!(concat!("../prompts/zh/", $file)),
        };)*
    };
}

prompts! {
    CONTEXT = "context.md";
    ALL_WAITING = "context-all-waiting.md";
    MAY_DEPEND = "context-may-depend.md";
    GATHERER = "view-gatherer.md";
    WRITER = "view-writer.md";
    REVIEWER = "view-reviewer.md";
    TODAY = "today.md";
    CHAT = "chat.md";
    CHAT_TASKS = "chat-tasks.md";
    CHAT_EARLIER = "chat-earlier.md";
    CHAT_LATEST = "chat-latest.md";
    CHAT_SUMMARISE = "chat-summarise.md";
    CHAT_PASSED = "chat-passed.md";
    CHAT_UNCHECKED = "chat-unchecked.md";
    CHAT_UNSCORED = "chat-unscored.md";
    CHAT_FAILED = "chat-failed.md";
    CHAT_FAILED_AGAIN = "chat-failed-again.md";
    FORM = "new-form.yaml";
    HEADER = "new-header.txt";
    ANSWERS_HEADER = "new-answers-header.txt";
    TEMPLATE = "new-template.md";
    QUESTIONS = "new-questions.md";
    DRAFT = "new-draft.md";
    REVISE = "revise.md";
    REPAIR = "new-repair.md";
    DRIFT_REQUIREMENT = "drift-requirement.md";
    DRIFT_BINDING = "drift-binding.md";
    DRIFT_ROLE = "drift-role.md";
    DRIFT_FORMAT = "drift-format.md";
    DRIFT_FACT = "drift-fact.md";
    BACKGROUND = "scenarios-background.md";
    STORY = "scenarios-story.md";
    SCENARIOS = "scenarios-write.md";
    REVIEW = "scenarios-review.md";
    SKELETON = "scenarios-skeleton.json";
}
