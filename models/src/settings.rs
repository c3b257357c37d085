//! The settings of one model.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::http::{Method, Timeouts};
use crate::{Format, Price};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
/// The default limit on a whole reply that keeps streaming. The user's timeout replaces it.
const LONGEST_STREAM: Duration = Duration::from_secs(3600);
const DEFAULT_RETRIES: u8 = 5;

/// A named model. Parameters that are left out are not sent, so the server's defaults apply.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    /// `provider:name`, `python:FILE:FUNCTION`, `exec:command`, or the http or https address of an application.
    pub model: String,
    /// The API's base address, in place of the provider's.
    pub endpoint: Option<String>,
    /// The environment variable that holds the key, in place of the provider's. Empty for no key.
    pub key_env: Option<String>,
    /// The wire format, in place of the provider's.
    pub api: Option<Format>,
    /// Whether replies are streamed. By default they are, unless the server objects.
    pub stream: Option<bool>,
    /// The system prompt.
    pub system: Option<String>,
    pub temperature: Option<f64>,
    pub top_p: Option<f64>,
    pub seed: Option<i64>,
    /// The most tokens in a reply.
    pub max_tokens: Option<NonZeroU32>,
    /// The model's context length. A longer request is not sent.
    pub context_tokens: Option<NonZeroU32>,
    /// Seconds to wait for one reply.
    pub timeout: Option<NonZeroU32>,
    /// How many times to retry a call after an outage or a rate limit.
    pub retries: Option<u8>,
    pub price: Option<Price>,
    /// More fields for the request's body, such as `reasoning_effort`.
    #[serde(default)]
    pub extra: Map<String, Value>,
    /// For an HTTP application: the request's method. By default it is POST.
    pub method: Option<Method>,
    /// For an HTTP application: the request's headers, in which `${NAME}` is a secret from the environment.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// For an HTTP application: the JSON to send, whose strings are templates. By default it is the case.
    pub body: Option<Value>,
    /// For an HTTP application: the JSONPath of the answer in its reply.
    pub output: Option<String>,
    /// For an HTTP application: the JSONPath of the passages that it retrieved.
    pub context: Option<String>,
    /// For an HTTP application: the JSONPath of the tool calls that it made.
    pub tool_calls: Option<String>,
}

impl ModelSettings {
    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into()))
    }

    pub(crate) fn timeouts(&self) -> Timeouts {
        Timeouts {
            total: if self.timeout.is_some() { self.timeout() } else { LONGEST_STREAM },
            silence: self.timeout(),
        }
    }

    pub(crate) fn retries(&self) -> u32 {
        self.retries.unwrap_or(DEFAULT_RETRIES).into()
    }

    /// Returns the first setting in use that applies only to HTTP applications.
    pub(crate) fn first_for_service(&self) -> Option<&'static str> {
        first_given([
            ("method", self.method.is_some()),
            ("headers", !self.headers.is_empty()),
            ("body", self.body.is_some()),
            ("output", self.output.is_some()),
            ("context", self.context.is_some()),
            ("tool_calls", self.tool_calls.is_some()),
        ])
    }

    /// Returns the first setting in use that applies only to model servers.
    pub(crate) fn first_for_server(&self) -> Option<&'static str> {
        first_given([
            ("endpoint", self.endpoint.is_some()),
            ("api", self.api.is_some()),
            ("stream", self.stream.is_some()),
            ("temperature", self.temperature.is_some()),
            ("top_p", self.top_p.is_some()),
            ("seed", self.seed.is_some()),
            ("max_tokens", self.max_tokens.is_some()),
            ("context_tokens", self.context_tokens.is_some()),
            ("extra", !self.extra.is_empty()),
        ])
    }

    /// Returns the name of the first number that is negative or not finite.
    pub(crate) fn bad_number(&self) -> Option<&'static str> {
        let numbers = [
            ("temperature", self.temperature),
            ("top_p", self.top_p),
            ("price.input", self.price.map(|price| price.input)),
            ("price.output", self.price.map(|price| price.output)),
            ("price.cached", self.price.and_then(|price| price.cached)),
            ("price.cache_write", self.price.and_then(|price| price.cache_write)),
            ("price.thinking", self.price.and_then(|price| price.thinking)),
        ];
        numbers.into_iter().find(|(_, number)| number.is_some_and(|n| !n.is_finite() || n < 0.0)).map(|(name, _)| name)
    }
}

fn first_given<const N: usize>(settings: [(&'static str, bool); N]) -> Option<&'static str> {
    settings.into_iter().find(|&(_, is_given)| is_given).map(|(name, _)| name)
}
