//! Reports the progress of slow work to a front end, and lets it cancel that work.

use specprobe_types::{Cancel, Cancelled};

/// Work that takes long enough to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Its progress is counted in bytes.
    Download,
    Convert,
    Index,
    Embed,
    /// Waiting for another process that is doing the same work.
    Wait,
}

/// The progress callback and cancel flag that are passed to any slow work.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    /// Called with the stage, the amount done and the total, which is 0 if unknown.
    pub on_progress: &'a (dyn Fn(Stage, u64, u64) + Sync),
    /// Stops the work soon after it is raised. What has been indexed or embedded by then is kept.
    pub cancel: &'a Cancel,
}

impl Progress<'_> {
    /// Reports a stage's progress, and fails if the work has been cancelled.
    pub(crate) fn report(self, stage: Stage, done: u64, total: u64) -> Result<(), Cancelled> {
        (self.on_progress)(stage, done, total);
        self.cancel.check()
    }
}
