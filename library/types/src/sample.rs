//! Everything that one case produced.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::message::{Message, ToolCall};
use crate::reasoning::{ends_in_reasoning, without_reasoning};
use crate::script::{Extras, InputParts, Script};

/// The data that graders evaluate. The library stores its serialized form, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sample {
    /// The messages that the model was given.
    pub input: Vec<Message>,
    #[serde(skip_serializing_if = "Extras::is_empty")]
    pub extras: Extras,
    /// The messages after the input: the model's replies and tool calls, tool results, and any further user turns.
    pub turns: Vec<Message>,
    /// Whether tool calls were recorded. If so, having none in `turns` means that none was made.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub records_tools: bool,
    /// The passages that the application retrieved. `None` means that they were not recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<OutputFile>,
    #[serde(skip_serializing_if = "Usage::is_unknown")]
    pub usage: Usage,
    /// Extra data that a promptfoo provider returned with its text, for use by grading scripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<serde_json::Value>,
    /// Whether a secret was masked in the model's output, so that the stored text differs from what was scored.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub redacted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputFile {
    /// Relative to the output's folder.
    pub name: String,
    /// The file's text. A workbook becomes Markdown with one section per sheet. `None` for a file such as an image.
    pub text: Option<String>,
}

/// The resources used to produce a sample. A value that was not recorded is `None`, not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub seconds: Option<f64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost: Option<f64>,
    /// Set only if the conversation had several user turns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waits: Option<Waits>,
}

/// How many seconds the user waited for a single reply, including its tool calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Waits {
    pub longest: f64,
    pub last: f64,
}

impl Sample {
    /// Creates a sample that holds only a final answer.
    pub fn of_answer(text: impl Into<String>) -> Self {
        Self { turns: vec![Message::assistant(text)], ..Self::default() }
    }

    /// Sets the input to one message from the user.
    pub fn with_prompt(self, prompt: impl Into<String>) -> Self {
        Self { input: vec![Message::User(prompt.into())], ..self }
    }

    /// Uses `script` as the input of a saved output that has no input of its own. Messages after the first scripted
    /// turn are moved to `turns` as the model's work, whether or not its replies were saved.
    pub fn with_script(mut self, Script { opening, extras }: Script) -> Self {
        let later = extras.later_turns.len();
        if self.input.is_empty() {
            self.input = opening.into_iter().chain(extras.later_turns.into_iter().map(Message::User)).collect();
            self.extras = Extras { attachments: extras.attachments, ..Extras::default() };
        }
        let is_users = |said: &&Message| matches!(said, Message::User(_));
        let first = self.input.iter().zip(1..).filter(|(said, _)| is_users(said)).map(|(_, end)| end);
        let Some(&end) = Vec::<usize>::from_iter(first).iter().nth_back(later).filter(|_| later > 0) else {
            return self;
        };
        let earlier = self.input.split_off(end);
        // A separately saved list of calls may start with the calls already in the messages, so drop those.
        if self.records_tools
            && let [Message::Assistant { tool_calls: listed, .. }, Message::Assistant { .. }] = &mut self.turns[..]
        {
            let made = Vec::from_iter(earlier.iter().flat_map(Message::tool_calls).map(|call| &call.name));
            if listed.iter().map(|call| &call.name).take(made.len()).eq(made.iter().copied()) {
                listed.drain(..made.len());
            }
        }
        self.extras.later_turns = earlier.iter().filter(is_users).map(|said| said.text().into()).collect();
        self.turns.splice(..0, earlier);
        self
    }

    /// Returns the user's last message, which the final answer replies to.
    pub fn prompt(&self) -> &str {
        let mut messages = self.input.iter().chain(&self.turns);
        messages.rfind(|message| matches!(message, Message::User(_))).map_or("", Message::text)
    }

    /// Returns the scripted turns that have not been sent yet.
    pub fn turns_left(&self) -> &[String] {
        let sent = || self.turns.iter().filter(|message| matches!(message, Message::User(_))).count();
        if self.extras.later_turns.is_empty() { &[] } else { self.extras.later_turns.get(sent()..).unwrap_or_default() }
    }

    /// Returns the text of the model's last message, or an empty string if the conversation stopped before that reply.
    pub fn answer(&self) -> &str {
        let is_waiting = matches!(self.turns.last(), Some(Message::User(_) | Message::ToolResult { .. }));
        if !self.extras.is_empty() && (is_waiting || !self.turns_left().is_empty()) {
            return "";
        }
        self.turns.iter().rfind(|message| matches!(message, Message::Assistant { .. })).map_or("", Message::text)
    }

    /// Returns the tool call that the conversation ended on, if any. The model then gave no final answer.
    pub fn unanswered_call(&self) -> Option<&ToolCall> {
        self.turns.last()?.tool_calls().first()
    }

    /// Returns whether the model produced nothing visible: no text, files or tool calls.
    pub fn is_blank(&self) -> bool {
        let is_invisible =
            |c: char| c.is_whitespace() || c.is_control() || "\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}".contains(c);
        let is_silent = |text: &str| without_reasoning(text).chars().all(is_invisible);
        is_silent(self.answer())
            && self.files.iter().all(|file| file.text.as_deref().is_some_and(is_silent))
            && self.unanswered_call().is_none()
    }

    /// Returns the model's full input as comparable strings.
    pub fn parts(&self) -> InputParts {
        InputParts::of(&self.input, &self.extras)
    }

    /// Returns whether the sample's input matches `script`, ignoring masked secrets.
    pub fn follows(&self, script: &Script) -> bool {
        self.parts().fits(&script.parts())
    }

    /// Returns whether the final answer or any file ends inside its leading reasoning.
    pub fn ends_in_reasoning(&self) -> bool {
        self.files.iter().filter_map(|file| file.text.as_deref()).chain([self.answer()]).any(ends_in_reasoning)
    }

    /// Replaces the text of the model's last message, or adds such a message if there is none.
    pub fn set_answer(&mut self, answer: String) {
        match self.turns.iter_mut().rfind(|message| matches!(message, Message::Assistant { .. })) {
            Some(Message::Assistant { text, .. }) => *text = answer,
            _ => self.turns.push(Message::assistant(answer)),
        }
    }

    /// Returns the final answer and the files as one text.
    pub fn whole(&self) -> Cow<'_, str> {
        if self.files.is_empty() {
            return Cow::Borrowed(self.answer());
        }
        let texts = std::iter::once(self.answer()).chain(self.files.iter().filter_map(|file| file.text.as_deref()));
        Cow::Owned(texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n"))
    }
}

impl Usage {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    /// Adds the usage of another call. `starts_turn` marks the first call after a new user turn. A total is known only
    /// if both parts are.
    pub fn plus(self, more: Self, starts_turn: bool) -> Self {
        let first_wait = || self.seconds.filter(|_| starts_turn).map(|last| Waits { longest: last, last });
        let waits = self.waits.or_else(first_wait).zip(more.seconds).map(|(waits, seconds)| {
            let last = if starts_turn { seconds } else { waits.last + seconds };
            Waits { longest: waits.longest.max(last), last }
        });
        let tokens = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_add(b?));
        let amount = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        Self {
            seconds: amount(self.seconds, more.seconds),
            input_tokens: tokens(self.input_tokens, more.input_tokens),
            output_tokens: tokens(self.output_tokens, more.output_tokens),
            cost: amount(self.cost, more.cost),
            waits,
        }
    }
}
