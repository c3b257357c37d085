//! Edits part of a user's file, leaving every other byte unchanged.

mod native;
pub(crate) mod splice;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use specprobe_formats::file::{self, DOCUMENT_LIMIT, Encoding};
use specprobe_messages::tr;
use specprobe_types::Problem;

pub(crate) use native::NativeSpec;

/// A file that is locked against other specprobe processes until it is saved or dropped.
pub struct LockedFile<'a> {
    path: &'a Path,
    text: String,
    bytes: Vec<u8>,
    encoding: Encoding,
    _lock: Handle,
}

impl<'a> LockedFile<'a> {
    pub fn open(path: &'a Path, encoding: Encoding) -> Result<Self, Problem> {
        let lock =
            lock(path).map_err(|error| Problem::new(path, tr!(file_cannot_be_changed, cause = error.to_string())))?;
        let bytes = file::read_bytes(path, DOCUMENT_LIMIT)?;
        let text = file::decode(path, &bytes, encoding)?;
        Ok(Self { path, text, bytes, encoding, _lock: lock })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Passes the text to `edit` and saves the result. If the file's lines end in a lone CR, `edit` sees LF instead.
    pub fn change<T>(self, edit: impl FnOnce(&str) -> Result<(String, T), Problem>) -> Result<T, Problem> {
        let ending = if self.text.contains('\r') && !self.text.contains('\n') { "\r" } else { "\n" };
        let (edited, outcome) = edit(&self.text.replace(ending, "\n"))?;
        self.save(&edited.replace('\n', ending)).map(|()| outcome)
    }

    /// Replaces the file atomically, keeping its encoding.
    pub fn save(self, text: &str) -> Result<(), Problem> {
        if text == self.text {
            return Ok(());
        }
        file::write_atomically(self.path, &file::encode_like(self.path, &self.bytes, text, self.encoding)?)
    }
}

/// Locks the file at `path`. Saving replaces the file, so if that happened while we waited, the new file is locked
/// instead.
fn lock(path: &Path) -> io::Result<Handle> {
    loop {
        let file = File::options().read(true).write(true).open(path)?;
        file.lock()?;
        let locked = Handle::from_file(file)?;
        if locked == Handle::from_path(path)? {
            return Ok(locked);
        }
    }
}

/// Creates `path.ending`, or `path.2.ending` and so on if that name is taken.
pub(crate) fn create_beside(path: &Path, ending: &str, contents: &[u8]) -> Result<PathBuf, Problem> {
    let mut free = path.with_added_extension(ending);
    let mut number = 1;
    while free.symlink_metadata().is_ok() {
        number += 1;
        free = path.with_added_extension(format!("{number}.{ending}"));
    }
    file::create_atomically(&free, contents).map(|()| free)
}
