//! Writes files atomically, so that a crash never leaves a partial one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use specprobe_messages::tr;
use specprobe_types::Problem;
use tempfile::NamedTempFile;

/// Replaces a file atomically, so that a crash leaves either the old contents or the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), Problem> {
    write_atomically_with(path, |file| file.write_all(contents).map_err(|error| unwritable(path, &error)))
}

/// Replaces a file atomically with the buffered output of `write`. If `write` fails, the old file is kept.
///
/// A pipe or a device cannot be replaced, so it is written directly.
pub fn write_atomically_with<E: From<Problem>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let failed = |error: io::Error| E::from(unwritable(path, &error));
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered)?;
        buffered.flush().map_err(failed)
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fill(&File::create(path).map_err(failed)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let draft = draft_beside(&target, existing.map(|found| found.permissions())).map_err(failed)?;
    fill(draft.as_file())?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist(&target).map(drop).map_err(|error| failed(error.into()))
}

/// Creates a file atomically. It fails rather than overwrite an existing file, even one that was created concurrently.
pub fn create_atomically(path: &Path, contents: &[u8]) -> Result<(), Problem> {
    let create = || -> io::Result<File> {
        let target = std::path::absolute(path)?;
        let mut draft = draft_beside(&target, None)?;
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        Ok(draft.persist_noclobber(&target)?)
    };
    create().map(drop).map_err(|error| Problem::new(path, tr!(file_uncreatable, cause = error.to_string())))
}

/// Reports a file that the system could not write.
pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(path, tr!(file_unwritable, cause = error.to_string()))
}

fn draft_beside(target: &Path, permissions: Option<fs::Permissions>) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft)
}
