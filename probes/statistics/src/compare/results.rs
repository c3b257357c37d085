//! A borrowed view of a run and its trials.

use specprobe_types::record::{Run, RunResults, Trial};

/// A run with its trials.
#[derive(Clone, Copy, Debug)]
pub struct Results<'a> {
    pub run: &'a Run,
    pub trials: &'a [Trial],
}

impl<'a> From<&'a RunResults> for Results<'a> {
    fn from(RunResults { run, trials }: &'a RunResults) -> Self {
        Self { run, trials }
    }
}
