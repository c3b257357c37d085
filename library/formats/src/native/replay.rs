//! A log → cases that put its requests to another model.
//!
//! What users typed is only ever text here: it fills no placeholder and names no file.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::record::Spill;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Case, Dialogue, LazyDialogue, Message, OfferedTool, Problem, Sample, Spec, Template, ToolCall};

use super::messages;
use super::write::logged_fields;
use crate::file::SpillFile;
use crate::log;
use crate::output::SavedOutput;
use crate::table::{Batches, Row};

/// The variable for the user's words, and the one for what the log's model replied.
const INPUT: &str = "input";
const REPLY: &str = "logged_reply";

pub(super) struct Replay<'a> {
    pub spec: &'a Spec,
    /// The variables that the spec names.
    pub used: &'a BTreeSet<&'a str>,
    /// Makes a case of the cells that are no part of a request.
    pub case_from: &'a dyn Fn(Row) -> Result<Case, UiText>,
}

impl Replay<'_> {
    /// Makes a case of each request that differs from those before it. Adds to `warnings` if the log holds anything else.
    pub fn cases(&self, path: &Path, rows: Batches, warnings: &mut Vec<Problem>) -> Result<Vec<Case>, Problem> {
        let (mut cases, spill) = (Vec::new(), Arc::new(SpillFile::default()) as Arc<dyn Spill>);
        // For the hash of each case's id, the hash of its input's id.
        let (mut inputs, hasher) = (HashMap::new(), RandomState::new());
        let hash = |id: &str| hasher.hash_one(id);
        let mut requests = log::requests(path, rows);
        for batch in &mut requests {
            for output in batch? {
                let output = output?;
                let line = output.line;
                let problem = |message| Problem { line, ..Problem::new(path, message) };
                let words =
                    output.words_id().ok_or_else(|| problem(tr!(replay_no_input)).help(tr!(replay_no_input_help)))?;
                if output.is_partial {
                    return Err(problem(tr!(replay_partial)).help(tr!(replay_partial_help)));
                }
                let input = output.input_id().unwrap_or(words.clone());
                let name = output.case.clone().or(output.id.clone()).unwrap_or(words);
                let id = match inputs.get(&hash(&name)) {
                    None => name,
                    Some(&first) if first == hash(&input) || output.case.is_some() => continue,
                    Some(_) if inputs.contains_key(&hash(&input)) => continue,
                    Some(_) => input.clone(),
                };
                inputs.insert(hash(&id), hash(&input));
                cases.push(Case { id, ..self.case(output, &spill).map_err(problem)? });
            }
        }
        warnings.extend(requests.warning());
        if cases.is_empty() { Err(Problem::new(path, tr!(cases_table_empty))) } else { Ok(cases) }
    }

    /// Makes a case whose request is in `spill`, since a log may be larger than memory.
    fn case(&self, output: SavedOutput, spill: &Arc<dyn Spill>) -> Result<Case, UiText> {
        let SavedOutput { question, sample, rest, .. } = output;
        let mut case = Case { prompt: None, ..(self.case_from)(rest.unwrap_or_default())? };
        // A log may record a request's credentials, which must not go into the library with its cases.
        for (name, value) in case.vars.iter_mut().filter(|(name, _)| !self.used.contains(name.as_str())) {
            let secrets = Secrets::in_command(&format!("{name}: {value}"));
            if !secrets.is_empty() {
                let mut data = value.data();
                secrets.hide_within(&mut data);
                *value = data.into();
            }
        }
        let words = question.as_deref().unwrap_or(sample.prompt());
        if question.is_some() || self.used.contains(INPUT) {
            case.vars.insert(INPUT.into(), words.into());
        }
        if self.used.contains(REPLY) {
            case.vars.insert(REPLY.into(), sample.answer().into());
        }
        let mut dialogue = Dialogue { is_logged: true, tools: self.tools(&sample), ..Dialogue::default() };
        let mut requests = self.spec.request_templates().flat_map(|text| Template(text).placeholders());
        // A prompt that names the user's words takes the place of the logged messages.
        if !requests.any(|placeholder| placeholder.name == INPUT) {
            let asked = [Message::User(words.into())];
            let input = if sample.input.is_empty() { &asked[..] } else { &sample.input };
            let (system, said) = input.split_at(input.iter().take_while(|it| matches!(it, Message::System(_))).count());
            let system = Vec::from_iter(system.iter().map(Message::text)).join("\n\n");
            dialogue.system =
                (self.spec.system.is_none() && !system.is_empty()).then(|| Template::escape(system.trim()));
            dialogue.messages = messages::read(&said.iter().filter_map(as_written).collect())?;
        }
        for (name, value) in logged_fields(&dialogue, |name| self.used.contains(name)) {
            case.vars.insert(name.clone(), value.into());
            dialogue.variables.push(name);
        }
        Ok(Case { dialogue: Some(LazyDialogue::spill(&dialogue, spill)), ..case })
    }

    /// Returns the tools that the logged model had, each of which answers as it did then. The spec's own come first.
    fn tools(&self, sample: &Sample) -> Vec<OfferedTool> {
        let of_spec = |name: &str| self.spec.tools.iter().find(|tool| tool.name == name);
        let escaped =
            |tool: &OfferedTool| OfferedTool { description: Template::escape(&tool.description), ..tool.clone() };
        let mut tools: Vec<_> = sample.extras.tools.iter().map(escaped).collect();
        for call in sample.input.iter().chain(&sample.turns).flat_map(Message::tool_calls) {
            if tools.iter().all(|tool| tool.name != call.name) {
                tools.push(inferred(call));
            }
        }
        let answering = |logged: OfferedTool| {
            let tool = of_spec(&logged.name).cloned().unwrap_or(logged);
            OfferedTool { result: tool.result.clone().or_else(|| result_of(&tool.name, &sample.turns)), ..tool }
        };
        tools.into_iter().map(answering).collect()
    }
}

