//! Reads and changes the proposals and audits in probes files.

use std::path::PathBuf;

use specprobe_running::probes_file::{Entries, Entry, ProbesFile};
use specprobe_types::{Criterion, Problem, Spec};

use crate::job::Job;

/// Looks up pending proposals and audits for one spec at a time. Consecutive specs from the same file share one read.
#[derive(Default)]
pub struct PendingProposals {
    spec_id: String,
    spec_path: PathBuf,
    proposals: Entries,
    audits: Entries,
}

impl PendingProposals {
    pub fn select(&mut self, job: &Job, spec: &Spec) -> Result<(), Problem> {
        if self.spec_path != spec.source.path {
            let file = open(job, spec)?;
            (self.proposals, self.audits) = (file.proposals(), file.audits());
        }
        (self.spec_id, self.spec_path) = (spec.id.clone(), spec.source.path.clone());
        Ok(())
    }

    /// Returns the proposal for a criterion of the selected spec.
    pub fn get(&self, criterion: &Criterion) -> Option<&Entry> {
        self.proposals.get(&self.spec_id, &criterion.text).filter(|_| criterion.is_read_from_text())
    }

    /// Returns the entry that has a criterion's examples, or that records its audit.
    pub fn audit(&self, criterion: &Criterion) -> Option<&Entry> {
        self.get(criterion)
            .or_else(|| self.audits.get(&self.spec_id, &criterion.text).filter(|_| criterion.is_read_from_text()))
    }
}

/// Applies `change` once per probes file, to all of that file's proposals. Each file is read again, since it may have
/// been edited meanwhile.
pub fn change_files(
    job: &Job,
    proposals: &[(&Spec, Entry)],
    change: impl Fn(&mut ProbesFile, &[(&Spec, Entry)]),
) -> Result<(), Problem> {
    proposals.chunk_by(|a, b| a.0.source.path == b.0.source.path).try_for_each(|of_file| {
        let mut file = open(job, of_file[0].0)?;
        change(&mut file, of_file);
        file.save()
    })
}

fn open(job: &Job, spec: &Spec) -> Result<ProbesFile, Problem> {
    ProbesFile::open(&spec.source.path, job.loader.encoding)
}
