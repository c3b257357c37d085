//! The JSON form in which an application receives a case.

use serde_json::{Value, json};
use specprobe_messages::tr;
use specprobe_types::{Message, Vars};

use crate::process::Fault;
use crate::wire::chat_message;
use crate::{Failure, Request};

/// Converts messages to OpenAI's Chat Completions format, which most code understands.
pub fn messages_as_json<'a>(messages: impl IntoIterator<Item = &'a Message>) -> Value {
    messages.into_iter().map(|message| chat_message(message, &[])).collect()
}

pub fn vars_as_json(vars: &Vars) -> Value {
    vars.iter().map(|(name, value)| (name, value.data())).collect()
}

/// Returns the request's messages as JSON, starting with the system prompt if there is one.
pub(super) fn conversation(request: &Request, configured_system: Option<&str>) -> Value {
    let system = request.system.as_deref().or(configured_system).map(|text| Message::System(text.into()));
    let said = request.messages.iter().enumerate().map(|(at, said)| chat_message(said, request.attachments_at(at)));
    system.iter().map(|system| chat_message(system, &[])).chain(said).collect()
}

/// Returns `{id, vars, messages}` for a request. One with no case, such as a judge's, gets an empty id and no
/// variables.
pub(super) fn case_as_json(request: &Request, configured_system: Option<&str>) -> Value {
    let (id, vars) = request.case.as_ref().map_or(("", json!({})), |case| (&case.id, vars_as_json(&case.vars)));
    json!({"id": id, "vars": vars, "messages": conversation(request, configured_system)})
}

/// Fails if a request depends on its tools, as a coding agent's does. An application has its own tools, so those that
/// come with a case are ignored.
pub(super) fn ensure_needs_no_tools(request: &Request) -> Result<(), Fault> {
    match request.tools.is_empty() || request.case.is_some() {
        true => Ok(()),
        false => Err(Fault::new(Failure::Setup, tr!(model_program_without_tools))),
    }
}