/// Writes a message as a spec would. One that says nothing is left out.
fn as_written(message: &Message) -> Option<Value> {
    fn escape(value: &mut Value) {
        match value {
            Value::String(text) => *text = Template::escape(text),
            Value::Array(items) => items.iter_mut().for_each(escape),
            Value::Object(fields) => fields.values_mut().for_each(escape),
            _ => {}
        }
    }
    let is_silent =
        matches!(message, Message::Assistant { text, tool_calls } if text.trim().is_empty() && tool_calls.is_empty());
    let mut written = (!is_silent).then(|| messages::write(message))?;
    escape(&mut written);
    Some(written)
}

/// Describes a tool by a call to it, for a log that has no definitions.
fn inferred(call: &ToolCall) -> OfferedTool {
    let arguments: Map<String, Value> = serde_json::from_str(&call.arguments).unwrap_or_default();
    let schema = |value: Value| match value {
        Value::String(_) => json!({"type": "string"}),
        Value::Number(_) => json!({"type": "number"}),
        Value::Bool(_) => json!({"type": "boolean"}),
        _ => json!({}),
    };
    let properties: Map<_, _> = arguments.into_iter().map(|(name, value)| (name, schema(value))).collect();
    let parameters = json!({"type": "object", "properties": properties});
    OfferedTool { name: call.name.clone(), parameters, ..OfferedTool::default() }
}

/// Returns what a tool returned. Where that differed from call to call, it lists each result after its arguments.
fn result_of(name: &str, turns: &[Message]) -> Option<String> {
    let (mut waiting, mut results) = (Vec::<&ToolCall>::new(), Vec::new());
    for turn in turns {
        waiting.extend(turn.tool_calls());
        if let Message::ToolResult { call_id, text } = turn
            && let Some(position) = waiting.iter().position(|call| call_id.is_empty() || call.id == *call_id)
        {
            results.extend(Some((waiting.remove(position), text)).filter(|(call, _)| call.name == name));
        }
    }
    let &(_, first) = results.first()?;
    let listed = || Vec::from_iter(results.iter().map(|(call, text)| format!("{}: {text}", call.arguments))).join("\n");
    Some(Template::escape(&if results.iter().all(|(_, text)| *text == first) { first.clone() } else { listed() }))
}
