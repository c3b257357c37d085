//! The variables of a case that have a meaning in the conversation, and the files that its variables name.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::text::is_one_word;
use specprobe_types::{Case, Dialogue, Message, Problem, Spec, Template, Variable};

use super::included::{FILE_SCHEME, Included, named_file};
use super::{messages, tools};
use crate::table::cell_text;
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    System,
    Messages,
    Turns,
    Tools,
    Files,
}

impl Meaning {
    /// Unlike other keys these are known only in the plural, since `message` and `file` are everyday variables.
    fn of(name: &str) -> Option<Self> {
        Some(match name.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
            "system" | "system_prompt" | "系统提示词" | "系统提示" | "系統提示詞" => Self::System,
            "messages" | "对话" | "對話" => Self::Messages,
            "turns" | "轮次" | "輪次" => Self::Turns,
            "tools" | "tool_results" | "工具" | "工具结果" => Self::Tools,
            "files" | "attachments" | "附件" => Self::Files,
            _ => return None,
        })
    }
}

pub(crate) fn is_key(name: &str) -> bool {
    Meaning::of(name).is_some()
}

pub(super) fn names_attachments(name: &str) -> bool {
    Meaning::of(name) == Some(Meaning::Files)
}

/// Tells whether a key and its value are a conversation's messages or turns.
pub(super) fn is_conversation(key: &Node, value: &Node) -> bool {
    match key.as_str().and_then(Meaning::of) {
        Some(Meaning::Messages) => is_chat(&value.to_json()),
        Some(Meaning::Turns) => value.to_json().is_array(),
        _ => false,
    }
}

/// Tells whether a value is meant as a list of messages.
pub(super) fn is_chat(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().any(|item| messages::role_and_content(item).is_some()))
}

pub(super) struct DialogueReader<'a> {
    spec: &'a Spec,
    /// The variables that the spec sends as text. They have no other meaning.
    sent: HashSet<String>,
}

/// Makes a problem of the case in hand.
type Place<'a> = &'a dyn Fn(UiText) -> Problem;

