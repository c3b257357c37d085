//! The job that finds where a conversation left its spec.

use std::path::PathBuf;

use specprobe_authoring::drift::{Conversation, DriftResult};
use specprobe_formats::transcript;
use specprobe_messages::tr;
use specprobe_types::record::Verdict;

use crate::error::{Error, Result, Status};
use crate::host::{Notice, Unit};
use crate::job::Job;
use crate::models::setup_error;
use crate::specs::plans::choose_case;

#[derive(Clone, Debug)]
pub struct DriftRequest {
    /// A file, or an id in the library.
    pub spec: String,
    pub case: Option<String>,
    pub transcript: PathBuf,
    /// Look only for what code can find. The rest does not affect the status.
    pub checks_only: bool,
    /// With none, the project's judges are asked.
    pub judges: Vec<String>,
}

#[derive(Debug)]
pub struct DriftOutcome {
    pub status: Status,
    /// The spec's id.
    pub spec: String,
    /// How many turns the assistant had.
    pub turns: usize,
    /// One for each kind of drift.
    pub results: Vec<DriftResult>,
    pub notices: Vec<Notice>,
}

impl Job {
    pub fn drift(&self, request: DriftRequest) -> Result<DriftOutcome> {
        let plan = self.lone_plan(self.spec(&request.spec)?, true)?;
        let messages = transcript::read(&self.path(&request.transcript)?, self.loader.encoding)?;
        let conversation = Conversation::new(choose_case(&plan, request.case.as_deref())?, &messages);
        let turns = conversation.turns();
        if turns == 0 {
            return Err(Error::nothing_to_do(tr!(drift_no_turns), tr!(drift_no_turns_help)));
        }
        let panel = if request.checks_only { None } else { self.judges(&request.judges)? };
        let tracker = self.track(tr!(drift_stage_reading), Unit::Items, turns as u64);
        let results = conversation.examine(panel.as_ref(), || tracker.advance(1));
        self.cancel.check()?;
        let results = results.map_err(|error| setup_error(&error))?;

        let status = status(&results, request.checks_only);
        let revised = conversation.last_outdated_turn().map(|turn| tr!(drift_spec_revised, turn));
        let unchecked = (status == Status::NothingToDo).then(|| tr!(nothing_for_code));
        let notices = revised.into_iter().chain(unchecked).map(Notice::warning).collect();
        Ok(DriftOutcome { status, spec: plan.spec.id.clone(), turns, results, notices })
    }
}

fn status(results: &[DriftResult], checks_only: bool) -> Status {
    let any = |verdict| results.iter().any(|result| result.verdict == verdict);
    if any(Verdict::Fail) {
        Status::GateFailed
    } else if checks_only && results.iter().all(|result| result.checks == 0) {
        Status::NothingToDo
    } else if any(Verdict::Unscored) && !checks_only {
        Status::Incomplete
    } else {
        Status::Done
    }
}
