//! Telling that a file is unchanged without reading it.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// A file's size and times, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stamp {
    Missing,
    Present(u64, u64, u64),
    /// Written so shortly before it was read that a second write could leave the same times.
    Unsure,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        path.metadata().map_or(Self::Missing, |file| {
            Self::Present(file.len(), file.modified().map_or(0, nanoseconds), status_changed(&file))
        })
    }

    /// For a file whose reading began at `read`.
    pub fn after_reading(path: &Path, read: SystemTime) -> Self {
        let stamp = Self::of(path);
        let Self::Present(_, modified, changed) = stamp else { return stamp };
        let written = if changed == 0 { modified } else { changed };
        let tick =
            if written.is_multiple_of(1_000_000_000) { Duration::from_secs(2) } else { Duration::from_millis(20) };
        if written >= nanoseconds(read - tick) { Self::Unsure } else { stamp }
    }
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}

/// Unlike the modification time, no copying tool can carry this over.
#[cfg(unix)]
fn status_changed(file: &Metadata) -> u64 {
    use std::os::unix::fs::MetadataExt;
    (file.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(file.ctime_nsec() as u64)
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> u64 {
    0
}
