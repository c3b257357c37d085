//! The one spec type that every file format maps to.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use specprobe_messages::{UiText, tr};

use crate::answer_key::reference_among;
use crate::dialogue::{Dialogue, LazyDialogue};
use crate::message::Message;
use crate::problem::Problem;
use crate::secrets::Secrets;
use crate::text::{self, Language};
use crate::tool::OfferedTool;
use crate::variable::{Variable, Vars};

/// A goal with its criteria and cases. The library stores its serialized form, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Spec {
    pub id: String,
    pub title: String,
    pub goal: String,
    pub inputs: Vec<Item>,
    pub outputs: Vec<Item>,
    pub constraints: Vec<Item>,
    pub acceptance: Vec<Criterion>,
    pub risks: Vec<Item>,
    pub tasks: Vec<Task>,
    /// Empty when the spec names none; see [`Spec::cases_or_default`].
    pub cases: Vec<Case>,
    /// The system prompt, as a template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    pub prompt: Option<String>,
    /// The prompt as a list of message templates. It is ignored if `prompt` is set.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<OfferedTool>,
    /// The JSON Schema that the model's reply is asked to follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_schema: Option<serde_json::Value>,
    /// Extra variables to treat as answer keys, in addition to those recognized by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<String>,
    /// Whether the spec was drafted from a template or by a model, and a person has yet to confirm it.
    pub draft: bool,
    /// Custom keys that the user added.
    pub extra: serde_json::Map<String, serde_json::Value>,
    pub source: Source,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub path: PathBuf,
    pub format: Format,
    pub line: u32,
    /// The other files that the spec includes, such as its table of cases.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    /// Warnings about parts of those files that were passed over.
    #[serde(skip)]
    pub warnings: Vec<Problem>,
    /// The keys that are typed into the spec. See [`Spec::masked`].
    #[serde(skip)]
    pub secrets: Secrets,
    #[serde(skip)]
    pub original: Original,
}

/// A file in its own format's terms, where that holds more than a spec does. Keeping it saves reading the file twice.
#[derive(Clone, Debug, Default)]
pub struct Original(pub Option<Arc<dyn Any + Send + Sync>>);

/// It plays no part in comparing specs.
impl PartialEq for Original {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Native,
    SpecKit,
    Kiro,
    OpenSpec,
    Gherkin,
    Markdown,
    Promptfoo,
}

/// Who put an item into a draft.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    User { quote: String },
    Template,
    Model,
}

/// An input, output, constraint or risk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub id: String,
    pub text: String,
    pub must: bool,
    /// An inline check. If it is set, `text` is only the criterion's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Box<InlineCheck>>,
    /// The user's own grader, as `python:FILE:FUNCTION` or `exec:COMMAND`. The text is then only the criterion's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grader: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    pub line: u32,
}

/// A check as written in a spec, not yet validated, with its location.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct InlineCheck {
    pub written: serde_json::Value,
    /// The spec's file, or its table of cases.
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(skip)]
    pub line: u32,
}

impl PartialEq for InlineCheck {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub id: String,
    pub name: String,
    pub status: TaskStatus,
    /// Why the task is blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What the task produced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// The ids of the tasks that must be done first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
    /// What was tried and did not work.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lessons: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The line in the file that holds the task, which may be a sibling of the spec's file.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    #[default]
    Pending,
    InProgress,
    Done,
    Blocked,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    pub id: String,
    #[serde(skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acceptance: Vec<Criterion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<LazyDialogue>,
}

static DEFAULT_CASE: std::sync::LazyLock<Case> =
    std::sync::LazyLock::new(|| Case { id: "default".into(), ..Case::default() });

impl Spec {
    pub fn cases_or_default(&self) -> &[Case] {
        if self.cases.is_empty() { std::slice::from_ref(&DEFAULT_CASE) } else { &self.cases }
    }

    /// Returns the spec's own criteria, followed by those that its cases add.
    pub fn criteria(&self) -> impl Iterator<Item = &Criterion> {
        self.acceptance.iter().chain(self.cases.iter().flat_map(|case| &case.acceptance))
    }

    /// Returns whether any case defines this variable name or path.
    pub fn defines(&self, name: &str) -> bool {
        self.cases.iter().any(|case| case.defines(name))
    }

    pub fn language(&self) -> Language {
        let criteria = self.acceptance.iter().map(|criterion| criterion.text.as_str());
        Language::of(&[self.title.as_str(), &self.goal].into_iter().chain(criteria).collect::<String>())
    }
}

