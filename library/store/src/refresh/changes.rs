//! The outcome of a refresh.

use serde::Serialize;
use specprobe_types::Problem;

/// The number of entries that a refresh changed.
#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub added: usize,
    pub updated: usize,
    pub renamed: usize,
    pub dropped: usize,
    /// Files that hold no spec.
    pub skipped: usize,
    /// Files skipped because the user removed them from the library.
    pub excluded: usize,
    #[serde(skip)]
    pub problems: Vec<Problem>,
    /// What was passed over in the specs that were stored.
    #[serde(skip)]
    pub warnings: Vec<Problem>,
}

impl Changes {
    pub fn any(&self) -> bool {
        self.added + self.updated + self.renamed + self.dropped > 0
    }
}
