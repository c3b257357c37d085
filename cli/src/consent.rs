//! The user's consent to what a project's files ask for, since those may come from a stranger.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use etcetera::BaseStrategy;
use specprobe_formats::file;
use specprobe_types::text::{self, slashed};

use crate::exit::Stop;
use crate::terminal;

pub struct Consent {
    /// By `--trust`, which holds for one command and is not remembered.
    is_given: bool,
    project: PathBuf,
}

impl Consent {
    pub fn new(is_given: bool, project: &Path) -> Self {
        Self { is_given, project: project.into() }
    }

    /// `what` completes "this project's files ask to …". It is both what the user sees and what is remembered, so it
    /// must hold everything that matters, with untrusted text quoted.
    pub fn require(&self, what: &str) -> Result<()> {
        if self.is_given {
            return Ok(());
        }
        let approval = format!("In {:?}: {what}\n", slashed(&self.project));
        let home = etcetera::choose_base_strategy().context("cannot find your configuration folder")?;
        let record = home.config_dir().join("specprobe/approved").join(text::digest(&approval));
        if record.is_file() {
            return Ok(());
        }
        let request = format!("this project's files ask to {what}");
        if !terminal::can_ask() {
            return Err(Stop::bad_input(request, "run this once in a terminal to approve it, or pass --trust"));
        }
        terminal::warn(&request);
        let question = dialoguer::Confirm::new().with_prompt("Allow it, now and from now on?");
        if !question.default(false).wait_for_newline(true).interact()? {
            return Err(Stop::bad_input(
                "that was not approved",
                "change the project's files, or approve it next time",
            ));
        }
        if let Err(problem) = file::write_atomically(&record, approval.as_bytes()) {
            terminal::warn(format!("you will be asked again: {problem}"));
        }
        Ok(())
    }
}