impl Case {
    /// Returns the case's dialogue, which is empty if it has none.
    pub fn dialogue(&self) -> Cow<'_, Dialogue> {
        self.dialogue.as_ref().map(LazyDialogue::get).unwrap_or_default()
    }

    /// Returns whether a variable is sent as part of the conversation, such as `messages` or `tools`.
    pub fn has_in_dialogue(&self, name: &str) -> bool {
        self.dialogue().variables.iter().any(|sent| sent == name)
    }

    pub fn defines(&self, name: &str) -> bool {
        Variable::look_up(&self.vars, name).is_some()
    }

    /// Returns the name and value of the answer key that "the reference" means, or `None` if it is blank or ambiguous.
    pub fn reference(&self) -> Option<(&str, &Variable)> {
        let (name, value) = self.vars.get_key_value(reference_among(self.vars.keys().map(String::as_str))?)?;
        (!value.trim().is_empty()).then_some((name, value))
    }

    /// Returns the case's distinct tags. They may be written as a list or as comma-separated text.
    pub fn tags(&self) -> Vec<String> {
        let Some((_, value)) = self.vars.iter().find(|(name, value)| holds_tags(name, value)) else {
            return Vec::new();
        };
        let parted = || value.split([',', '，', '、', ';', '；', '\n']).map(Variable::from).collect();
        let mut tags = Vec::<String>::new();
        for tag in value.items().unwrap_or_else(parted).iter().map(|tag| tag.trim()) {
            if !tag.is_empty() && !tags.iter().any(|earlier| earlier == tag) {
                tags.push(tag.into());
            }
        }
        tags
    }

    /// Returns the variables as the text that a prompt receives. Ids and fingerprints are computed from this form.
    pub fn texts(&self) -> BTreeMap<&str, &str> {
        self.vars.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
    }
}

/// Returns whether a variable holds tags. `标签` also means "label", so it counts only if its value is a list.
pub fn holds_tags(name: &str, value: &Variable) -> bool {
    name.eq_ignore_ascii_case("tags")
        || ["标记", "標記"].contains(&name)
        || (["标签", "標籤"].contains(&name) && value.is_list())
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::SpecKit => "speckit",
            Self::Kiro => "kiro",
            Self::OpenSpec => "openspec",
            Self::Gherkin => "gherkin",
            Self::Markdown => "markdown",
            Self::Promptfoo => "promptfoo",
        }
    }
}

impl Item {
    pub fn new(text: impl Into<String>, line: u32) -> Self {
        Self { text: text.into(), line, ..Self::default() }
    }
}

impl std::fmt::Display for Item {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

impl Criterion {
    /// Creates a criterion. Its id comes from its text rather than its position, so that results survive reordering.
    pub fn new(text: impl Into<String>, line: u32) -> Self {
        let text = text.into();
        Self { id: Self::id_for(&text), text, must: false, check: None, grader: None, origin: None, line }
    }

    pub fn id_for(text: &str) -> String {
        let words: Vec<_> = text.split_whitespace().collect();
        format!("c{}", &text::fingerprint(words.join(" "))[..9])
    }

    /// Returns the inline check as written, if there is one.
    pub fn written_check(&self) -> Option<&serde_json::Value> {
        self.check.as_ref().map(|check| &check.written)
    }

    /// Returns whether the probes are derived from the text, rather than from an inline check or a grader.
    pub fn is_read_from_text(&self) -> bool {
        self.check.is_none() && self.grader.is_none()
    }

    pub fn has_explicit_id(&self) -> bool {
        self.id != Self::id_for(&self.text)
    }
}

impl TaskStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in_progress",
            Self::Done => "done",
            Self::Blocked => "blocked",
        }
    }
}

impl std::str::FromStr for TaskStatus {
    type Err = UiText;

    fn from_str(word: &str) -> Result<Self, UiText> {
        match text::fold(word.trim()).replace(['-', ' '], "_").as_str() {
            "pending" | "todo" | "待办" | "未开始" | "待处理" => Ok(Self::Pending),
            "in_progress" | "进行中" => Ok(Self::InProgress),
            "done" | "completed" | "完成" | "已完成" => Ok(Self::Done),
            "blocked" | "阻塞" | "受阻" => Ok(Self::Blocked),
            _ => Err(tr!(spec_unknown_task_status, word)),
        }
    }
}

/// Returns the ids that `name` could refer to: an exact match, or else the ids that end with it, or else the ids that
/// contain it. Only whole path components match.
pub fn find_by_id<'a>(ids: impl Iterator<Item = &'a str> + Clone, name: &str) -> Vec<&'a str> {
    if let Some(exact) = ids.clone().find(|id| *id == name) {
        return vec![exact];
    }
    let (ending, within) = (format!("/{name}"), format!("/{name}/"));
    let endings: Vec<_> = ids.clone().filter(|id| id.ends_with(&ending)).collect();
    if endings.is_empty() { ids.filter(|id| format!("/{id}").contains(&within)).collect() } else { endings }
}
