//! One spec of the library with all that is known of it: how it is read, its versions and its runs.

use std::time::SystemTime;

use specprobe_authoring::draft::Draft;
use specprobe_formats::source::probes_path;
use specprobe_messages::tr;
use specprobe_running::plan::Probed;
use specprobe_statistics::history::History;
use specprobe_types::Spec;

use super::lookup;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::library::{LogRequest, LoggedVersion};
use crate::runs::history::HistoryRequest;
use crate::runs::keeping::RunFilter;

#[derive(Debug)]
pub struct SpecDetails {
    pub spec: Spec,
    /// The spec's file, as the user would type it.
    pub path: String,
    /// Each criterion with its probes, or why the spec cannot be probed.
    pub criteria: Result<Vec<Probed>>,
    /// Newest first.
    pub versions: Vec<LoggedVersion>,
    /// Its criteria over the runs with the label that it has been run under most often.
    pub history: Option<History>,
}

/// Stays equal for as long as a spec's files do.
#[derive(Debug, PartialEq)]
pub struct SpecRevision {
    fingerprint: String,
    probes_saved: Option<SystemTime>,
}

impl Job {
    pub fn spec_details(&self, id: &str) -> Result<SpecDetails> {
        let spec = self.spec(id)?.masked();
        let history = self.run_labels(Some(&spec.id))?.into_iter().next().map(|(label, _)| {
            let runs = RunFilter { labels: vec![label], last: None };
            self.run_history(HistoryRequest { runs, spec: Some(spec.id.clone()), ..HistoryRequest::default() })
        });
        Ok(SpecDetails {
            path: self.display(&spec.source.path),
            criteria: self.lone_plan(spec.clone(), false).map(|plan| plan.criteria),
            versions: self.log(LogRequest { spec: spec.id.clone() })?,
            history: history.transpose()?.map(|outcome| outcome.history),
            spec,
        })
    }

    /// Looks at a spec's files, and reads them only if they have changed.
    pub fn spec_revision(&self, id: &str) -> Result<SpecRevision> {
        let entry = lookup::entry(self, &self.library_to_read()?, id)?;
        let probes_saved = probes_path(&entry.path).symlink_metadata().and_then(|file| file.modified()).ok();
        Ok(SpecRevision { fingerprint: entry.fingerprint, probes_saved })
    }

    /// Returns the file that `new --from` would write for this goal, without writing it.
    pub fn draft_from(&self, template: &Spec, goal: &str) -> Result<String> {
        match goal.trim() {
            "" => Err(Error::bad_input(tr!(new_request_empty), tr!(new_request_empty_help))),
            goal => Ok(Draft::inherited(goal, template).into_text()),
        }
    }
}
