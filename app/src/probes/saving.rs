//! Writes a spec file's probes to a file that a person can edit.

use std::path::{Path, PathBuf};

use specprobe_messages::tr;
use specprobe_running::plan::Plan;
use specprobe_running::probes_file::ProbesFile;
use specprobe_types::Problem;

use crate::error::Result;
use crate::job::Job;

/// A request for one spec file's probes. It covers all the specs in the file, since they share one probes file.
#[derive(Clone, Debug)]
pub struct ProbesFileRequest {
    pub file: PathBuf,
    /// Whether to probe the constraints too.
    pub constraints: bool,
}

impl Job {
    /// Returns what [`Self::save_probes`] would save if there were no probes file yet.
    pub fn fresh_probes(&self, request: ProbesFileRequest) -> Result<String> {
        let path = self.path(&request.file)?;
        Ok(renewed(self, &path, ProbesFile::empty(&path), request.constraints)?.to_yaml())
    }

    /// Saves the probes beside the spec file. Reports a problem if the probes file has been edited or cannot be
    /// written.
    pub fn save_probes(&self, request: ProbesFileRequest) -> Result<()> {
        match save(self, &self.path(&request.file)?, request.constraints) {
            Ok(file) => self.note(tr!(probes_file_saved, path = self.display(file.path()))),
            Err(problem) => self.report(&problem),
        }
        Ok(())
    }
}

fn save(job: &Job, spec_path: &Path, constraints: bool) -> Result<ProbesFile, Problem> {
    let file = ProbesFile::open(spec_path, job.loader.encoding)?;
    if file.is_edited() {
        return Err(Problem::new(file.path(), tr!(probes_file_edited)).help(tr!(probes_file_edited_help)));
    }
    let file = renewed(job, spec_path, file, constraints)?;
    file.save().map(|()| file)
}

fn renewed(job: &Job, spec_path: &Path, mut file: ProbesFile, constraints: bool) -> Result<ProbesFile, Problem> {
    let specs = job.loader.load(spec_path).into_iter().collect::<Result<_, _>>()?;
    let plans: Vec<_> =
        Plan::for_file(specs, &file, constraints, &job.code_fingerprints()).into_iter().collect::<Result<_, _>>()?;
    Plan::save_in(&plans, &mut file);
    Ok(file)
}
