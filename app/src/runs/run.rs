//! `run`: probing models' outputs, or saved ones, for every case.

use std::path::PathBuf;
use std::sync::Arc;

pub use specprobe_formats::log::Places;
use specprobe_messages::tr;
use specprobe_running::case::PlannedCase;
use specprobe_running::judge::may_need_judge;
use specprobe_running::plan::Plan;
use specprobe_running::shard;
use specprobe_running::trial_job::TrialJob;
use specprobe_statistics::compare::EarlyStop;
use specprobe_store::{Library, StagedSamples};
use specprobe_types::Format;
use specprobe_types::record::{CaseNames, RunResults, Setup, Subset};
use specprobe_types::text::slashed;

use super::conclusion::{GatedRuns, Means, RunOutcome};
use super::dry_run::Unstored;
use super::gate::Gate;
use super::model_set::{CallOptions, ModelSet};
use super::options::GateOptions;
use super::pending::PendingRun;
use super::resume::{earlier_run, is_settled};
use super::saved::{SampleKeeper, SavedOutputs};
use super::subset;
use super::suites::{Terms, explain_exit};
use super::variants::{Sampling, Variant};
use crate::error::{Error, Result};
use crate::guard::files_of;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct RunRequest {
    /// Spec files, folders, or ids in the library.
    pub specs: Vec<String>,
    /// Probe the constraints too.
    pub constraints: bool,
    /// Run only these cases. A run that is resumed keeps those that it began with.
    pub only: Option<Subset>,
    /// Where there are several prompts or models, each run adds their names to it.
    pub label: String,
    pub source: OutputSource,
    /// Go on with the newest run of this label.
    pub resume: bool,
    /// Run only part I of N of the cases, counted from 1.
    pub shard: Option<[u32; 2]>,
    /// Make no more calls once a regression is certain.
    pub stop_early: bool,
    /// Only list the calls that would be made.
    pub dry_run: bool,
    pub calls: CallOptions,
    pub gate: GateOptions,
}

#[derive(Clone, Debug)]
pub enum OutputSource {
    /// A table, a log or a folder of outputs, and where in its rows they are.
    Saved(PathBuf, Places),
    Model(Sampling),
}

/// A variant with its models.
struct Equipped<'a> {
    label: String,
    prompt: Option<String>,
    plans: Arc<[Plan]>,
    models: ModelSet<'a>,
}

/// A run whose calls are yet to be made.
struct Prepared<'a> {
    variant: &'a Equipped<'a>,
    pending: PendingRun<'a>,
    staged: Option<StagedSamples>,
    /// Set in a dry run.
    unstored: Option<Unstored>,
}

impl RunRequest {
    fn sampling(&self) -> Option<&Sampling> {
        if let OutputSource::Model(sampling) = &self.source { Some(sampling) } else { None }
    }

    fn outputs(&self) -> Option<&PathBuf> {
        if let OutputSource::Saved(path, _) = &self.source { Some(path) } else { None }
    }

    fn repeats(&self) -> u32 {
        self.sampling().map_or(1, |sampling| sampling.repeats)
    }
}

