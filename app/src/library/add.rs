//! Adding files to the library, and refreshing those that it holds.

use std::path::PathBuf;

use serde::Serialize;
use specprobe_indexer::IfBusy;
use specprobe_messages::tr;
use specprobe_store::Changes;
use specprobe_types::Problem;

use crate::error::{Result, Status};
use crate::host::Notice;
use crate::job::Job;
use crate::specs::index;

#[derive(Clone, Debug, Default)]
pub struct AddRequest {
    /// Files and folders. With none, everything added so far is refreshed.
    pub paths: Vec<PathBuf>,
    /// Keeps them as reference documents instead of specs.
    pub reference: bool,
}

#[derive(Debug, Serialize)]
pub struct AddOutcome {
    #[serde(flatten)]
    pub changes: Changes,
    pub problems: usize,
    /// How many specs the library now holds.
    pub specs: usize,
    pub references: usize,
    /// How many specs and passages got a vector.
    pub embedded: usize,
    #[serde(skip)]
    pub status: Status,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

impl Job {
    pub fn add(&self, AddRequest { paths, reference }: AddRequest) -> Result<AddOutcome> {
        let paths = self.paths(&paths)?;
        let named: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let library = if named.is_empty() { self.library_to_read()? } else { self.library()? };
        let changes = library.add(&self.loader, &paths, reference, &self.cancel)?;
        let shown = |problem: &Problem| Problem { path: self.display(&problem.path).into(), ..problem.clone() };
        changes.problems.iter().for_each(|problem| self.report(&shown(problem)));
        changes.warnings.iter().for_each(|warning| self.warn(shown(warning).located()));
        let (index, embedded) = index::update(self, &library, library.entries()?, IfBusy::Wait)?;
        let entries = index.entries();
        let references = entries.iter().filter(|entry| entry.reference).count();
        let problems = changes.problems.len();

        let found =
            entries.iter().any(|entry| paths.is_empty() || named.iter().any(|root| entry.path.starts_with(root)));
        let (status, notices) = if found || problems > 0 || changes.any() && paths.is_empty() {
            (Status::Done, Vec::new())
        } else {
            let (message, help) = match (paths.is_empty(), reference) {
                (true, _) => (tr!(add_library_empty), tr!(add_library_empty_help)),
                (_, true) => (tr!(add_found_no_documents), tr!(add_found_no_documents_help)),
                _ => (tr!(add_found_no_specs), tr!(add_found_no_specs_help)),
            };
            (Status::NothingToDo, vec![Notice::error(message, Some(help))])
        };
        Ok(AddOutcome { changes, problems, specs: entries.len() - references, references, embedded, status, notices })
    }
}
