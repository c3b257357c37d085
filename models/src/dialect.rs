//! A server's dialect: the variations of the request format that it accepts, learnt from its errors.

use serde_json::{Value, json};

use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::endpoint::Place;
use crate::wire::{Format, Structure};
use crate::{ModelSettings, Request};

/// Phrases with which OpenAI and Azure say that a model, or its use of tools, needs the Responses API.
const NEEDS_RESPONSES: [&str; 4] = ["v1/responses", "responses api", "not a chat model", "chatcompletion operation"];

/// What is known about how to call one server. Each field changes in one direction only, so `learn` cannot loop
/// forever.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub format: Format,
    is_format_settled: bool,
    pub streaming: Streaming,
    is_streaming_settled: bool,
    /// Whether the token limit is called `max_completion_tokens` rather than `max_tokens`.
    pub has_new_limit_name: bool,
    is_limit_name_settled: bool,
    pub takes_sampling: bool,
    pub structure: Structure,
    pub thinking_off: Option<ThinkingSwitch>,
    pub wants_signatures: bool,
    /// Whether the reasoning of earlier messages is sent back.
    pub takes_echoes: bool,
}

/// The ways to stream a reply, in the order in which they are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Streaming {
    /// Streams and asks for token counts, which Chat Completions streams only on request.
    WithUsage,
    Off,
    /// Streams without asking for token counts, for a server that must stream but rejects that option.
    Bare,
}

/// How to turn off a model's thinking, for a server that will not answer while it is on.
#[derive(Clone, Copy)]
pub(crate) enum ThinkingSwitch {
    /// DashScope's `enable_thinking`. Some of its models can think only when streaming.
    Flag,
    /// DeepSeek's `thinking`. With thinking on, an earlier tool call must be sent with its reasoning, which messages
    /// written in a spec do not have.
    Typed,
}

impl ThinkingSwitch {
    fn asked_for(complaint: &Complaint) -> Option<Self> {
        let flag = complaint.objects_to(&["enable_thinking"]).then_some(Self::Flag);
        flag.or(complaint.objects_to(&["reasoning_content"]).then_some(Self::Typed))
    }

    pub fn field(self) -> (&'static str, Value) {
        match self {
            Self::Flag => ("enable_thinking", false.into()),
            Self::Typed => ("thinking", json!({"type": "disabled"})),
        }
    }
}

impl Dialect {
    pub fn new(place: &Place, settings: &ModelSettings) -> Self {
        let stream = settings.stream.or(settings.extra.get("stream").and_then(Value::as_bool));
        Self {
            format: place.format(),
            is_format_settled: place.api.is_some() || place.format() != Format::ChatCompletions,
            streaming: if stream == Some(false) { Streaming::Off } else { Streaming::WithUsage },
            is_streaming_settled: stream.is_some(),
            // Other servers get the old name first. One that needs the new name says so, whereas Ollama and DeepSeek
            // silently ignore it.
            has_new_limit_name: place.provider.name == "azure" || place.is_at("https://api.openai.com"),
            is_limit_name_settled: false,
            takes_sampling: true,
            structure: place.provider.structure,
            thinking_off: None,
            wants_signatures: false,
            takes_echoes: true,
        }
    }

    /// Adapts to the server's objection, but never overrides the user's settings. Returns `false` if there is nothing
    /// to change.
    pub fn learn(&mut self, complaint: &Complaint, request: &Request, was_retried: bool) -> bool {
        let has_wishes = request.temperature.or(request.top_p).is_some();
        let wants_json = request.schema.is_some() && self.structure != Structure::Prose;
        let is_limit_misnamed = complaint.objects_to(&["max_completion_tokens"])
            || (complaint.objects_to(&["max_tokens"]) && complaint.objects_to(&["unsupported", "not supported"]));
        let json_words = ["response_format", "output_config", "text.format", "schema", "json", "grammar"];
        if !self.is_format_settled && complaint.objects_to(&NEEDS_RESPONSES) {
            (self.format, self.is_format_settled) = (Format::Responses, true);
        } else if !self.is_limit_name_settled && is_limit_misnamed {
            (self.has_new_limit_name, self.is_limit_name_settled) = (!self.has_new_limit_name, true);
        } else if self.takes_sampling && has_wishes && complaint.objects_to(&["temperature", "top_p"]) {
            self.takes_sampling = false;
        } else if self.takes_echoes && !request.echoes.is_empty() && refuses_echoes(complaint) {
            self.takes_echoes = false;
        } else if let (None, Some(switch)) = (self.thinking_off, ThinkingSwitch::asked_for(complaint)) {
            self.thinking_off = Some(switch);
        } else if let Some(streaming) = self.other_streaming(complaint, was_retried) {
            self.streaming = streaming;
        } else if wants_json && complaint.objects_to(&json_words) {
            self.structure = if self.structure == Structure::Schema { Structure::Object } else { Structure::Prose };
        } else if !self.wants_signatures && complaint.objects_to(&["thought_signature"]) {
            self.wants_signatures = true;
        } else {
            return false;
        }
        true
    }

    /// Returns the next streaming mode to try, if the server objects to this one or keeps garbling its streams.
    fn other_streaming(&self, complaint: &Complaint, was_retried: bool) -> Option<Streaming> {
        let objects = complaint.objects_to(&["stream", "include_usage"]);
        let garbles = was_retried && complaint.cause == Cause::Garbled;
        match (self.streaming, self.is_streaming_settled) {
            (Streaming::WithUsage, false) if objects || garbles => Some(Streaming::Off),
            (Streaming::WithUsage, true) | (Streaming::Off, false) if objects => Some(Streaming::Bare),
            _ => None,
        }
    }
}

/// Returns whether the server rejects the reasoning that was sent back, rather than asking for reasoning that is
/// missing.
fn refuses_echoes(complaint: &Complaint) -> bool {
    let refusals =
        ["unknown", "unsupported", "not supported", "not permitted", "not allowed", "unexpected", "invalid", "remove"];
    complaint.objects_to(&["reasoning", "signature", "encrypted", "extra_content"])
        && complaint.objects_to(&refusals)
        && !complaint.objects_to(&["missing", "passed back"])
}
