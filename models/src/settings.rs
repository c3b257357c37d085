//! What a user can say about a model.

use std::num::NonZeroU32;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const DEFAULT_RETRIES: u8 = 5;

/// A named model. What is left out is not sent, so the server's own default holds.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelSettings {
    /// `provider:name`, or `exec:command`.
    pub model: String,
    /// The API's base address, in place of the provider's.
    pub endpoint: Option<String>,
    /// The environment variable that holds the key, in place of the provider's. Empty for no key.
    pub key_env: Option<String>,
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
    /// How often to repeat a call that met an outage or a rate limit.
    pub retries: Option<u8>,
    pub price: Option<Price>,
    /// More fields for the request's body, such as `reasoning_effort`.
    #[serde(default)]
    pub extra: Map<String, Value>,
}

/// For a million tokens, in any one currency.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

impl ModelSettings {
    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into()))
    }

    pub(crate) fn retries(&self) -> u32 {
        self.retries.unwrap_or(DEFAULT_RETRIES).into()
    }

    /// The first number that is out of range.
    pub(crate) fn bad_number(&self) -> Option<&'static str> {
        let numbers = [
            ("temperature", self.temperature),
            ("top_p", self.top_p),
            ("price.input", self.price.map(|price| price.input)),
            ("price.output", self.price.map(|price| price.output)),
        ];
        numbers.into_iter().find(|(_, number)| number.is_some_and(|n| !n.is_finite() || n < 0.0)).map(|(name, _)| name)
    }
}

impl Price {
    pub fn of(self, input_tokens: u64, output_tokens: u64) -> f64 {
        (input_tokens as f64 * self.input + output_tokens as f64 * self.output) / 1e6
    }
}
