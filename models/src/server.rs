//! A chat model behind HTTP. It writes each request in the server's dialect, and adapts when the server objects.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value, json};
use specprobe_types::record::Call;

use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::dialect::{Dialect, Streaming, ThinkingSwitch};
use crate::endpoint::{Endpoint, Service};
use crate::http::{HttpError, REPLY_LIMIT};
use crate::length::Length;
use crate::outage::send_checking_access;
use crate::wire::{Echo, Format, Outgoing, Structure};
use crate::{CallError, Model, ModelSettings, Reply, Request};

/// Request fields that hold content or control streaming, and so are not recorded as parameters.
const NOT_PARAMETERS: [&str; 9] =
    ["model", "messages", "input", "system", "instructions", "tools", "response_format", "stream", "stream_options"];
/// Request fields that mix parameters with the reply's schema, which is under their key `format`.
const SCHEMA_HOLDERS: [&str; 2] = ["output_config", "text"];
const LIMIT_WORDS: [&str; 4] = ["max_tokens", "max_completion_tokens", "max_output_tokens", "in the completion"];

pub(crate) struct Server {
    name: String,
    identity: String,
    settings: ModelSettings,
    endpoint: Endpoint,
    dialect: Mutex<Dialect>,
    /// The fallback for each user's schema that the server refused. It is kept per schema, since others may still be
    /// accepted.
    structures: Mutex<HashMap<Value, Structure>>,
}

impl Server {
    pub fn new(name: String, identity: String, settings: ModelSettings, endpoint: Endpoint) -> Self {
        let dialect = Mutex::new(Dialect::new(&endpoint.place, &settings));
        Self { name, identity, settings, endpoint, dialect, structures: Mutex::default() }
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn body(&self, request: &Request, limit: Option<u32>, dialect: Dialect) -> Value {
        let settings = &self.settings;
        let wish = |value: Option<f64>| value.filter(|_| dialect.takes_sampling);
        let mut body = dialect.format.write(&Outgoing {
            request,
            model: &self.endpoint.place.model,
            system: request.system.as_deref().or(settings.system.as_deref()),
            max_tokens: limit.or(self.max_tokens()),
            has_new_limit_name: dialect.has_new_limit_name,
            structure: dialect.structure,
            wants_signatures: dialect.wants_signatures,
            takes_echoes: dialect.takes_echoes,
        });
        let asks_for_usage = dialect.streaming == Streaming::WithUsage && dialect.format == Format::ChatCompletions;
        let optional = [
            ("temperature", settings.temperature.or(wish(request.temperature)).map(Value::from)),
            ("top_p", settings.top_p.or(wish(request.top_p)).map(Value::from)),
            ("seed", settings.seed.map(Value::from)),
            ("stream", (dialect.streaming != Streaming::Off).then_some(true.into())),
            ("stream_options", asks_for_usage.then(|| json!({"include_usage": true}))),
        ];
        for (name, value) in optional.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            body[name] = value;
        }
        for (name, value) in &settings.extra {
            add_field(&mut body, dialect.format.extra_field(name, value.clone()));
        }
        // Added after the user's fields, so that thinking is never turned off if the user asked for it.
        let unstored = (dialect.format == Format::Responses).then_some(("store", false.into()));
        for field in dialect.thinking_off.map(ThinkingSwitch::field).into_iter().chain(unstored) {
            add_field(&mut body, field);
        }
        body
    }

    fn length<'a>(&'a self, request: &'a Request) -> Length<'a> {
        let default_context = self.endpoint.place.provider.context_tokens;
        Length {
            texts: request.texts(self.settings.system.as_deref()).collect(),
            context: self.settings.context_tokens.map(NonZeroU32::get).or(default_context).map(u64::from),
            is_cut_silently: default_context.is_some(),
        }
    }

