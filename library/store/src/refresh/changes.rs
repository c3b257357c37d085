//! The outcome of a refresh.

use serde::Serialize;
use specprobe_types::Problem;

/// What a refresh did, in entries.
#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub added: usize,
    pub updated: usize,
    pub renamed: usize,
    pub dropped: usize,
    /// Files that hold no spec.
    pub skipped: usize,
    /// Files left out because they were removed.
    pub excluded: usize,
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl Changes {
    pub fn any(&self) -> bool {
        self.added + self.updated + self.renamed + self.dropped > 0
    }
}
