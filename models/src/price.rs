//! Token prices.

use schemars::JsonSchema;
use serde::Deserialize;
use specprobe_types::record::Call;

/// Prices per million tokens, in any one currency.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    /// The price of input that is read from the provider's cache. It defaults to `input`.
    pub cached: Option<f64>,
    /// The price of input that is written to the provider's cache. It defaults to `input`.
    pub cache_write: Option<f64>,
    /// The price of output that is spent on thinking. It defaults to `output`.
    pub thinking: Option<f64>,
}

impl Price {
    /// Returns the cost of ordinary tokens, which are neither cached nor spent on thinking.
    pub fn of(self, input_tokens: u64, output_tokens: u64) -> f64 {
        (input_tokens as f64 * self.input + output_tokens as f64 * self.output) / 1e6
    }

    /// Returns the cost of a call, or `None` if the server did not count its tokens.
    pub(crate) fn of_call(self, call: &Call) -> Option<f64> {
        let (mut input, mut output) = (call.input_tokens?, call.output_tokens?);
        let take = |total: &mut u64, tokens: Option<u64>, price: Option<f64>| {
            let Some((tokens, price)) = tokens.map(|tokens| tokens.min(*total)).zip(price) else { return 0.0 };
            *total -= tokens;
            tokens as f64 * price / 1e6
        };
        let special = take(&mut input, call.cached_tokens, self.cached)
            + take(&mut input, call.cache_write_tokens, self.cache_write)
            + take(&mut output, call.thinking_tokens, self.thinking);
        Some(special + self.of(input, output))
    }
}
