//! Starts and runs the user's own graders, which specs name.

use std::num::NonZeroU32;

use specprobe_messages::tr;
use specprobe_models::process::Supervision;
use specprobe_running::case::PlannedCase;
use specprobe_running::own::{OwnGraders, Roster};
use specprobe_types::Sample;
use specprobe_types::record::Trial;
use specprobe_types::secrets::Secrets;

use crate::error::{Error, Result};
use crate::job::Job;

impl Job {
    /// Gets the user's consent to each of the graders, and then loads them.
    pub(crate) fn start_graders(
        &self,
        roster: &Roster,
        timeout: Option<NonZeroU32>,
        secrets: Secrets,
    ) -> Result<OwnGraders> {
        let site = self.site(&self.settings.folder);
        self.approve_all(&roster.approvals(&site.root))?;
        let started = roster.start(&site, &self.environment, &Supervision::new(timeout, secrets, &self.cancel));
        self.cancel.check()?;
        Ok(started?)
    }

    /// Scores a sample with the checks and the user's graders, without a judge.
    pub(crate) fn score_by_code(&self, case: PlannedCase, sample: &Sample, graders: &OwnGraders) -> Result<Trial> {
        let mut trial = case.score(0, sample);
        let outage = case.grade(graders, sample, &mut trial);
        self.cancel.check()?;
        outage.map_or(Ok(trial), |error| Err(Error::bad_input(error.message(), tr!(check_grader_setup))))
    }
}
