//! The file that a draft is to be written to.

use std::path::{Path, PathBuf};

use specprobe_messages::tr;
use specprobe_types::text::slashed;

use crate::error::{Error, Result};
use crate::job::Job;

/// Returns the path for a new file, or an error if it is taken. This fails early; creating the file checks again.
pub fn free_path(job: &Job, output: &Path) -> Result<PathBuf> {
    let path = job.path(output)?;
    if path.symlink_metadata().is_ok() {
        return Err(Error::bad_input(tr!(draft_output_exists, path = slashed(output)), tr!(draft_output_exists_help)));
    }
    job.guard_paths([&path], [])?;
    Ok(path)
}
