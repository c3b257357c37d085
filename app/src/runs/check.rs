//! `check`: probing one output or a repository against a spec, storing nothing.

use std::path::PathBuf;

use specprobe_checks::Command;
use specprobe_messages::tr;
use specprobe_models::Failure;
use specprobe_running::case::PlannedCase;
use specprobe_running::judge::{Panel, is_for_judge};
use specprobe_running::own::{Briefed, OwnGraders, Roster};
use specprobe_running::plan::Plan;
use specprobe_running::redaction::redact;
use specprobe_running::revision::current_provenance;
use specprobe_types::Sample;
use specprobe_types::record::{Answer, Run, RunResults, Setup, Tally, Trial, Unscored};

use super::gate::Coverage;
use super::given::GivenOutput;
use super::options::CompletenessOptions;
use crate::error::{Result, Status};
use crate::host::{Notice, Unit};
use crate::job::Job;
use crate::models::setup_error;
use crate::settings::SandboxSettings;
use crate::specs::plans::case_of_output;

#[derive(Clone, Debug, Default)]
pub struct CheckRequest {
    /// A spec file, or an id in the library.
    pub spec: String,
    /// The case that the output answers, where the spec has several.
    pub case: Option<String>,
    /// Probe the constraints too.
    pub constraints: bool,
    pub output: Option<GivenOutput>,
    /// The folder in whose sandboxed copy the command probes run.
    pub repository: Option<PathBuf>,
    pub sandbox: SandboxSettings,
    /// The judges that the user named; with none, the project's. `None` calls no model at all.
    pub judges: Option<Vec<String>>,
    pub completeness: CompletenessOptions,
}

#[derive(Clone, Debug)]
pub struct CheckOutcome {
    /// A run that is not stored, with one trial.
    pub results: RunResults,
    /// To be shown after the results.
    pub notices: Vec<Notice>,
    pub status: Status,
}

impl Job {
    pub fn check(&self, request: CheckRequest) -> Result<CheckOutcome> {
        self.check_planned(&self.plan(&request.spec, request.constraints)?, request)
    }

    /// Checks against a plan that was already made of the request's spec.
    pub(crate) fn check_planned(&self, plan: &Plan, request: CheckRequest) -> Result<CheckOutcome> {
        let completeness = self.completeness(request.completeness)?;
        let name = request.case.as_deref();
        let (case, sample) = match request.output {
            Some(given) => self.read_given(given, plan, name).map(|(case, sample)| (case, Some(sample)))?,
            None => (case_of_output(plan, name)?, None),
        };
        let roster = Roster::of(std::slice::from_ref(plan));
        let secrets = self.secrets([]).and(&roster.secrets());
        let own =
            if sample.is_some() { self.start_graders(&roster, None, secrets.clone())? } else { OwnGraders::default() };
        let mut trial = match &sample {
            Some(sample) => self.score_by_code(case, sample, &own)?,
            None => without_output(case),
        };

        if let Some(repository) = &request.repository {
            if Command::among(case.asked.probes.iter().flatten()).next().is_none() {
                self.note(tr!(no_command_probe));
            } else {
                let bench = self.bench(repository, &request.sandbox, case, None)?;
                let _tracker = self.track(tr!(progress_running_tests), Unit::Unknown, 0);
                case.grade(&bench, sample.as_ref().unwrap_or(&Sample::default()), &mut trial);
            }
        }
        let judges = match (&sample, &request.judges, completeness.checks_only) {
            (Some(_), Some(named), false) if case.open(&mut trial).any(|(open, _)| is_for_judge(open.probe)) => {
                self.choose_judges(named, &self.settings.judges)?
            }
            _ => Vec::new(),
        };
        if let Some(sample) = &sample {
            let panel = Panel::new(judges.iter().map(|judge| judge.verbatim(self)).collect::<Result<_>>()?);
            let outage = panel.and_then(|panel| case.grade(&Briefed { judge: &panel, own: &own }, sample, &mut trial));
            if let Some(error) = outage.filter(|error| error.failure == Failure::Setup) {
                return Err(setup_error(&error));
            }
            redact(&self.secrets(&judges).and(&secrets), &mut trial, sample);
        }
        self.cancel.check()?;

        let trials = vec![trial];
        let coverage = completeness.coverage(&trials);
        let status =
            if Tally::of(&trials).fail > 0 { Status::GateFailed } else { coverage.status(Status::NothingToDo) };
        let notices = (status == Status::NothingToDo && coverage == Coverage::NothingAsked)
            .then(|| Notice::warning(tr!(nothing_for_code)));
        let run = Run::starting("check", Setup::default(), current_provenance());
        Ok(CheckOutcome { results: RunResults { run, trials }, notices: notices.into_iter().collect(), status })
    }
}

/// Makes the trial of a repository that has no output beside it, before its commands are run.
fn without_output(case: PlannedCase) -> Trial {
    let mut trial = case.trial(0, |_| Answer::unscored(Unscored::NoTest));
    for (probes, answers) in case.asked.probes.iter().zip(&mut trial.answers) {
        if Command::among(probes).next().is_some() {
            answers.fill(Answer::unscored(Unscored::NeedsOutput));
        }
    }
    trial
}
