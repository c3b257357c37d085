//! Requests and replies, independent of any server's format.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::{Call, Unscored};
use specprobe_types::reply::Finish;
use specprobe_types::{Attachment, Case, Message, Spec, ToolCall, Vars};

use crate::Echo;

/// Anything that answers a chat request. Calls block, so callers use threads for concurrency.
pub trait Model: Send + Sync {
    /// Returns the name that the user gave the model.
    fn name(&self) -> &str;

    /// Returns a fingerprint of where requests go and of the settings sent with them. It never includes a key.
    fn identity(&self) -> String;

    /// Sends a request, retrying temporary failures a bounded number of times.
    fn chat(&self, request: &Request) -> Result<Reply, CallError>;

    /// Returns the user's limit on the tokens in a reply, if any.
    fn max_tokens(&self) -> Option<u32> {
        None
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Request {
    /// Overrides the model's configured system prompt.
    pub system: Option<String>,
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
    pub schema: Option<ReplySchema>,
    /// Whether the schema comes from the user's spec. Such a schema may not suit strict mode, and no prompt describes
    /// it.
    #[serde(skip)]
    pub is_schema_the_users: bool,
    /// Images and PDFs, which are sent with the message at index `attached_to`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    #[serde(skip)]
    pub attached_to: usize,
    /// The reasoning to send back with earlier assistant messages, keyed by their index in `messages`.
    #[serde(skip)]
    pub echoes: BTreeMap<usize, Echo>,
    /// Overrides the model's configured token limit.
    pub max_tokens: Option<u32>,
    /// This and `top_p` are only preferences. The model's own settings override them, and they are dropped if the
    /// server refuses them.
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    /// The case that the messages were made from. Only applications receive it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseInput>,
}

/// The parts of a case that an application under test may see.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseInput {
    pub id: String,
    /// The case's variables, without the answer keys.
    pub vars: Vars,
    /// An id that is unique to one conversation and shared by its turns, for services that keep their own history.
    #[serde(skip)]
    pub session: String,
}

impl CaseInput {
    pub fn of(spec: &Spec, case: &Case) -> Self {
        Self { id: case.id.clone(), vars: spec.shown_vars(case), session: format!("{:032x}", fastrand::u128(..)) }
    }
}

impl Request {
    pub fn user(text: impl Into<String>) -> Self {
        Self { messages: vec![Message::User(text.into())], ..Self::default() }
    }

    pub(crate) fn attachments_at(&self, position: usize) -> &[Attachment] {
        if position == self.attached_to { &self.attachments } else { &[] }
    }

    /// Returns the system prompt, if there is one, and then the text of each message.
    pub(crate) fn texts<'a>(&'a self, configured_system: Option<&'a str>) -> impl Iterator<Item = &'a str> {
        let said = self.messages.iter().map(Message::text);
        self.system.as_deref().or(configured_system).into_iter().chain(said)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    pub parameters: Value,
}

/// The JSON Schema that a reply should follow.
#[derive(Clone, Debug, Serialize)]
pub struct ReplySchema {
    pub name: String,
    pub schema: Value,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// The raw text, which may include reasoning. See [`specprobe_types::without_reasoning`].
    pub text: String,
    /// Tool calls that the caller is expected to answer.
    pub tool_calls: Vec<ToolCall>,
    /// The tool calls that an application made itself before it answered, and their results. `None` means that it did
    /// not report them.
    pub steps: Option<Vec<Message>>,
    /// The passages that an application retrieved. `None` means that it did not report them.
    pub context: Option<Vec<String>>,
    /// Extra data to store with the sample.
    pub details: Option<Value>,
    pub finish: Finish,
    pub call: Call,
    pub echo: Option<Echo>,
    /// Whether the reply depends only on the request. An application, unlike a model server, may remember earlier
    /// turns.
    pub is_stateless: bool,
}

impl Reply {
    /// Creates a complete reply that has only text.
    pub fn of_text(text: String, call: Call) -> Self {
        Self {
            text,
            tool_calls: Vec::new(),
            steps: None,
            context: None,
            details: None,
            finish: Finish::Complete,
            call,
            echo: None,
            is_stateless: false,
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct CallError {
    pub failure: Failure,
    message: UiText,
    pub call: Box<Call>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The key, model or address is wrong, so every call would fail.
    Setup,
    /// The account's credit or quota is spent, so no call works until someone pays or time passes.
    QuotaSpent,
    /// The server was unavailable for several calls in a row, and then for a trivial request too.
    Outage,
    /// The server stayed down or busy for this request. Another request, or a later try, may work.
    Unavailable,
    /// A program failed on this request. Another request, or a later try, may work.
    Crashed,
    /// This request does not fit the model's context.
    TooLong,
    /// Only this request was rejected.
    Rejected,
    /// The provider's filter stopped this request, so users would get no answer to it either.
    Moderated,
    /// The job was cancelled before the reply came.
    Cancelled,
}

impl Failure {
    /// Returns whether the request is worth repeating when a run is resumed.
    pub fn is_resumable(self) -> bool {
        !matches!(self, Self::TooLong | Self::Rejected | Self::Moderated)
    }

    /// Returns the reason to record for the unscored output.
    pub fn reason(self) -> Unscored {
        if self == Self::Moderated { Unscored::Filtered } else { Unscored::CallFailed }
    }

    /// Returns whether other requests to the same model would fail too.
    pub fn is_general(self) -> bool {
        matches!(self, Self::Setup | Self::QuotaSpent | Self::Outage | Self::Cancelled)
    }
}

impl CallError {
    pub(crate) fn new(failure: Failure, message: UiText, call: Call) -> Self {
        let class = match failure {
            Failure::Setup => "setup",
            Failure::QuotaSpent => "quota",
            Failure::Outage | Failure::Unavailable => "unavailable",
            Failure::Crashed => "crashed",
            Failure::TooLong => "too_long",
            Failure::Rejected => "rejected",
            Failure::Moderated => "moderated",
            Failure::Cancelled => "cancelled",
        };
        Self { failure, message, call: Box::new(Call { error: Some(class.into()), ..call }) }
    }

    pub(crate) fn cancelled(call: Call) -> Self {
        Self::new(Failure::Cancelled, tr!(call_cancelled), call)
    }

    /// Returns the error's message, in which keys are masked.
    pub fn message(&self) -> UiText {
        self.message.clone()
    }
}
