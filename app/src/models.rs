//! From the name of a model to one that may be called.

use std::path::Path;

use specprobe_messages::{UiText, tr};
use specprobe_models::python::Site;
use specprobe_models::{AskError, CallError, Embedder, Failure, Model, ModelSettings, Target, Wording};
use specprobe_running::own::CodeFingerprints;
use specprobe_types::secrets::Secrets;

use crate::consent::Approval;
use crate::error::{Error, Result, Status};
use crate::job::Job;
use crate::project::Project;

/// Who gave a model's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NamedBy {
    /// In a flag or in the environment.
    User,
    /// In `specprobe.toml`, or any other file that could have come with the project.
    Project,
}

/// A model that has been looked up. No consent or key is needed until it is connected.
pub struct ChosenModel {
    pub target: Target,
    is_from_project: bool,
    /// What a target that is made of several parts needs consent to.
    approvals: Vec<specprobe_models::Approval>,
}

impl Job {
    /// Connects to a model that the user named in a flag or in the environment.
    pub fn model(&self, name: &str) -> Result<Box<dyn Model>> {
        self.choose_model(name, NamedBy::User)?.connect(self)
    }

    pub(crate) fn approve(&self, approval: &specprobe_models::Approval) -> Result<()> {
        self.require_consent(Approval { key: approval.key(), request: approval.message() })
    }

    pub(crate) fn approve_all(&self, approvals: &[specprobe_models::Approval]) -> Result<()> {
        if approvals.iter().any(specprobe_models::Approval::may_run_python) {
            self.approve_python()?;
        }
        approvals.iter().try_for_each(|approval| self.approve(approval))
    }

    /// The Python that the settings name is a program like any other, whoever named the function that it runs.
    pub(crate) fn approve_python(&self) -> Result<()> {
        let site = self.site(&self.settings.folder);
        let Some(python) = site.chosen_python(&self.environment) else { return Ok(()) };
        self.approve(&specprobe_models::Approval::Program { command: python.into() })
    }
}

impl Project {
    pub fn choose_model(&self, name: &str, named_by: NamedBy) -> Result<ChosenModel> {
        // What has a colon is never looked up in the settings, so they cannot redefine `openai:…`.
        let (settings, is_from_project) = if name.contains(':') {
            (ModelSettings { model: name.into(), ..ModelSettings::default() }, named_by == NamedBy::Project)
        } else {
            (self.settings.models.get(name).ok_or_else(|| self.unknown_model(name))?.clone(), true)
        };
        let folder = if is_from_project { &self.settings.folder } else { Path::new(".") };
        let target = Target::new(name, settings, self.site(folder), &self.environment)?;
        Ok(self.with_code(ChosenModel { target, is_from_project, approvals: Vec::new() }, folder))
    }

    /// Takes on a model that a promptfoo configuration in `folder` defines, with what it needs consent to.
    pub(crate) fn choose_provider(
        &self,
        target: Target,
        approvals: Vec<specprobe_models::Approval>,
        folder: &Path,
    ) -> ChosenModel {
        self.with_code(ChosenModel { target, is_from_project: true, approvals }, folder)
    }

    /// Fingerprints the files that a model runs, so that two versions of them are never taken for one model.
    fn with_code(&self, mut chosen: ChosenModel, folder: &Path) -> ChosenModel {
        let approvals: Vec<_> = chosen.approvals.iter().cloned().chain(chosen.target.needs_approval()).collect();
        chosen.target.code = CodeFingerprints::new(&self.settings.folder).of_model(folder, &approvals);
        chosen
    }

    /// Says where a program runs whose current folder is this one.
    pub(crate) fn site(&self, folder: &Path) -> Site {
        Site { folder: folder.into(), root: self.settings.folder.clone(), python: self.settings.python.clone() }
    }

    /// Gathers the secrets of the environment and of these models.
    pub(crate) fn secrets<'a>(&self, models: impl IntoIterator<Item = &'a ChosenModel>) -> Secrets {
        let usual = Secrets::among(self.environment.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        models.into_iter().fold(usual, |all, model| all.and(&model.target.secrets))
    }

    fn unknown_model(&self, name: &str) -> Error {
        let known: Vec<_> = self.settings.models.keys().map(String::as_str).collect();
        let help = tr!(model_not_in_settings_help, name, count = known.len(), known = UiText::names(&known));
        Error::bad_input(tr!(model_not_in_settings, name), help)
    }
}

impl ChosenModel {
    pub fn connect(&self, job: &Job) -> Result<Box<dyn Model>> {
        self.connect_for(Wording::Redacted, job)
    }

    /// Connects for scoring. The replies are as the model wrote them, so the caller masks what it stores or shows.
    pub(crate) fn verbatim(&self, job: &Job) -> Result<Box<dyn Model>> {
        self.connect_for(Wording::Verbatim, job)
    }

    fn connect_for(&self, wording: Wording, job: &Job) -> Result<Box<dyn Model>> {
        self.approve(job)?;
        let connected = self.target.connect_for(wording, &job.environment, &job.cancel);
        // Loading a function takes long enough to be interrupted, which is no fault of its set-up.
        job.cancel.check()?;
        Ok(connected?)
    }

    pub fn embedder(&self, job: &Job) -> Result<Embedder> {
        self.approve(job)?;
        Ok(self.target.embedder(&job.environment, &job.cancel)?)
    }

    fn approve(&self, job: &Job) -> Result<()> {
        if self.target.needs_approval().is_some_and(|approval| approval.may_run_python()) {
            job.approve_python()?;
        }
        job.approve_all(&self.approvals)?;
        self.target.needs_approval().filter(|_| self.is_from_project).map_or(Ok(()), |approval| job.approve(&approval))
    }
}

/// Makes the error for a call that no retry can mend.
pub fn setup_error(error: &CallError) -> Error {
    Error::bad_input(error.message(), tr!(check_model_setup))
}

/// Returns the status of a job that got no usable answer: bad input if no retry can help, and otherwise incomplete.
pub(crate) fn status_of_failure(error: &AskError) -> Status {
    match error {
        AskError::Call(call) if call.failure == Failure::Setup => Status::BadInput,
        _ => Status::Incomplete,
    }
}
