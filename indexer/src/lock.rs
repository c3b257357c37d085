//! File locks that keep two processes from doing the same work. A lock is released however its process ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use specprobe_types::Cancelled;

use crate::progress::{Progress, Stage};

/// How often to retry a lock, since a blocking wait could not be cancelled. A search holds a lock only briefly.
const RETRY_INTERVAL: Duration = Duration::from_millis(5);

pub struct Lock {
    _file: File,
}

impl Lock {
    /// Takes the lock, or returns `None` if another process holds it. Fails if the folder cannot be written.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    /// Waits for the lock, unless the work is cancelled. The inner error comes from [`Self::try_take`].
    pub fn take(path: &Path, progress: Progress) -> Result<io::Result<Self>, Cancelled> {
        let mut tried = Self::try_take(path).transpose();
        if tried.is_none() {
            progress.report(Stage::Wait, 0, 0)?;
        }
        loop {
            if let Some(taken) = tried {
                return Ok(taken);
            }
            progress.cancel.sleep(RETRY_INTERVAL)?;
            tried = Self::try_take(path).transpose();
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)
}
