//! Path rules for a confined project, in which a request may name only what is inside its folder once links are
//! resolved.

use std::path::{Path, PathBuf};

use specprobe_formats::file::{self, DOCUMENT_LIMIT, resolved};
use specprobe_formats::source::{companions, probes_path};
use specprobe_messages::tr;
use specprobe_store::Library;
use specprobe_types::{Problem, Spec};

use super::lookup;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::project::Project;

impl Project {
    /// Resolves a path from a request.
    ///
    /// In a confined project, a relative path starts at the project's folder, and a path that leads outside is refused.
    /// The error does not reveal whether the outside file exists.
    pub fn path(&self, named: &Path) -> Result<PathBuf> {
        if !self.is_confined {
            return Ok(named.into());
        }
        let (path, name) = (self.loader.root.join(named), named.to_string_lossy());
        if !self.is_inside(&path) {
            return Err(outside(&name));
        }
        // Reading a pipe or a device could block a server forever.
        if path.exists() && !path.is_file() && !path.is_dir() {
            return Err(Error::bad_input(tr!(confined_special_file, name), tr!(confined_special_file_help)));
        }
        Ok(resolved(&path))
    }

    pub fn paths(&self, named: &[PathBuf]) -> Result<Vec<PathBuf>> {
        named.iter().map(|path| self.path(path)).collect()
    }
}

/// Reads the specs that a file or an id names. Fails if they use any file outside the project's folder.
pub(super) fn specs(job: &Job, name: &str) -> Result<Vec<Spec>> {
    let library = job.library_to_read()?;
    let (file, id) = locate(job, &library, name)?;
    if !job.is_inside(&file) || !job.is_inside(&probes_path(&file)) {
        return Err(outside(name));
    }
    let text = file::read(&file, job.loader.encoding, DOCUMENT_LIMIT)?;
    let found = library.loader(&job.loader)?.parse(&file, &text);
    let other_files = |found: &Result<Spec, Problem>| match found {
        Ok(spec) => companions(spec),
        Err(problem) => vec![problem.path.clone()],
    };
    if !found.iter().flat_map(other_files).all(|other| job.is_inside(&other)) {
        return Err(outside(name));
    }
    match found.iter().flatten().find(|spec| Some(&spec.id) == id.as_ref()) {
        Some(spec) => Ok(vec![spec.clone()]),
        None => Ok(found.into_iter().collect::<Result<_, _>>()?),
    }
}

/// Resolves a name to a file. Also returns the spec's id, if it was named by id.
fn locate(job: &Job, library: &Library, name: &str) -> Result<(PathBuf, Option<String>)> {
    let file = job.path(name.as_ref())?;
    if file.is_file() {
        return Ok((file, None));
    }
    if library.hides(name)? {
        return Err(outside(name));
    }
    let entry = lookup::entry(job, library, name)?;
    Ok((entry.path, Some(entry.id)))
}

fn outside(name: &str) -> Error {
    Error::bad_input(tr!(confined_outside, name), tr!(confined_outside_help))
}
