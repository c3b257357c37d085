//! A chat model behind HTTP, and learning which parameters its server takes.

use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Map, Value, json};
use specprobe_messages::tr;
use specprobe_types::record::Call;

use crate::complaint::Complaint;
use crate::endpoint::Endpoint;
use crate::tokens::{estimate_tokens, fewest_tokens};
use crate::wire::{Outgoing, Structure};
use crate::{CallError, Failure, Model, ModelSettings, Reply, Request};

/// Fields of a body that are its content, not its parameters.
const CONTENT: [&str; 6] = ["model", "messages", "system", "tools", "response_format", "output_config"];
/// No server's context is smaller, so a count below this is not a sign of cutting.
const SMALLEST_CONTEXT: u64 = 1000;

pub(crate) struct Server {
    name: String,
    identity: String,
    settings: ModelSettings,
    endpoint: Endpoint,
    dialect: Mutex<Dialect>,
}

/// How this server likes to be asked. Each field changes in one direction only, so learning ends.
#[derive(Clone, Copy)]
struct Dialect {
    /// Whether the limit on the reply goes by `max_completion_tokens`.
    has_new_limit_name: bool,
    is_limit_name_settled: bool,
    takes_sampling: bool,
    structure: Structure,
    thinking_off: Option<ThinkingSwitch>,
    wants_signatures: bool,
}

/// How a model's thinking is turned off, for a server that will not answer while it is on.
#[derive(Clone, Copy)]
enum ThinkingSwitch {
    /// DashScope's, where some models think only when they stream.
    Flag,
    /// DeepSeek's, where a turn after a tool call must repeat the reasoning, which is not kept.
    Typed,
}

impl ThinkingSwitch {
    fn asked_for(complaint: &Complaint) -> Option<Self> {
        let flag = complaint.objects_to(&["enable_thinking"]).then_some(Self::Flag);
        flag.or(complaint.objects_to(&["reasoning_content"]).then_some(Self::Typed))
    }

    fn field(self) -> (&'static str, Value) {
        match self {
            Self::Flag => ("enable_thinking", false.into()),
            Self::Typed => ("thinking", json!({"type": "disabled"})),
        }
    }
}

impl Server {
    pub fn new(name: String, identity: String, settings: ModelSettings, endpoint: Endpoint) -> Self {
        let place = &endpoint.place;
        let dialect = Dialect {
            // Elsewhere the old name comes first: a server that wants the new one says so, but Ollama and DeepSeek ignore it.
            has_new_limit_name: place.provider.name == "azure" || place.is_at("https://api.openai.com"),
            is_limit_name_settled: false,
            takes_sampling: true,
            structure: place.provider.structure,
            thinking_off: None,
            wants_signatures: false,
        };
        Self { name, identity, settings, endpoint, dialect: Mutex::new(dialect) }
    }