impl Job {
    /// Makes a run for each pair of a prompt and a model. All that can be refused is refused before the first call.
    pub fn run(&self, request: RunRequest) -> Result<RunOutcome> {
        // Parsing a large spec occupies one core, so another can load the grammar meanwhile.
        std::thread::spawn(specprobe_grammar::preload);
        std::thread::scope(|scope| {
            let mut saved = match &request.source {
                OutputSource::Saved(path, places) => Some(SavedOutputs::open(self, path, places, scope)),
                OutputSource::Model(_) => None,
            };
            let variants = self.equip(&request)?;
            let is_contest = variants.len() > 1 && request.shard.is_none();
            let mut gate = self.gate_among(&request.gate, is_contest)?;
            if request.stop_early {
                gate.rules = gate.rules.sharing(EarlyStop::SHARE);
            }
            let stored = request.resume.then(|| self.library_to_read()).transpose()?;
            let shard = request.shard.map(|[number, _]| number);
            let earlier = |variant: &Equipped| match &stored {
                Some(library) => earlier_run(library, &variant.label, shard),
                None => Ok(None),
            };
            let mut earlier = variants.iter().map(earlier).collect::<Result<Vec<_>>>()?;
            // While one of the runs is still open, those that were made with it stand too.
            if earlier.iter().flatten().all(|earlier| is_settled(earlier, &gate)) {
                earlier.fill(None);
            }
            let began_with = earlier.iter().flatten().find_map(|earlier| earlier.run.setup.only.clone());
            let only = request.only.clone().or(began_with);

            let mut runs = Vec::new();
            for (variant, earlier) in variants.iter().zip(earlier) {
                let resumed = stored.as_ref().map(|library| (library, earlier));
                runs.push(self.prepare(&request, variant, only.as_ref(), saved.take(), resumed)?);
            }
            let base = self.base(
                &request.gate,
                &Vec::from_iter(runs.iter().map(|run| &run.pending.run)),
                runs[0].pending.trials(),
            )?;
            let dry_run = |run: &Prepared| Some(run.pending.dry_run(stored.as_ref(), run.unstored.as_ref()?));
            match request.dry_run {
                true => runs.iter().filter_map(dry_run).collect::<Result<_>>().map(RunOutcome::DryRun),
                false => self.make(&request, runs, base, gate, is_contest).map(Into::into),
            }
        })
    }

