//! Totals that are computed when a run finishes, so that listings and trends never need to read its trials.

use serde::{Deserialize, Serialize};

use crate::effort::Effort;
use crate::record::Tally;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub totals: Tally,
    pub effort: Effort,
    /// The number of results whose verdict was changed by a label.
    #[serde(skip_serializing_if = "is_zero")]
    pub overridden: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// The verdict counts for one criterion in one run.
pub struct CriterionTally<'a> {
    pub spec: &'a str,
    pub criterion: &'a str,
    pub text: &'a str,
    /// A fingerprint that is equal for two runs if they ran the same probes on the same cases.
    pub asked: &'a str,
    pub tally: Tally,
}
