//! Asks the user's consent for what a project's files request, since those files may come from a stranger.

use etcetera::BaseStrategy;
use specprobe_formats::file;
use specprobe_messages::{UiText, tr};
use specprobe_types::text::{self, slashed};

use crate::error::{Error, Result};
use crate::host::Consent;
use crate::job::Job;

/// An action that needs consent. Both fields must describe it fully, with untrusted text quoted.
pub struct Approval {
    /// The text that is stored once the user agrees. It must not change with the language or wording of `request`.
    pub key: String,
    /// What the user is shown.
    pub request: UiText,
}

impl Job {
    /// Fails unless the project is trusted, or the user approves now or has approved before.
    pub fn require_consent(&self, Approval { key, request }: Approval) -> Result<()> {
        if self.is_trusted {
            return Ok(());
        }
        let approval = format!("In {:?}: {key}\n", slashed(&self.loader.root));
        let home = etcetera::choose_base_strategy()
            .map_err(|cause| tr!(no_configuration_folder, cause = cause.to_string()))?;
        let record = home.config_dir().join("specprobe/approved").join(text::digest(&approval));
        if record.is_file() {
            return Ok(());
        }
        match self.host.approve(&request) {
            Consent::NobodyToAsk => Err(Error::bad_input(request, tr!(consent_needed_help))),
            Consent::Refused => Err(Error::bad_input(tr!(consent_refused), tr!(consent_refused_help))),
            Consent::Given => {
                if let Err(problem) = file::write_atomically(&record, approval.as_bytes()) {
                    self.warn(tr!(consent_not_remembered, cause = problem.located()));
                }
                Ok(())
            }
        }
    }
}
