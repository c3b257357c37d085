//! Waiting for a model that writes something, and what its failure means to the user.

use specprobe_messages::{UiText, tr};
use specprobe_models::{AskError, Model};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::models::status_of_failure;

/// What a model is asked to write.
#[derive(Clone, Copy)]
pub enum WritingStage {
    Questions,
    Draft,
    Revision,
    Story,
    Scenarios,
    Review,
}

/// Runs `ask` as a slow stage. If it fails, `help` is the user's next step.
pub fn wait_for<T>(
    job: &Job,
    model: &dyn Model,
    stage: WritingStage,
    help: UiText,
    ask: impl FnOnce() -> Result<T, AskError>,
) -> Result<T> {
    let asked = job.wait(stage.name(), ask)?;
    asked.map_err(|error| Error::new(status_of_failure(&error), stage.failure(model.name(), error.message()), help))
}

impl WritingStage {
    fn name(self) -> UiText {
        match self {
            Self::Questions => tr!(stage_writing_questions),
            Self::Draft => tr!(stage_drafting_spec),
            Self::Revision => tr!(stage_revising_spec),
            Self::Story => tr!(stage_expanding_title),
            Self::Scenarios => tr!(stage_writing_scenarios),
            Self::Review => tr!(stage_reviewing_scenarios),
        }
    }

    fn failure(self, model: &str, cause: UiText) -> UiText {
        match self {
            Self::Questions => tr!(failed_writing_questions, model, cause),
            Self::Draft => tr!(failed_drafting_spec, model, cause),
            Self::Revision => tr!(failed_revising_spec, model, cause),
            Self::Story => tr!(failed_expanding_title, model, cause),
            Self::Scenarios => tr!(failed_writing_scenarios, model, cause),
            Self::Review => tr!(failed_reviewing_scenarios, model, cause),
        }
    }
}
