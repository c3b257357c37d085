//! Telling a front end how long work is going.

/// Work that takes long enough to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Counted in bytes.
    Download,
    Convert,
    Index,
    Embed,
    /// For another process that is doing the same work.
    Wait,
}

/// Is told the step, how much of it is done, and its size, which is 0 where that is unknown.
pub type Progress<'a> = &'a (dyn Fn(Step, u64, u64) + Sync);
