//! The one place that decides what the model under test is given for a case.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::dialogue::{Attachment, Dialogue};
use crate::message::{Message, ToolCall};
use crate::secrets::fits_masked;
use crate::spec::{Case, Item, Spec, holds_tags};
use crate::template::Template;
use crate::tool::OfferedTool;
use crate::variable::Vars;

/// The model's full input for one case, with variables filled in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The messages of the first request.
    pub opening: Vec<Message>,
    pub extras: Extras,
}

/// The model's input other than the messages of the first request. It is stored in samples.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    /// The user's follow-up messages, each sent after the model's previous answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub later_turns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<OfferedTool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_schema: Option<Value>,
    /// Files attached to the last user message of the first request.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
}

/// A model's input as comparable strings. An absent part is an empty string.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InputParts(pub [String; 5]);

impl InputParts {
    pub const NAMES: [&str; 5] = ["system", "prompt", "tools", "reply_schema", "files"];

    pub(crate) fn of(opening: &[Message], extras: &Extras) -> Self {
        let (system, others): (Vec<_>, Vec<_>) = opening.iter().partition(|said| matches!(said, Message::System(_)));
        let said = others.into_iter().flat_map(|message| {
            let calls = message.tool_calls().iter().flat_map(|call| [&call.name, &call.arguments]);
            std::iter::once(message.text()).chain(calls.map(String::as_str))
        });
        let tool = |OfferedTool { name, description, parameters, result }: &OfferedTool| {
            format!("{name}: {description} {parameters} → {}", result.as_deref().unwrap_or("∅"))
        };
        let file = |file: &Attachment| format!("{} ({})", file.name, file.fingerprint);
        Self([
            Vec::from_iter(system.into_iter().map(Message::text)).join("\n"),
            Vec::from_iter(said.chain(extras.later_turns.iter().map(String::as_str))).join("\n"),
            Vec::from_iter(extras.tools.iter().map(tool)).join("\n"),
            extras.reply_schema.as_ref().map(Value::to_string).unwrap_or_default(),
            Vec::from_iter(extras.attachments.iter().map(file)).join(", "),
        ])
    }

    /// Returns whether this stored input matches the current input `today`, ignoring masked secrets.
    pub fn fits(&self, today: &Self) -> bool {
        self.0.iter().zip(&today.0).all(|(stored, today)| fits_masked(stored, today))
    }

    pub fn contains(&self, text: &str) -> bool {
        self.0.iter().any(|part| part.contains(text))
    }
}

impl Script {
    pub fn parts(&self) -> InputParts {
        InputParts::of(&self.opening, &self.extras)
    }

    /// Returns the user's last message, which the final answer replies to.
    pub fn prompt(&self) -> &str {
        let opening = || self.opening.iter().rfind(|said| matches!(said, Message::User(_))).map_or("", Message::text);
        self.extras.later_turns.last().map_or_else(opening, String::as_str)
    }

    /// Returns whether the model would be asked to answer a blank message.
    pub fn has_blank_prompt(&self) -> bool {
        let first = self.opening.last().filter(|said| matches!(said, Message::User(_))).map(Message::text);
        let first = first.filter(|_| self.extras.attachments.is_empty());
        first.into_iter().chain(self.extras.later_turns.iter().map(String::as_str)).any(|text| text.trim().is_empty())
    }

    /// Returns whether the script is a single user message and nothing else.
    pub fn is_plain(&self) -> bool {
        matches!(self.opening[..], [Message::User(_)]) && self.extras.is_empty()
    }
}

impl Extras {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Spec {
    pub fn script_for(&self, case: &Case) -> Script {
        let (dialogue, vars) = (case.dialogue(), &case.vars);
        let takes_spec_prompt = !has_own_request(case, &dialogue);
        let fill = |text: &String| Template(text).fill(vars);
        let system = dialogue.system.as_ref().or(self.system.as_ref()).map(fill);
        let system = system.filter(|text| !text.trim().is_empty()).map(Message::System);

        let (mut preamble, request) = self.prompt_messages();
        // If the spec's messages end with an assistant message and the case has its own, all of them are examples.
        if !takes_spec_prompt && matches!(request.last(), Some(Message::Assistant { .. })) {
            preamble = &self.messages;
        }
        let mut turns = case.prompt.iter().chain(&dialogue.turns).map(fill);
        let earlier = preamble.iter().chain(&dialogue.messages).map(|message| filled(message, vars));
        let mut opening: Vec<_> = system.into_iter().chain(earlier).collect();
        if let Some(first) = turns.next() {
            opening.push(Message::User(first));
        } else if takes_spec_prompt {
            match &self.prompt {
                Some(prompt) => opening.push(Message::User(fill(prompt))),
                None if request.is_empty() => opening.push(Message::User(self.prompt_from_fields(case))),
                None => opening.extend(request.iter().map(|message| filled(message, vars))),
            }
        }
        if let Some(Message::User(text)) = opening.iter_mut().rfind(|said| matches!(said, Message::User(_))) {
            let document = |(name, body): &(String, String)| format!("\n\n<file name={name:?}>\n{body}\n</file>");
            text.extend(dialogue.documents.iter().map(document));
        }

        let own = |name: &str| dialogue.tools.iter().find(|tool| tool.name == name);
        let added = dialogue.tools.iter().filter(|own| self.tools.iter().all(|tool| tool.name != own.name));
        let tools = self.tools.iter().map(|tool| own(&tool.name).unwrap_or(tool)).chain(added);
        let extras = Extras {
            later_turns: turns.collect(),
            tools: tools.map(|tool| tool.filled(vars)).collect(),
            reply_schema: self.reply_schema.clone(),
            attachments: dialogue.attachments.clone(),
        };
        Script { opening, extras }
    }