    fn converse(&self, request: &Request, call: &mut Call) -> Result<Reply, Complaint> {
        let length = self.length(request);
        length.check_fits()?;
        let (mut dialect, mut limit) = (*self.dialect(), request.max_tokens);
        let users_schema = request.schema.as_ref().filter(|_| request.is_schema_the_users).map(|reply| &reply.schema);
        let (structures, usual) =
            (|| self.structures.lock().unwrap_or_else(PoisonError::into_inner), dialect.structure);
        dialect.structure = users_schema.and_then(|schema| structures().get(schema).copied()).unwrap_or(usual);
        let mut has_learnt = false;
        let (incoming, echo, offers_tools) = loop {
            let body = self.body(request, limit, dialect);
            call.parameters = parameters(&body).into();
            call.parameters.values_mut().for_each(|value| self.endpoint.secrets().hide_within(value));
            let offers_tools = body.get("tools").is_some();
            let read = |reply: &Value| {
                let echo = offers_tools.then(|| Echo::of(dialect.format, reply)).flatten();
                Some((dialect.format.read(reply, &body)?, echo, offers_tools))
            };
            let mut complaint = match self.endpoint.post(Service::Chat(dialect.format), &body, call, read) {
                Ok(incoming) => break incoming,
                Err(complaint) => complaint,
            };
            if dialect.learn(&complaint, request, call.retries > 0) {
                has_learnt = true;
            } else if limit.is_some() && complaint.objects_to(&LIMIT_WORDS) {
                limit = None;
            } else {
                if complaint.cause == Cause::Rejected && objects_to_parameter(&complaint, &call.parameters) {
                    complaint.cause = Cause::Setup;
                }
                return Err(complaint);
            }
        };
        if users_schema.is_some() && dialect.structure != Structure::Schema {
            call.parameters.insert("reply_schema".into(), "in the system prompt".into());
        }
        // The call succeeded, so keep what was learnt.
        if has_learnt {
            if let Some(schema) = users_schema {
                structures().insert(schema.clone(), std::mem::replace(&mut dialect.structure, usual));
            }
            *self.dialect() = dialect;
        }
        // If no tools were offered, the model may be an agent behind a gateway, whose own tool calls we cannot see.
        let steps = offers_tools.then(Vec::new);
        let reply = Reply { steps, echo, is_stateless: true, ..Reply::of_body(incoming, call, self.settings.price) };
        length.check_read(call)?;
        if reply.text.len() as u64 > REPLY_LIMIT {
            return Err(Complaint::of_transport(&HttpError::TooLarge(REPLY_LIMIT), self.endpoint.secrets()));
        }
        Ok(reply)
    }
}

impl Model for Server {
    fn name(&self) -> &str {
        &self.name
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        let mut call = self.endpoint.call();
        send_checking_access(request, &mut call, |request, call| self.converse(request, call))
            .map_err(|complaint| self.endpoint.error(complaint, call))
    }

    fn max_tokens(&self) -> Option<u32> {
        self.settings.max_tokens.map(NonZeroU32::get)
    }
}

/// Adds a field without overwriting anything. If the body already has it and both values are objects, adds the missing
/// keys.
fn add_field(body: &mut Value, (name, value): (&str, Value)) {
    match (body.get_mut(name), value) {
        (None, value) => body[name] = value,
        (Some(Value::Object(own)), Value::Object(more)) if name != "response_format" => {
            more.into_iter().for_each(|(key, value)| _ = own.entry(key).or_insert(value));
        }
        _ => {}
    }
}

fn parameters(body: &Value) -> Map<String, Value> {
    let parameter = |(name, value): (&String, &Value)| match value {
        _ if NOT_PARAMETERS.contains(&name.as_str()) => None,
        Value::Object(fields) if SCHEMA_HOLDERS.contains(&name.as_str()) => {
            let others = fields.iter().filter(|(key, _)| *key != "format");
            let others: Map<_, _> = others.map(|(key, value)| (key.clone(), value.clone())).collect();
            (!others.is_empty()).then(|| (name.clone(), others.into()))
        }
        _ => Some((name.clone(), value.clone())),
    };
    body.as_object().into_iter().flatten().filter_map(parameter).collect()
}

/// Returns whether the server's objection names a parameter, in which case every call would fail. `text` and `store`
/// are ignored, since they are also everyday words.
fn objects_to_parameter(complaint: &Complaint, parameters: &Map<String, Value>) -> bool {
    let names = parameters.keys().map(String::as_str).filter(|name| !["text", "store"].contains(name));
    complaint.objects_to(&names.collect::<Vec<_>>())
}
