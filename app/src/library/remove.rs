//! Taking specs and reference documents out of the library. Their files and runs stay.

use serde::Serialize;
use specprobe_formats::file::resolved;
use specprobe_store::Library;

use crate::error::{Result, Status};
use crate::job::Job;
use crate::specs::lookup;

#[derive(Clone, Debug)]
pub struct RemoveRequest {
    /// Ids in the library, files or folders.
    pub specs: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct RemoveOutcome {
    /// The ids of what was removed.
    pub removed: Vec<String>,
    #[serde(skip)]
    pub status: Status,
}

impl Job {
    /// Removes all that it can, and reports each name that it cannot.
    pub fn remove(&self, request: RemoveRequest) -> Result<RemoveOutcome> {
        let library = self.library_to_read()?;
        library.refresh(&self.loader, &self.cancel)?;
        let mut outcome = RemoveOutcome { removed: Vec::new(), status: Status::Done };
        for name in &request.specs {
            self.cancel.check()?;
            match remove_named(self, &library, name) {
                Ok(ids) => outcome.removed.extend(ids),
                Err(error) => outcome.status = self.report_error(error),
            }
        }
        Ok(outcome)
    }
}

fn remove_named(job: &Job, library: &Library, name: &str) -> Result<Vec<String>> {
    if let Some(ids) = library.remove_path(&resolved(&job.path(name.as_ref())?))? {
        return Ok(ids);
    }
    Ok(library.remove_entry(&lookup::entry(job, library, name)?.id)?)
}
