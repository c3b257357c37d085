//! What a sample holds beside its answer: the turns, the tool calls with their results, and the retrieved context.

use serde::Serialize;
use serde_json::Value;
use specprobe_app::Result;
use specprobe_messages::{UiText, tr};
use specprobe_store::Library;
use specprobe_types::record::Trial;
use specprobe_types::{Message, Sample};

use crate::text::line;

/// How many tool calls an outline names.
const CALLS_NAMED: usize = 3;

#[derive(Serialize)]
pub struct Transcript {
    pub messages: Vec<Turn>,
    /// How many of the messages the model was given at the start.
    pub given: usize,
    /// The retrieved passages, or `None` if they were not recorded.
    pub context: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct Turn {
    pub role: Role,
    pub content: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<UsedTool>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
    /// A tool result whose call is not recorded. Other results are kept with their calls.
    Tool,
}

#[derive(Serialize)]
pub struct UsedTool {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    /// Arguments that are not valid JSON are kept as text.
    pub arguments: Value,
    pub result: Option<String>,
}

impl Transcript {
    /// Reads a trial's sample, if it holds more than a prompt and an answer.
    pub fn if_detailed(library: &Library, trial: &Trial) -> Result<Option<Self>> {
        Ok(if trial.activity.detailed { library.sample(trial)?.map(Self::from) } else { None })
    }

    fn add(&mut self, message: Message) {
        let (role, content, calls) = match message {
            Message::System(text) => (Role::System, text, Vec::new()),
            Message::User(text) => (Role::User, text, Vec::new()),
            Message::Assistant { text, tool_calls } => (Role::Assistant, text, tool_calls),
            Message::ToolResult { call_id, text } => {
                let mut calls = self.messages.iter_mut().rev().flat_map(|turn| &mut turn.tool_calls);
                if let Some(call) = calls.find(|call| call.id == call_id && call.result.is_none()) {
                    call.result = Some(text);
                    return;
                }
                (Role::Tool, text, Vec::new())
            }
        };
        let tool_calls = calls.into_iter().map(|call| UsedTool {
            arguments: serde_json::from_str(&call.arguments).unwrap_or(call.arguments.into()),
            id: call.id,
            name: call.name,
            result: None,
        });
        self.messages.push(Turn { role, content, tool_calls: tool_calls.collect() });
    }

    /// Lists the calls that the model made, and not those in what it was given.
    pub fn tool_calls(&self) -> impl Iterator<Item = &UsedTool> + Clone {
        self.messages[self.given..].iter().flat_map(|turn| &turn.tool_calls)
    }

    /// Counts the user's messages.
    pub fn turns(&self) -> usize {
        self.messages.iter().filter(|turn| turn.role == Role::User).count()
    }

    /// Takes the final answer out, for a view that shows it apart. Its tool calls stay.
    pub fn without_answer(mut self) -> Self {
        if let Some(last) = self.messages[self.given..].last_mut().filter(|turn| turn.role == Role::Assistant) {
            last.content.clear();
        }
        self
    }

    /// Returns all of it in order, each text under a heading, with the context last.
    pub fn entries(&self) -> Vec<(UiText, String)> {
        let mut entries = Vec::new();
        for Turn { role, content, tool_calls } in &self.messages {
            let heading = match role {
                Role::System => tr!(transcript_system),
                Role::User => tr!(transcript_user),
                Role::Assistant => tr!(transcript_assistant),
                Role::Tool => tr!(transcript_tool),
            };
            entries.extend((!content.is_empty()).then(|| (heading, content.clone())));
            for call in tool_calls {
                let tool = line(&call.name, 60);
                entries.push((tr!(transcript_call, tool = &tool), call.arguments_text()));
                entries.extend(call.result.clone().map(|result| (tr!(transcript_result, tool), result)));
            }
        }
        let passages = self.context.iter().flatten().zip(1u32..);
        entries.extend(passages.map(|(passage, number)| (tr!(transcript_passage, number), passage.clone())));
        entries
    }

    /// Summarises on one line how the answer came about.
    pub fn outline(&self) -> String {
        let calls = self.tool_calls().take(CALLS_NAMED).map(|call| {
            let (tool, arguments) = (line(&call.name, 40), line(&call.arguments_text(), 60));
            match &call.result {
                Some(result) => tr!(outline_call_with_result, tool, arguments, result = line(result, 40)),
                None => tr!(outline_call, tool, arguments),
            }
        });
        let (turns, more) = (self.turns(), self.tool_calls().skip(CALLS_NAMED).count());
        let before = [
            (turns > 1).then(|| tr!(outline_turns, count = turns)),
            self.context.as_ref().map(|passages| tr!(outline_passages, count = passages.len())),
        ];
        let after = (more > 0).then(|| tr!(outline_more_calls, count = more));
        Vec::from_iter(before.into_iter().flatten().chain(calls).chain(after).map(String::from)).join("; ")
    }
}

impl From<Sample> for Transcript {
    fn from(Sample { input, turns, context, .. }: Sample) -> Self {
        let mut transcript = Self { messages: Vec::new(), given: 0, context };
        input.into_iter().for_each(|message| transcript.add(message));
        transcript.given = transcript.messages.len();
        turns.into_iter().for_each(|message| transcript.add(message));
        transcript
    }
}

impl UsedTool {
    pub fn arguments_text(&self) -> String {
        self.arguments.as_str().map_or_else(|| self.arguments.to_string(), Into::into)
    }
}

/// Returns the [outline](Transcript::outline) of the output with this [`Trial::name`], if there is anything to tell.
pub fn outline_of(library: &Library, trials: &[Trial], name: (&str, &str, u32)) -> Result<Option<String>> {
    let Some(trial) = trials.iter().find(|trial| trial.name() == name) else { return Ok(None) };
    Ok(Transcript::if_detailed(library, trial)?.map(|transcript| transcript.outline()).filter(|it| !it.is_empty()))
}
