//! The source of a history's runs.

use std::collections::HashMap;

use specprobe_types::record::{RunId, Trial};
use specprobe_types::summary::{CriterionTally, Summary};

/// Stored runs, read one at a time.
pub trait RunRecords {
    type Error;

    fn summaries(&self) -> Result<HashMap<RunId, Summary>, Self::Error>;

    fn for_each_tally(&self, run: RunId, visit: impl FnMut(CriterionTally)) -> Result<(), Self::Error>;

    fn trials(&self, run: RunId) -> Result<Vec<Trial>, Self::Error>;
}
