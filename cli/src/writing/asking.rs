//! Waiting for a model that writes something, and what its failure means to the user.

use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;
use specprobe_app::Status;
use specprobe_models::{AskError, Failure, Model};

use crate::exit::Stop;

/// `doing` completes "MODEL failed while …".
pub fn wait_for<T>(model: &dyn Model, doing: &str, help: &str, ask: impl FnOnce() -> Result<T, AskError>) -> Result<T> {
    let spinner = ProgressBar::new_spinner().with_message(format!("{doing}…"));
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    let asked = ask();
    spinner.finish_and_clear();
    asked.map_err(|error| {
        let is_setup = matches!(&error, AskError::Call(call) if call.failure == Failure::Setup);
        let exit = if is_setup { Status::BadInput } else { Status::Incomplete };
        Stop::error(exit, format!("{} failed while {doing}: {error}", model.name()), help)
    })
}