    /// Plans the runs and looks up their models, which share one budget.
    fn equip(&self, request: &RunRequest) -> Result<Vec<Equipped<'_>>> {
        let variants = self.variants_of(request)?;
        let plans = || variants.iter().flat_map(|variant| &*variant.plans);
        let named = request.sampling().into_iter().flat_map(|sampling| &sampling.prompts).chain(request.outputs());
        self.guard(&request.gate.reports, plans().flat_map(files_of).chain(named.cloned()))?;
        let needs_judges = !request.gate.completeness.checks_only && plans().flat_map(Plan::probes).any(may_need_judge);
        let mut equipped = Vec::<Equipped>::new();
        for Variant { label, prompt, plans, subject, judge } in variants {
            let usual_judges =
                needs_judges.then_some(if judge.is_some() { judge.as_slice() } else { &self.settings.judges });
            let mut models = ModelSet::new(self, &request.calls, subject, usual_judges)?.grading(&plans);
            if let Some(first) = equipped.first() {
                models.share_with(&first.models);
            }
            equipped.push(Equipped { label, prompt, plans, models });
        }
        Ok(equipped)
    }

    fn variants_of(&self, request: &RunRequest) -> Result<Vec<Variant>> {
        let RunRequest { label, calls, dry_run, .. } = request;
        let mut specs = self.specs(&request.specs)?;
        if let Some(sampling) = request.sampling() {
            let has_judge = calls.judges.iter().chain(&self.settings.judges).any(|name| !name.is_empty());
            let has_chosen_judge = has_judge || request.gate.completeness.checks_only;
            let terms = Terms { label, sampling, dry_run: *dry_run, timeout: calls.timeout, has_chosen_judge };
            if let [spec] = &specs[..]
                && spec.source.format == Format::Promptfoo
            {
                return self.suite_variants(spec, terms);
            }
            specs = specs.into_iter().map(|spec| self.among_others(spec, terms)).collect::<Result<_>>()?;
        }
        self.variants(label, request.sampling(), self.plans(specs, request.constraints)?)
    }

    /// Lays out one run's trials. `resumed` is the library with the run to go on from, if it has one.
    fn prepare<'a>(
        &'a self,
        request: &RunRequest,
        variant: &'a Equipped,
        only: Option<&Subset>,
        saved: Option<SavedOutputs>,
        resumed: Option<(&Library, Option<RunResults>)>,
    ) -> Result<Prepared<'a>> {
        let Equipped { label, prompt, plans, models } = variant;
        let cases = plans.iter().flat_map(Plan::cases).filter(PlannedCase::has_criteria).collect();
        let (mut cases, only) = subset::of_plans(cases, only)?;
        let shard = request.shard.map(|part| shard::deal(&mut cases, part, request.repeats()));
        let earlier = resumed.as_ref().and_then(|(library, earlier)| Some((*library, earlier.as_ref()?)));
        if earlier.is_some_and(|(_, earlier)| earlier.run.setup.only != only) {
            let cause = tr!(resume_subset_changed);
            return Err(Error::bad_input(tr!(cannot_resume, label, cause), tr!(resume_subset_changed_help)));
        }
        let mut keeper = SampleKeeper::new(self, models, earlier, request.dry_run);
        let trials = match saved {
            Some(saved) => {
                let names = (only.is_some() || shard.is_some()).then(|| cases.iter().map(PlannedCase::name).collect());
                drop(cases);
                saved.score(self, plans, names.as_ref(), &mut keeper)?
            }
            None => TrialJob::unsampled(cases, request.repeats()),
        };
        let (unstored, staged) = (keeper.unstored.take(), keeper.into_staged());
        let setup = Setup {
            specs: request.specs.clone(),
            constraints: request.constraints,
            prompt: prompt.clone(),
            outputs: request.outputs().map(|path| slashed(path)),
            checks_only: request.gate.completeness.checks_only,
            only,
            shard,
            ..Setup::default()
        };
        let mut pending = PendingRun::new(self, models, label, setup, trials);
        if let Some((library, earlier)) = resumed {
            pending.resume(library, earlier)?;
        }
        Ok(Prepared { variant, pending, staged, unstored })
    }

    /// Makes the runs' calls in turn. Each is compared with `base`, or else in a contest with the first.
    fn make(
        &self,
        request: &RunRequest,
        mut runs: Vec<Prepared>,
        base: Option<RunResults>,
        gate: Gate,
        is_contest: bool,
    ) -> Result<GatedRuns> {
        if runs.len() > 1 {
            PendingRun::announce(self, runs.iter_mut().map(|run| &mut run.pending))?;
        }
        let is_suite = runs[0].variant.plans.iter().any(|plan| plan.spec.source.format == Format::Promptfoo);
        let mut gated = GatedRuns { base, runs: Vec::new() };
        for Prepared { variant: Equipped { label, plans, models, .. }, mut pending, staged, .. } in runs {
            let first = gated.runs.first().filter(|_| is_contest).map(|first| &first.results);
            let base = gated.base.as_ref().or(first);
            if let Some(base) = base.filter(|_| request.stop_early && pending.owes_calls()) {
                pending.stopper = self.stopper([base, &pending.planned()], (&request.gate, &gate), (models, plans))?;
            }
            let setup = Setup { confirms: true, ..pending.run.setup.clone() };
            let resample = |suspects: &CaseNames| {
                let cases = plans.iter().flat_map(Plan::cases).filter(|case| suspects.contains(&case.name()));
                let trials = TrialJob::unsampled(cases, request.repeats());
                PendingRun::new(self, models, &format!("{label}-confirm"), setup.clone(), trials).complete(None)
            };
            let resample = request.sampling().is_some_and(|sampling| sampling.confirm).then_some(&resample as _);
            let means = Means { judging: Some((models, plans)), resample };
            let mut run = self.hold(pending.complete(staged)?, base, gate, &request.gate, means)?;
            if is_contest && base.is_none() {
                gate.spell_out(&run.results.trials, &mut run.shortfalls);
            }
            gated.runs.push(run);
        }
        if is_suite && gate.min_pass.is_none() {
            explain_exit(&mut gated);
        }
        Ok(gated)
    }
}
