//! The job in which a model proposes behave step definitions for a feature's undefined steps.

use std::path::{Path, PathBuf};

use specprobe_formats::file;
use specprobe_harness::steps::{Background, StepWriter, StepsError};
use specprobe_harness::testing::{Protection, TestBench};
use specprobe_harness::{HarnessError, Repository};
use specprobe_messages::tr;
use specprobe_models::{AskError, Failure};
use specprobe_types::Cancelled;
use specprobe_types::text::slashed;

use crate::error::{Error, Result, Status};
use crate::host::Notice;
use crate::job::Job;
use crate::models::setup_error;
use crate::settings::SandboxSettings;
use crate::writing::output::free_path;
use crate::writing::retrieval::reference_passages;

#[derive(Clone, Debug)]
pub struct StepsRequest {
    pub feature: PathBuf,
    pub model: String,
    /// The repository. It defaults to the parent of the feature's `features` folder, or else the current folder.
    pub repo: Option<PathBuf>,
    /// A new file for the proposal. By default it goes in the steps folder, under a name that behave does not load.
    pub output: Option<PathBuf>,
    /// Whether the feature is already implemented, in which case its scenarios may pass.
    pub is_implemented: bool,
    /// The shell command that starts behave.
    pub behave: String,
    pub sandbox: SandboxSettings,
}

#[derive(Debug)]
pub struct StepsOutcome {
    pub status: Status,
    /// The feature's path in the repository.
    pub feature: String,
    /// The steps that the proposal defines.
    pub steps: Vec<String>,
    /// The file that was written.
    pub proposal: PathBuf,
    /// The path to move it to, for behave to load it.
    pub place: PathBuf,
    pub code: String,
    pub notices: Vec<Notice>,
}

impl Job {
    pub fn steps(&self, request: StepsRequest) -> Result<StepsOutcome> {
        let (repository, feature) = find_feature(self, &request)?;
        let model = self.model(&request.model)?;
        let mut bench = TestBench::new(repository, self.sandbox(&request.sandbox)?, &[], "");
        bench.protection = Protection::new(&bench.repository, &[], &[], &[], &[])?;

        let writer = StepWriter::new(&bench, &request.behave, &feature, request.is_implemented).map_err(with_help)?;
        if writer.undefined.is_empty() {
            return Err(Error::nothing_to_do(tr!(steps_all_defined, feature = &feature), tr!(steps_all_defined_help)));
        }
        let place = bench.repository.root().join(&writer.path);
        let proposal = request.output.clone().unwrap_or_else(|| place.with_extension("py.proposed"));
        let proposal = free_path(self, &proposal)?;
        let references = reference_passages(self, &writer.undefined)?;
        let background = Background { conventions: &self.settings.scenarios.conventions, references };
        let code = writer.propose(&*model, &background).map_err(with_help)?;
        file::create_atomically(&proposal, code.as_bytes())?;

        let rename = request.output.is_none().then(|| Notice::note(tr!(steps_rename, place = self.display(&place))));
        let (steps, notices) = (writer.undefined, Vec::from_iter(rename));
        Ok(StepsOutcome { status: Status::Done, feature, steps, proposal, place, code, notices })
    }
}

/// Returns the repository that holds the feature, and the feature's path in it.
fn find_feature(job: &Job, StepsRequest { feature, repo, .. }: &StepsRequest) -> Result<(Repository, String)> {
    let feature = &job.path(feature)?;
    let above_features = feature.ancestors().find(|folder| folder.ends_with("features")).and_then(Path::parent);
    let repo = repo.as_deref().or(above_features.filter(|folder| folder.is_dir())).unwrap_or(Path::new("."));
    let repository = job.repository(repo)?;
    match repository.name_of(feature).filter(|name| name.ends_with(".feature") && repository.has(name)) {
        Some(name) => Ok((repository, name)),
        None => {
            let message = tr!(steps_no_feature, path = slashed(feature), repo = slashed(repository.root()));
            Err(Error::bad_input(message, tr!(steps_no_feature_help)))
        }
    }
}

fn with_help(error: StepsError) -> Error {
    match &error {
        StepsError::Harness(HarnessError::Cancelled) => Cancelled.into(),
        StepsError::Unanswered(AskError::Call(call)) if call.failure == Failure::Cancelled => Cancelled.into(),
        StepsError::Unanswered(AskError::Call(call)) if call.failure == Failure::Setup => setup_error(call),
        StepsError::Unanswered(_) => Error::new(Status::Incomplete, error.message(), tr!(steps_unanswered_help)),
        StepsError::Rejected(_) => Error::new(Status::GateFailed, error.message(), tr!(steps_rejected_help)),
        _ => Error::bad_input(error.message(), tr!(steps_tools_help)),
    }
}
