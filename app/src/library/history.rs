//! Finds a spec's stored versions, even if its file is gone.

use std::path::Path;

use specprobe_messages::{UiText, tr};
use specprobe_store::{Library, Version};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::specs::lookup;

const IDS_SHOWN: usize = 8;

/// A spec's versions, oldest first. There is at least one. The last is the current file, unless that is gone or broken.
pub struct VersionHistory(pub Vec<Version>);

impl VersionHistory {
    pub fn of(job: &Job, library: &Library, name: &str) -> Result<Self> {
        let none = || Error::nothing_to_do(tr!(no_stored_versions, name), tr!(no_stored_versions_help));
        let id = identify(library, name, &job.path(name.as_ref())?)?.ok_or_else(none)?;
        if let Some(entry) = library.entry_by_id(&id)? {
            // Ignore a failure, since a read-only library can still show its history.
            library.refresh_entries(&job.loader, &[entry.key]).ok();
        }
        Some(library.versions(&id)?).filter(|versions| !versions.is_empty()).map(Self).ok_or_else(none)
    }

    pub fn latest(&self) -> &Version {
        &self.0[self.0.len() - 1]
    }

    pub fn version(&self, number: u32) -> Result<&Version> {
        let Version { spec, number: last, .. } = self.latest();
        self.0.iter().find(|version| version.number == number).ok_or_else(|| {
            Error::bad_input(tr!(no_such_version, id = &spec.id, number), tr!(no_such_version_help, last = *last))
        })
    }
}

/// Resolves a name to a spec id. The file may be gone or broken, so it is matched by path and not read.
fn identify(library: &Library, name: &str, path: &Path) -> Result<Option<String>> {
    if !path.is_file() && library.latest_version(name)?.is_some() {
        return Ok(Some(name.into()));
    }
    match &library.versioned_ids_at(path)?[..] {
        [] => Ok(lookup::id_among(&library.versioned_ids()?, name)?.map(String::from)),
        [id] => Ok(Some(id.clone())),
        several => Err(Error::bad_input(
            tr!(file_held_several_specs, name, count = several.len()),
            tr!(file_held_several_specs_help, ids = UiText::names(several.iter().take(IDS_SHOWN))),
        )),
    }
}
