//! Detects that a file is unchanged without reading it.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::specs::Home;

/// The stamps of a file and the files that it includes, by stored path.
#[derive(Serialize, Deserialize)]
pub struct Stamps {
    /// The specprobe version that read the files, since another version may parse them differently.
    reader: String,
    files: Vec<(String, Stamp)>,
}

const READER: &str = env!("CARGO_PKG_VERSION");

impl Stamps {
    /// Stamps files that have just been read. `read` is when the reading began.
    pub fn after_reading<'a>(files: impl Iterator<Item = &'a PathBuf>, read: SystemTime, home: &Home) -> Self {
        Self {
            reader: READER.into(),
            files: files.map(|file| (home.stored(file), Stamp::after_reading(file, read))).collect(),
        }
    }

    pub fn are_current(&self, home: &Home) -> bool {
        self.reader == READER && self.files.iter().all(|(path, stamp)| Stamp::of(&home.real(path)) == *stamp)
    }
}

/// A file's size, modification time and status change time. The times are in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stamp {
    Missing,
    Present(u64, u64, u64),
    /// The file was written so shortly before it was read that a second write could have the same timestamps.
    Unsure,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        path.metadata().map_or(Self::Missing, |file| {
            Self::Present(file.len(), file.modified().map_or(0, nanoseconds), status_changed(&file))
        })
    }

    fn after_reading(path: &Path, read: SystemTime) -> Self {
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

/// Returns the status change time. Unlike the modification time, copying tools cannot preserve it.
#[cfg(unix)]
fn status_changed(file: &Metadata) -> u64 {
    use std::os::unix::fs::MetadataExt;
    (file.ctime() as u64).wrapping_mul(1_000_000_000).wrapping_add(file.ctime_nsec() as u64)
}

#[cfg(not(unix))]
fn status_changed(_: &Metadata) -> u64 {
    0
}