    /// Returns whether the spec defines its own prompt, as text or as messages.
    pub fn has_prompt(&self) -> bool {
        self.prompt.is_some() || !self.messages.is_empty()
    }

    /// Returns the user's last message for this case.
    pub fn prompt_for(&self, case: &Case) -> String {
        self.script_for(case).prompt().into()
    }

    /// Returns the templates that are sent for every case, even one with its own messages.
    pub fn standing_templates(&self) -> impl Iterator<Item = &str> {
        let of_tools = self.tools.iter().flat_map(|tool| tool.result.iter().chain([&tool.description]));
        let texts = self.system.iter().chain(of_tools).map(String::as_str);
        texts.chain(self.prompt_messages().0.iter().map(Message::text))
    }

    /// Returns the templates of the user's request, which are used for cases with no messages of their own.
    pub fn request_templates(&self) -> impl Iterator<Item = &str> {
        let listed = self.prompt_messages().1;
        let whole = self.prompt.as_ref().or(listed.is_empty().then_some(&self.goal));
        whole.map(String::as_str).into_iter().chain(listed.iter().map(Message::text))
    }

    /// Splits a message list prompt just before its last user message. A case's own messages replace the second part.
    fn prompt_messages(&self) -> (&[Message], &[Message]) {
        let messages = if self.prompt.is_some() { &[] } else { self.messages.as_slice() };
        let last = messages.iter().rposition(|said| matches!(said, Message::User(_)));
        messages.split_at(last.unwrap_or(messages.len()))
    }

    /// Builds the default prompt. It leaves out the answer keys, and every item that uses one.
    fn prompt_from_fields(&self, case: &Case) -> String {
        let language = self.language();
        let texts = |items: &[Item]| items.iter().map(Item::to_string).collect::<Vec<_>>();
        let criteria = self.acceptance.iter().chain(&case.acceptance).map(|criterion| criterion.text.clone());
        let mut template = String::new();
        let mut add = |heading: &str, mut lines: Vec<String>| {
            lines.retain(|line| !Template(line).placeholders().any(|used| self.is_answer_key(used.name)));
            if !lines.is_empty() {
                template += &format!("\n\n{heading}\n- {}", lines.join("\n- "));
            }
        };
        let vars = case.vars.iter().filter(|(name, value)| !case.has_in_dialogue(name) && !holds_tags(name, value));
        let vars = vars.map(|(name, _)| format!("{name}: {{{{{name}}}}}"));
        add(language.pick("Inputs:", "输入："), texts(&self.inputs).into_iter().chain(vars).collect());
        add(language.pick("Outputs:", "输出："), texts(&self.outputs));
        add(language.pick("Constraints:", "约束："), texts(&self.constraints));
        add(language.pick("Acceptance criteria:", "验收标准："), criteria.collect());
        add(language.pick("Risks:", "风险："), texts(&self.risks));
        Template(&self.goal).fill(&case.vars) + &Template(&template).fill(&self.shown_vars(case))
    }
}

impl Case {
    /// Returns whether the case uses the spec's prompt, because it has no message of its own for the model to answer.
    pub fn takes_spec_prompt(&self) -> bool {
        !has_own_request(self, &self.dialogue())
    }
}

/// Returns whether a case has a message for the model to answer. It takes the case's dialogue, which may be slow to read.
fn has_own_request(case: &Case, dialogue: &Dialogue) -> bool {
    case.prompt.is_some()
        || dialogue.is_whole
        || !dialogue.turns.is_empty()
        || matches!(dialogue.messages.last(), Some(Message::User(_) | Message::ToolResult { .. }))
}

fn filled(message: &Message, vars: &Vars) -> Message {
    let text = Template(message.text()).fill(vars);
    match message {
        Message::System(_) => Message::System(text),
        Message::User(_) => Message::User(text),
        Message::Assistant { tool_calls, .. } => {
            let call =
                |call: &ToolCall| ToolCall { arguments: Template(&call.arguments).fill_data(vars), ..call.clone() };
            Message::Assistant { text, tool_calls: tool_calls.iter().map(call).collect() }
        }
        Message::ToolResult { call_id, text } => {
            Message::ToolResult { call_id: call_id.clone(), text: Template(text).fill_data(vars) }
        }
    }
}
