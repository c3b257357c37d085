//! Keeping two processes from doing the same work. A lock ends with its process, however that ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use crate::progress::{Progress, Step};

pub struct Lock {
    _file: File,
}

impl Lock {
    /// Nothing if another process holds it. Fails in a folder that cannot be written.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn take(path: &Path, progress: Progress) -> io::Result<Self> {
        if let Some(lock) = Self::try_take(path)? {
            return Ok(lock);
        }
        progress(Step::Wait, 0, 0);
        let file = open(path)?;
        file.lock()?;
        Ok(Self { _file: file })
    }
}

fn open(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::options().create(true).append(true).open(path)
}
