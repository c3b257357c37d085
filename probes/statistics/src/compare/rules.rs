//! How sure a comparison must be, and what it may overlook.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rules {
    /// The most often that chance alone may look like a change, over all the tests together.
    pub alpha: f64,
    /// The difference in pass rate that does not matter.
    pub margin: f64,
    /// The share of the probes that the base scored which the new run may lack.
    pub max_unscored: f64,
    pub checks_only: bool,
    /// A gate is to refuse `inconclusive` too.
    pub require_equivalent: bool,
    /// The share of alpha that false drops may have, where this is one of several looks.
    #[serde(skip)]
    pub drop_share: Option<f64>,
}

impl Rules {
    pub const ALPHA: f64 = 0.05;
    pub const MARGIN: f64 = 0.05;

    /// Leaves false drops this share of what they had.
    pub fn sharing(self, share: f64) -> Self {
        Self { drop_share: Some(self.drop_share.unwrap_or(1.0) * share), ..self }
    }
}
