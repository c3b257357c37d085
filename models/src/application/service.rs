//! A user's own HTTP service as a model.

use jiff::Timestamp;
use serde_json::{Map, Value, json};
use specprobe_messages::{UiText, tr};
use specprobe_types::JsonPath;
use specprobe_types::record::Call;

use super::case::ensure_needs_no_tools;
use super::form::Form;
use super::result::{self, reports_error};
use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::connection::Connection;
use crate::environment::{Environment, SetupError};
use crate::outage::send_checking_access;
use crate::wire::Assembler;
use crate::{CallError, Model, ModelSettings, Reply, Request};

const PROVIDER: &str = "http";

pub(crate) struct Service {
    pub name: String,
    pub identity: String,
    pub settings: ModelSettings,
    pub form: Form,
    pub paths: Paths,
    /// The environment variables that the request's templates use.
    pub environment: Environment,
    pub connection: Connection,
}

/// The JSONPaths of the output, context and tool calls in a reply.
#[derive(Clone)]
pub(crate) struct Paths {
    /// If this is `None`, the reply must have the shape that a Python function returns.
    output: Option<JsonPath>,
    context: Option<ListPath>,
    tool_calls: Option<ListPath>,
}

/// The JSONPath of a list. A path that matches nothing may be mistyped, so it means an empty list only if `place`, the
/// path of the list's container, does match.
#[derive(Clone)]
struct ListPath {
    items: JsonPath,
    place: Option<JsonPath>,
}

/// Collects a stream into a JSON array of its events.
#[derive(Default)]
struct Events(Vec<Value>);

impl Model for Service {
    fn name(&self) -> &str {
        &self.name
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        let (provider, requested_model) = (PROVIDER.into(), self.name.as_str().into());
        let mut call = Call { provider, requested_model, started: Timestamp::now(), ..Call::default() };
        send_checking_access(request, &mut call, |request, call| self.ask(request, call))
            .map_err(|complaint| complaint.at(&self.form.public_address, call))
    }
}

impl Service {
    fn ask(&self, request: &Request, call: &mut Call) -> Result<Reply, Complaint> {
        ensure_needs_no_tools(request).map_err(|fault| Complaint::new(Cause::Setup, fault.message))?;
        let filled = self.form.fill(request, self.settings.system.as_deref(), &self.environment);
        let filled = filled.map_err(|message| Complaint::new(Cause::Rejected, message))?;
        let events = || Some(Box::new(Events::default()) as _);
        let result = self.connection.send(&filled, events, call, |status, reply| self.understand(status, reply))?;
        let reply = result::read(result, call, self.settings.price, &self.connection.secrets);
        reply.map_err(|message| Complaint::new(Cause::Rejected, message))
    }

    fn understand(&self, status: u16, mut reply: Value) -> Result<Value, Complaint> {
        let (secrets, result) = (&self.connection.secrets, self.paths.result(&reply));
        // Some services send a fallback answer along with an error. Their users would see that answer, so it is scored.
        let is_unanswered = result.as_ref().is_none_or(|result| result["output"] == "");
        let has_failed = !(200..300).contains(&status) || (is_unanswered && reports_error(&reply));
        if let Some(result) = result.filter(|_| !has_failed) {
            return Ok(result);
        }
        secrets.hide_within(&mut reply);
        if !has_failed {
            return Err(Complaint::new(Cause::Garbled, self.paths.why_no_output(secrets.quote(reply.to_string()))));
        }
        let complaint = Complaint::of_error(status, &reply, PROVIDER, secrets);
        let is_about_case = status == 404 && self.form.has_address_by_case();
        Err(if is_about_case { Complaint::new(Cause::Rejected, complaint.message) } else { complaint })
    }
}

impl Paths {
    pub fn new(name: &str, settings: &ModelSettings) -> Result<Self, SetupError> {
        let parsed = |setting: &str, path: &Option<String>| {
            let help = tr!(application_bad_path_help);
            let invalid = |cause: UiText| SetupError::new(tr!(application_bad_path, name, setting, cause), help);
            path.as_deref().map(str::parse).transpose().map_err(invalid)
        };
        Ok(Self {
            output: parsed("output", &settings.output)?,
            context: parsed("context", &settings.context)?.map(ListPath::new),
            tool_calls: parsed("tool_calls", &settings.tool_calls)?.map(ListPath::new),
        })
    }

    /// Extracts a reply's parts into the shape that a Python function returns. Returns `None` if there is no output.
    fn result(&self, reply: &Value) -> Option<Value> {
        let mut result = match &self.output {
            Some(path) => Map::from_iter([("output".into(), joined(path.select(reply))?)]),
            None => reply.as_object().filter(|_| !reply["output"].is_null())?.clone(),
        };
        for (name, path) in [("context", &self.context), ("tool_calls", &self.tool_calls)] {
            result.extend(path.as_ref().and_then(|path| Some((name.into(), path.select(reply)?))));
        }
        Some(result.into())
    }

    fn why_no_output(&self, reply: String) -> UiText {
        match &self.output {
            Some(path) => tr!(application_path_finds_nothing, path = path.to_string(), reply),
            None => tr!(application_needs_path, reply),
        }
    }
}

/// Combines the matches of the output's path. Several strings are concatenated, as the pieces of a stream; other values
/// become a list.
fn joined(mut found: Vec<&Value>) -> Option<Value> {
    found.retain(|value| !value.is_null());
    match found[..] {
        [] => None,
        [only] => Some(only.clone()),
        _ => {
            let text = found.iter().map(|piece| piece.as_str()).collect::<Option<String>>();
            Some(text.map_or_else(|| found.into_iter().cloned().collect(), Value::from))
        }
    }
}

impl ListPath {
    /// Takes the container to be the part of the path before its last wildcard or filter: `$.docs` for
    /// `$.docs[*].text`. For OpenAI's `message.tool_calls`, which is left out when empty, the container is the message.
    fn new(items: JsonPath) -> Self {
        let written = items.to_string();
        let in_message = written.find(".message.tool_calls").map(|start| start + ".message".len());
        let end = in_message.or(["[*", "[?", ".*"].iter().filter_map(|mark| written.rfind(mark)).max());
        Self { place: end.and_then(|end| written[..end].parse().ok()), items }
    }

    fn select(&self, reply: &Value) -> Option<Value> {
        let found = self.items.select(reply);
        if !found.is_empty() {
            return Some(found.into_iter().flat_map(result::listed).cloned().collect());
        }
        // If the container has items and the rest of the path matches none of them, the path is mistyped too.
        let (place, is_filtered) = (self.place.as_ref()?.select(reply), self.items.to_string().contains("[?"));
        let is_empty = |place: &&Value| is_filtered || place.as_array().is_none_or(Vec::is_empty);
        (!place.is_empty() && place.iter().all(is_empty)).then(|| json!([]))
    }
}

impl Assembler for Events {
    fn add(&mut self, event: Value) -> bool {
        self.0.push(event);
        false
    }

    fn finish(self: Box<Self>) -> Option<Value> {
        Some(self.0.into())
    }
}
