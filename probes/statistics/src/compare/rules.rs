//! The thresholds and tolerances of a comparison.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rules {
    /// The maximum probability of a false finding, over all the tests together.
    pub alpha: f64,
    /// The largest difference in pass rate that counts as equivalent.
    pub margin: f64,
    /// The share of the base's scored probes that the new run may lack.
    pub max_unscored: f64,
    pub checks_only: bool,
    /// Whether a gate also rejects `inconclusive`.
    pub require_equivalent: bool,
    /// The allowed rise in cost, as a share of the base's. `max_latency_rise` is the same for latency.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_cost_rise: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_latency_rise: Option<f64>,
    /// The share of alpha for false drops, if this is one of several tests of the same outputs.
    #[serde(skip)]
    pub drop_share: Option<f64>,
}

impl Rules {
    pub const ALPHA: f64 = 0.05;
    pub const MARGIN: f64 = 0.05;

    /// Multiplies the share of alpha for false drops by `share`.
    pub fn sharing(self, share: f64) -> Self {
        Self { drop_share: Some(self.drop_share.unwrap_or(1.0) * share), ..self }
    }

    /// Returns the share of alpha for false drops in pass rates. Limits on cost and latency take half of it.
    pub(super) fn share_of_drops(&self) -> Option<f64> {
        self.max_cost_rise.or(self.max_latency_rise).map(|_| self.share_of_rises()).or(self.drop_share)
    }

    pub(super) fn share_of_rises(&self) -> f64 {
        self.drop_share.unwrap_or(1.0) / 2.0
    }
}
