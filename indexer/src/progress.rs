//! Telling a front end how far long work has come, and letting it stop that work.

use specprobe_types::{Cancel, Cancelled};

/// Work that takes long enough to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Counted in bytes.
    Download,
    Convert,
    Index,
    Embed,
    /// For another process that is doing the same work.
    Wait,
}

/// Goes with any work that may take long.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    /// Is told the stage, how much of it is done, and its size, which is 0 where that is unknown.
    pub on_progress: &'a (dyn Fn(Stage, u64, u64) + Sync),
    /// Stops the work soon after it is raised. What has been indexed or embedded by then is kept.
    pub cancel: &'a Cancel,
}

impl Progress<'_> {
    /// Reports how far a stage has come, and fails if the work should stop there.
    pub(crate) fn report(self, stage: Stage, done: u64, total: u64) -> Result<(), Cancelled> {
        (self.on_progress)(stage, done, total);
        self.cancel.check()
    }
}
