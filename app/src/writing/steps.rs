//! The inputs that writing and grading scenarios share: the project's step definitions, and a title.

use std::path::PathBuf;

use specprobe_authoring::scenarios::StepDefinitions;
use specprobe_messages::tr;

use crate::error::{Error, Result};
use crate::job::Job;

/// Reads the step definitions in the named files and folders, or else in those that the settings name.
pub fn step_definitions(job: &Job, named: Vec<PathBuf>) -> Result<StepDefinitions> {
    let configured = || job.settings.scenarios.steps.iter().map(|path| job.settings.folder.join(path)).collect();
    let paths = if named.is_empty() { configured() } else { named };
    let definitions = StepDefinitions::read(&job.paths(&paths)?, job.loader.encoding)?;
    if definitions.unread > 0 {
        job.warn(tr!(step_definitions_unread, count = definitions.unread));
    } else if definitions.is_empty() && !paths.is_empty() {
        job.warn(tr!(step_definitions_none));
    }
    Ok(definitions)
}

/// Trims a title, and refuses one that is empty.
pub fn trimmed_title(title: &str) -> Result<&str> {
    match title.trim() {
        "" => Err(Error::bad_input(tr!(scenarios_title_empty), tr!(scenarios_title_empty_help))),
        title => Ok(title),
    }
}