impl<'a> DialogueReader<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let items = [&spec.inputs, &spec.outputs, &spec.constraints, &spec.risks].into_iter().flatten();
        let templates = spec.standing_templates().chain(spec.request_templates()).chain(items.map(|item| &*item.text));
        Self { spec, sent: templates.flat_map(variables_in).map(Into::into).collect() }
    }

    /// Reads the files that a case names, and gives it its dialogue. `plain` are its variables under `vars`.
    pub fn complete(
        &self,
        mut case: Case,
        plain: &[String],
        included: &mut Included,
        at: &Node,
        place: Place,
    ) -> Result<Case, Problem> {
        if let Some(prompt) = case.prompt.take() {
            match own_prompt(prompt, included, at)? {
                Value::String(text) => case.prompt = Some(text),
                chat if is_chat(&chat) && !case.vars.contains_key("messages") => {
                    case.vars.insert("messages".into(), chat.into());
                }
                _ => return Err(place(tr!(case_prompt_malformed))),
            }
        }
        let mut dialogue = Dialogue::default();
        for (name, variable) in case.vars.iter_mut() {
            let is_sent = || {
                self.sent.contains(name) || case.prompt.iter().flat_map(|own| variables_in(own)).any(|own| own == name)
            };
            // Nothing in the value of `system` or `files` shows what is meant, so under `vars` they are only variables.
            let is_plain = |meaning| matches!(meaning, Meaning::System | Meaning::Files) && plain.contains(name);
            let meaning =
                Meaning::of(name).filter(|&meaning| !is_plain(meaning) && !is_sent() && !self.spec.is_answer_key(name));
            if variable.contains(FILE_SCHEME) && meaning != Some(Meaning::Files) {
                *variable = expanded(variable, meaning, included, at)?;
            }
            let is_read = match meaning {
                None => false,
                // In a table, the cell is blank for each case that has no use for the column.
                Some(_) if matches!(variable.trim(), "" | "[]") => true,
                Some(Meaning::Files) => attach(&data(name, variable).map_err(place)?, &mut dialogue, included, at)?,
                Some(meaning) => self.read(meaning, name, variable, &mut dialogue).map_err(place)?,
            };
            let is_lost = !is_read && meaning == Some(Meaning::Messages) && variable.parse::<f64>().is_err();
            if is_lost && !plain.contains(name) && (case.prompt.is_some() || self.spec.has_prompt()) {
                return Err(place(tr!(case_messages_not_sent, name)).help(tr!(case_messages_not_sent_help)));
            }
            dialogue.variables.extend(is_read.then(|| name.clone()));
        }
        case.dialogue = (!dialogue.variables.is_empty()).then(|| dialogue.into());
        Ok(case)
    }

    /// Adds a variable to the dialogue. Returns false if its value shows that it is about something else.
    fn read(&self, meaning: Meaning, name: &str, variable: &Variable, dialogue: &mut Dialogue) -> Result<bool, UiText> {
        let value = if meaning == Meaning::System { variable.clone().into() } else { data(name, variable)? };
        match (meaning, value) {
            (Meaning::System, Value::String(text)) if self.spec.system.is_none() && is_one_word(&text) => {
                return Err(tr!(case_system_is_a_name, name, value = text));
            }
            (Meaning::System, Value::String(text)) => dialogue.system = Some(text),
            (Meaning::Messages, Value::Array(list)) if list.iter().any(Value::is_object) => {
                dialogue.messages = messages::read(&list.into())?;
            }
            (Meaning::Turns, Value::Array(list)) => {
                dialogue.turns = list.into_iter().map(turn).collect::<Result<_, _>>()?
            }
            (Meaning::Turns, Value::String(text)) if text.parse::<f64>().is_err() => dialogue.turns = lines(&text),
            (Meaning::Tools, value) => match tools::of_case(&value, &self.spec.tools)? {
                Some(tools) => dialogue.tools.extend(tools),
                None => return Ok(false),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// Reads a case's prompt, which is text, a list of messages as JSON, or the name of a file with either.
fn own_prompt(written: String, included: &mut Included, at: &Node) -> Result<Value, Problem> {
    let chat = written.starts_with('[').then(|| serde_json::from_str(&written).ok().filter(is_chat)).flatten();
    let has_file = written.contains(FILE_SCHEME);
    let prompt = chat.unwrap_or(written.into());
    if has_file { included.expanded_whole(prompt, at) } else { Ok(prompt) }
}

fn variables_in(template: &str) -> impl Iterator<Item = &str> {
    Template(template).placeholders().filter_map(|placeholder| placeholder.name.split(['.', '[']).next())
}

/// Puts the files' contents into a variable. JSON from a file can be reached by a path, as that of a table's cell can.
fn expanded(
    variable: &Variable,
    meaning: Option<Meaning>,
    included: &mut Included,
    at: &Node,
) -> Result<Variable, Problem> {
    let is_data = matches!(meaning, Some(Meaning::Messages | Meaning::Turns | Meaning::Tools));
    let written = Value::from(variable.clone());
    let read = match is_data {
        true => included.expanded_whole(serde_json::from_str(variable).unwrap_or(written.clone()), at)?,
        false => included.expanded(written.clone(), at)?,
    };
    Ok(match read {
        same if same == written => variable.clone(),
        Value::String(text) if meaning.is_none() => Variable::from_cell(&text),
        other => other.into(),
    })
}

/// Reads a variable that a table's cell may hold as JSON.
fn data(name: &str, variable: &Variable) -> Result<Value, UiText> {
    let after_bracket = variable.strip_prefix(['[', '{']).map(str::trim_start);
    if after_bracket.is_some_and(|rest| rest.starts_with(['{', '"', '\''])) && !variable.starts_with("{{") {
        return serde_json::from_str(variable).map_err(|error| tr!(case_json_invalid, name, cause = error.to_string()));
    }
    Ok(variable.clone().into())
}

fn turn(written: Value) -> Result<String, UiText> {
    let text = match written {
        Value::Array(_) => String::new(),
        Value::Object(_) => match &messages::read(&[written].into())?[..] {
            [Message::User(text)] => text.clone(),
            _ => String::new(),
        },
        scalar => cell_text(scalar).trim().into(),
    };
    if text.is_empty() { Err(tr!(case_turn_malformed)) } else { Ok(text) }
}

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect()
}

/// Reads the files that a case attaches. Returns false if the value is no list of names.
fn attach(listed: &Value, dialogue: &mut Dialogue, included: &mut Included, at: &Node) -> Result<bool, Problem> {
    let names = match listed {
        Value::String(text) if text.parse::<f64>().is_err() => Some(lines(text)),
        Value::Array(items) => items.iter().map(|item| item.as_str().map(Into::into)).collect(),
        _ => None,
    };
    let Some(names) = names else { return Ok(false) };
    for name in names.iter().map(|name| named_file(name).unwrap_or(name)) {
        if let Some(attachment) = included.attachment(name, at)? {
            dialogue.attachments.push(attachment);
            continue;
        }
        // The name of its folder may give the answer away, as in `spam/1.txt`.
        let shown = Path::new(name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        dialogue.documents.push((shown, included.text(name, at)?.trim_end().into()));
    }
    Ok(true)
}
