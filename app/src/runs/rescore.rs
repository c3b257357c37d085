//! `rescore`: probing a stored run's outputs again, with today's probes or another judge.

use specprobe_messages::tr;
use specprobe_running::case::PlannedCase;
use specprobe_running::judge::may_need_judge;
use specprobe_running::plan::{CaseIndex, Plan};
use specprobe_running::trial_job::TrialJob;
use specprobe_types::record::Setup;

use super::conclusion::{GatedRuns, Means, RunOutcome};
use super::dry_run::Unstored;
use super::lookup::{find_run, score_samples};
use super::model_set::{CallOptions, ModelSet};
use super::options::GateOptions;
use super::pending::PendingRun;
use super::resume::earlier_run;
use crate::error::{Error, Result};
use crate::guard::files_of;
use crate::job::Job;

#[derive(Clone, Debug, Default)]
pub struct RescoreRequest {
    /// A baseline, a label or a run id.
    pub run: String,
    /// With none, the specs that the run was given.
    pub specs: Vec<String>,
    /// The new run's label, in place of the run's with `-rescored`.
    pub label: Option<String>,
    /// Probe the constraints, also if the run did not.
    pub constraints: bool,
    pub resume: bool,
    pub dry_run: bool,
    pub calls: CallOptions,
    pub gate: GateOptions,
}

impl Job {
    pub fn rescore(&self, request: RescoreRequest) -> Result<RunOutcome> {
        let gate = self.gate(&request.gate)?;
        let library = self.library_to_read()?;
        let source = find_run(&library, &request.run)?;
        let specs = if request.specs.is_empty() { source.setup.specs.clone() } else { request.specs };
        if specs.is_empty() {
            return Err(Error::bad_input(tr!(run_names_no_specs), tr!(run_names_no_specs_help)));
        }
        let (checks_only, constraints) = (gate.rules.checks_only, request.constraints || source.setup.constraints);
        let plans = self.plans(self.specs(&specs)?, constraints)?;
        let plans = self.prompted_as_before(plans, source.setup.prompt.as_deref())?;
        let named = source.setup.outputs.iter().chain(&source.setup.prompt).map(Into::into);
        self.guard(&request.gate.reports, plans.iter().flat_map(files_of).chain(named))?;
        let judges = if source.setup.judges.is_empty() { &self.settings.judges } else { &source.setup.judges };
        let needs_judges = !checks_only && plans.iter().flat_map(Plan::probes).any(may_need_judge);
        let models = ModelSet::new(self, &request.calls, None, needs_judges.then_some(judges))?.grading(&plans);

        let cases = CaseIndex::of(&plans);
        let stored = library.trials(source.id)?;
        let all = stored.len();
        let found =
            stored.into_iter().filter_map(|trial| Some((cases.find(&trial).filter(PlannedCase::has_criteria)?, trial)));
        let trials = score_samples(self, &library, found, TrialJob::rescored)?;
        if trials.is_empty() {
            return Err(Error::nothing_to_do(
                tr!(run_has_no_such_outputs, label = &source.label),
                tr!(run_has_no_such_outputs_help),
            ));
        }
        if trials.len() < all {
            self.warn(tr!(outputs_left_out, count = all - trials.len()));
        }

        let labels = self.inherit_labels(&library, &source, trials.iter().map(|job| &job.trial))?;

        let label = request.label.unwrap_or_else(|| format!("{}-rescored", source.label));
        let shard = source.setup.shard.as_ref().map(|shard| shard.number);
        let mut pending =
            PendingRun::new(self, &models, &label, Setup { specs, constraints, checks_only, ..source.setup }, trials);
        pending.run.provenance.rescores = Some(source.started);
        pending.labels = labels;
        if request.resume {
            pending.resume(&library, earlier_run(&library, &label, shard)?)?;
        }
        let base = self.base(&request.gate, &[&pending.run], pending.trials())?;
        if request.dry_run {
            return Ok(RunOutcome::DryRun(vec![pending.dry_run(Some(&library), &Unstored::default())?]));
        }
        let means = Means { judging: Some((&models, &plans)), resample: None };
        let run = self.hold(pending.complete(None)?, base.as_ref(), gate, &request.gate, means)?;
        Ok(GatedRuns { base, runs: vec![run] }.into())
    }
}
