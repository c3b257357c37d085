//! The private folder that one command may write to. Nothing in it is trusted after the command has run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

const PREFIX: &str = "specprobe-scratch-";
const LOCK: &str = "lock";

pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    pub fn new(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).tempdir_in(parent)?;
        let lock = File::create_new(folder.path().join(LOCK))?;
        lock.lock()?;
        for part in ["copy", "home", "tmp", "shm", "blank"] {
            fs::create_dir(folder.path().join(part))?;
        }
        Ok(Self { folder, _lock: lock })
    }

    /// Removes scratch folders that killed processes left behind.
    pub fn sweep(parent: &Path) {
        let is_abandoned = |folder: &Path| {
            let lock = open_plain_file(&folder.join(LOCK))?;
            // A folder that was just created may not be locked yet.
            let is_old = lock.metadata().ok()?.modified().ok()?.elapsed().ok()? > Duration::from_secs(10);
            Some(is_old && lock.try_lock().is_ok())
        };
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.metadata().is_ok_and(|found| is_own_folder(&found))
                && is_abandoned(&entry.path()) == Some(true)
            {
                remove(&entry.path());
            }
        }
    }

    pub fn part(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn copy(&self) -> PathBuf {
        self.part("copy")
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(self.folder.path());
    }
}

/// Lists the regular files below `folder`, without following links.
pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_real = folder.symlink_metadata().is_ok_and(|found| found.is_dir());
    let walk = is_real.then(|| ignore::WalkBuilder::new(folder).standard_filters(false).build());
    let entries = walk.into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).map(ignore::DirEntry::into_path)
}

/// Reads up to `limit` bytes of a regular file. Returns `None` for a link, a pipe or a device.
pub fn read_plain_file(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    open_plain_file(path)?.take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn open_plain_file(path: &Path) -> Option<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed(),
        );
    }
    options.read(true).open(path).ok().filter(|file| file.metadata().is_ok_and(|found| found.is_file()))
}

fn is_own_folder(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(metadata) != rustix::process::getuid().as_raw() {
        return false;
    }
    metadata.is_dir()
}

/// Removes a folder, even if a command has removed the permissions from folders inside it.
fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut closed = vec![folder.to_owned()];
    while let Some(next) = closed.pop() {
        #[cfg(unix)]
        let _ = fs::set_permissions(&next, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let entries = fs::read_dir(next).into_iter().flatten().flatten();
        closed.extend(
            entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|entry| entry.path()),
        );
    }
    let _ = fs::remove_dir_all(folder);
}