    fn dialect(&self) -> MutexGuard<'_, Dialect> {
        self.dialect.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn body(&self, request: &Request, limit: Option<u32>, dialect: Dialect) -> Value {
        let settings = &self.settings;
        let wish = |value: Option<f64>| value.filter(|_| dialect.takes_sampling);
        let mut body = self.endpoint.place.provider.format.write(&Outgoing {
            request,
            model: &self.endpoint.place.model,
            system: request.system.as_deref().or(settings.system.as_deref()),
            max_tokens: limit.or(self.max_tokens()),
            has_new_limit_name: dialect.has_new_limit_name,
            structure: dialect.structure,
            wants_signatures: dialect.wants_signatures,
        });
        let optional = [
            ("temperature", settings.temperature.or(wish(request.temperature)).map(Value::from)),
            ("top_p", settings.top_p.or(wish(request.top_p)).map(Value::from)),
            ("seed", settings.seed.map(Value::from)),
        ];
        for (name, value) in optional.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            body[name] = value;
        }
        // The user's fields come first, so that thinking which they asked for is never turned off.
        let extra = settings.extra.iter().map(|(name, value)| (name.as_str(), value.clone()));
        for (name, value) in extra.chain(dialect.thinking_off.map(ThinkingSwitch::field)) {
            if body.get(name).is_none() {
                body[name] = value;
            }
        }
        body
    }

    /// A server that drops part of a long request would give an answer to something else.
    fn check_length(&self, request: &Request, counted: Option<u64>) -> Result<(), Complaint> {
        let total = |count: fn(&str) -> u64| request.texts(self.settings.system.as_deref()).map(count).sum::<u64>();
        let context = self.settings.context_tokens.map(NonZeroU32::get).or(self.endpoint.place.provider.context_tokens);
        let message = match (counted, context) {
            (Some(counted), _) if counted >= SMALLEST_CONTEXT && counted < total(fewest_tokens) => {
                tr!(server_cut_request, tokens = counted)
            }
            (None, Some(context)) if total(estimate_tokens) > context.into() => {
                tr!(request_exceeds_context, tokens = context)
            }
            _ => return Ok(()),
        };
        Err(Complaint::new(Failure::TooLong, message, 0))
    }

    fn converse(&self, request: &Request, call: &mut Call) -> Result<Reply, Complaint> {
        self.check_length(request, None)?;
        let (mut dialect, mut limit) = (*self.dialect(), request.max_tokens);
        let mut has_learnt = false;
        let incoming = loop {
            let body = self.body(request, limit, dialect);
            call.parameters = parameters(&body);
            call.parameters.values_mut().for_each(|value| self.endpoint.secrets.hide_within(value));
            let mut complaint =
                match self.endpoint.post(&body, call, |reply| self.endpoint.place.provider.format.read(reply)) {
                    Ok(incoming) => break incoming,
                    Err(complaint) => complaint,
                };
            if dialect.learn(&complaint, request) {
                has_learnt = true;
            } else if limit.is_some()
                && complaint.objects_to(&["max_tokens", "max_completion_tokens", "in the completion"])
            {
                limit = None;
            } else {
                let is_objected_to = |name: &String| complaint.objects_to(&[name]);
                if complaint.failure == Failure::Rejected && call.parameters.keys().any(is_objected_to) {
                    complaint.failure = Failure::Setup;
                }
                return Err(complaint);
            }
        };
        // Only a change that worked is kept.
        if has_learnt {
            *self.dialect() = dialect;
        }
        let reply = incoming.into_reply(call, self.settings.price);
        self.check_length(request, Some(call.input_tokens.unwrap_or(0)))?;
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
        self.converse(request, &mut call).map_err(|complaint| self.endpoint.error(complaint, call))
    }

    fn max_tokens(&self) -> Option<u32> {
        self.settings.max_tokens.map(NonZeroU32::get)
    }
}

impl Dialect {
    /// Changes what the server objected to, unless the user asked for it. False if there is nothing to change.
    fn learn(&mut self, complaint: &Complaint, request: &Request) -> bool {
        let has_wishes = request.temperature.or(request.top_p).is_some();
        let wants_json = request.schema.is_some() && self.structure != Structure::Prose;
        let is_limit_misnamed = complaint.objects_to(&["max_completion_tokens"])
            || (complaint.objects_to(&["max_tokens"]) && complaint.objects_to(&["unsupported", "not supported"]));
        if !self.is_limit_name_settled && is_limit_misnamed {
            (self.has_new_limit_name, self.is_limit_name_settled) = (!self.has_new_limit_name, true);
        } else if self.takes_sampling && has_wishes && complaint.objects_to(&["temperature", "top_p"]) {
            self.takes_sampling = false;
        } else if wants_json && complaint.objects_to(&["response_format", "output_config", "schema", "json", "grammar"])
        {
            self.structure = if self.structure == Structure::Schema { Structure::Object } else { Structure::Prose };
        } else if let (None, Some(switch)) = (self.thinking_off, ThinkingSwitch::asked_for(complaint)) {
            self.thinking_off = Some(switch);
        } else if !self.wants_signatures && complaint.objects_to(&["thought_signature"]) {
            self.wants_signatures = true;
        } else {
            return false;
        }
        true
    }
}

fn parameters(body: &Value) -> Map<String, Value> {
    let fields = body.as_object().into_iter().flatten().filter(|(name, _)| !CONTENT.contains(&name.as_str()));
    fields.map(|(name, value)| (name.clone(), value.clone())).collect()
}
