//! The models and graders of one job, and the limits that they work under.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use specprobe_messages::{UiText, tr};
use specprobe_models::{Budget, Limits, Model};
use specprobe_running::engine::{Engine, Halt, Stage, Update};
use specprobe_running::grader::Grader;
use specprobe_running::judge::{JudgmentCache, Panel};
use specprobe_running::own::{OwnGraders, Roster};
use specprobe_running::plan::Plan;
use specprobe_running::trial_job::TrialJob;
use specprobe_store::{Library, StoreError};
use specprobe_types::record::{Provenance, Purpose, SampleId, Setup, Trial};
use specprobe_types::secrets::Secrets;
use specprobe_types::{Cancelled, MASK, Sample};

use crate::error::{Error, Result, Status};
use crate::host::Unit;
use crate::job::{Job, Tracker};
use crate::models::{ChosenModel, NamedBy};

/// What a request may say about calling models.
#[derive(Clone, Debug)]
pub struct CallOptions {
    /// The judges that the user named. With none, the project's stand in.
    pub judges: Vec<String>,
    /// Ask the judges again, instead of using their earlier answers to the same request.
    pub rejudge: bool,
    /// The most calls in flight at once.
    pub concurrency: usize,
    /// The most calls per minute.
    pub rate: Option<NonZeroU32>,
    pub token_budget: Option<u64>,
    pub cost_budget: Option<f64>,
    /// In seconds.
    pub timeout: Option<NonZeroU32>,
    pub retries: Option<u8>,
}

impl CallOptions {
    pub const CONCURRENCY: u16 = 8;
}

impl Default for CallOptions {
    fn default() -> Self {
        let (judges, rejudge, rate, token_budget, cost_budget, timeout, retries) = Default::default();
        let concurrency = Self::CONCURRENCY.into();
        Self { judges, rejudge, concurrency, rate, token_budget, cost_budget, timeout, retries }
    }
}

pub(crate) struct ModelSet<'a> {
    job: &'a Job,
    /// The model under test.
    pub subject: Option<ChosenModel>,
    pub judges: Vec<ChosenModel>,
    /// The user's own graders.
    pub roster: Roster,
    pub secrets: Secrets,
    /// The saved outputs that are stored with a secret masked, as they were read, for the judges.
    originals: Mutex<HashMap<SampleId, Sample>>,
    rejudge: bool,
    concurrency: usize,
    timeout: Option<NonZeroU32>,
    budget: Budget,
    started: Arc<Started>,
    connected: OnceLock<Connected>,
}

/// What is started once for all of a job's runs, since the user's code may be slow to load, or may lock a file.
#[derive(Default)]
struct Started {
    /// By name and identity.
    models: Mutex<HashMap<[String; 2], Arc<dyn Model>>>,
    graders: OnceLock<OwnGraders>,
}

/// The model under test and the judges, ready to be called.
type Connected = (Option<Box<dyn Model>>, Option<Panel>);

impl Job {
    /// Connects to the judges that are named, or else the project's. They keep none of their judgments.
    pub fn judges(&self, names: &[String]) -> Result<Option<Panel>> {
        let judges = self.choose_judges(names, &self.settings.judges)?;
        Ok(Panel::new(judges.iter().map(|judge| judge.connect(self)).collect::<Result<_>>()?))
    }

    /// `usual` come from a file that may be a stranger's, and stand in if the user names none.
    pub(super) fn choose_judges(&self, named: &[String], usual: &[String]) -> Result<Vec<ChosenModel>> {
        // In CI, a variable that is not defined is often set to nothing.
        let (names, named_by) =
            if named.iter().all(String::is_empty) { (usual, NamedBy::Project) } else { (named, NamedBy::User) };
        if let Some(name) = names.iter().find(|name| named_by == NamedBy::Project && name.contains(MASK)) {
            return Err(Error::bad_input(tr!(judge_name_masked, name), tr!(judge_name_masked_help)));
        }
        let distinct = names.iter().enumerate().filter(|&(position, name)| !names[..position].contains(name));
        distinct.map(|(_, name)| self.choose_model(name, named_by)).collect()
    }
}

impl<'a> ModelSet<'a> {
    /// Contacts nobody. `usual_judges` is `None` where there are no questions, so that no judge needs a key.
    pub fn new(
        job: &'a Job,
        options: &CallOptions,
        mut subject: Option<ChosenModel>,
        usual_judges: Option<&[String]>,
    ) -> Result<Self> {
        let mut judges = usual_judges.map_or(Ok(Vec::new()), |usual| job.choose_judges(&options.judges, usual))?;
        for ChosenModel { target, .. } in subject.iter_mut().chain(&mut judges) {
            target.settings.timeout = options.timeout.or(target.settings.timeout);
            target.settings.retries = options.retries.or(target.settings.retries);
            if options.cost_budget.is_some() && target.settings.price.is_none() {
                return Err(Error::bad_input(
                    tr!(model_has_no_price, name = &target.name),
                    tr!(model_has_no_price_help),
                ));
            }
        }
        let interval = options.rate.map(|rate| Duration::from_secs(60) / rate.get());
        let limits = Limits { interval, tokens: options.token_budget, cost: options.cost_budget };
        let (rejudge, concurrency) = (options.rejudge, options.concurrency.max(1));
        let (secrets, budget) = (job.secrets(subject.iter().chain(&judges)), Budget::new(limits));
        let (roster, originals, started, connected) = Default::default();
        let timeout = options.timeout;
        Ok(Self {
            job,
            subject,
            judges,
            roster,
            secrets,
            originals,
            rejudge,
            concurrency,
            timeout,
            budget,
            started,
            connected,
        })
    }

    /// Adds the graders that these plans name.
    pub fn grading(self, plans: &[Plan]) -> Self {
        let roster = Roster::of(plans);
        Self { secrets: self.secrets.and(&roster.secrets()), roster, ..self }
    }

    /// Has both sets use the limits, models and graders of `other`. Neither may have been connected.
    pub fn share_with(&mut self, other: &Self) {
        (self.budget, self.started) = (other.budget.clone(), other.started.clone());
    }

    /// Remembers what samples were before their secrets were masked.
    pub fn keep_originals(&self, samples: impl Iterator<Item = (SampleId, Sample)>) {
        self.originals.lock().unwrap_or_else(PoisonError::into_inner).extend(samples);
    }

    /// Returns a function that gives the engine a trial's sample, as the model wrote it if that is still known.
    pub fn loader(&self) -> Result<impl Fn(&Trial) -> Result<Option<Sample>, StoreError> + Sync> {
        let library = Mutex::new(self.job.library()?);
        Ok(move |trial: &Trial| {
            let originals = || self.originals.lock().unwrap_or_else(PoisonError::into_inner);
            match trial.sample.and_then(|id| originals().get(&id).cloned()) {
                Some(original) => Ok(Some(original)),
                None => library.lock().unwrap_or_else(PoisonError::into_inner).sample(trial),
            }
        })
    }

    /// Returns an engine over these models. The first call gets the user's consent and finds the keys.
    pub fn engine(&self) -> Result<Engine<'_>> {
        let own = match self.started.graders.get() {
            Some(graders) => graders,
            None => {
                let graders = self.job.start_graders(&self.roster, self.timeout, self.secrets.clone())?;
                self.started.graders.get_or_init(|| graders)
            }
        };
        let (subject, panel) = match self.connected.get() {
            Some(connected) => connected,
            None => self.connect().map(|connected| self.connected.get_or_init(|| connected))?,
        };
        let (budget, concurrency, cancel) = (&self.budget, self.concurrency, &self.job.cancel);
        Ok(Engine {
            subject: subject.as_deref(),
            own,
            judge: panel.as_ref().map(|panel| panel as &dyn Grader),
            secrets: &self.secrets,
            budget,
            concurrency,
            cancel,
            steering: None,
        })
    }

    /// Has the pending trials of a stored run graded for a comparison, and judged if `with_judges`. Nothing is stored.
    pub fn ask_again(&self, jobs: &mut [TrialJob], with_judges: bool) -> Result<()> {
        let owed = jobs.iter().filter(|job| job.is_pending()).count();
        if owed == 0 {
            return Ok(());
        }
        let engine = self.engine()?;
        let engine = Engine { subject: None, judge: engine.judge.filter(|_| with_judges), ..engine };
        let (load, mut tracker) = (self.loader()?, CallTracker::new(self.job, tr!(progress_judging_base), owed));
        let record = |updates: &mut [Update]| {
            tracker.count(updates);
            Ok(())
        };
        match engine.complete(jobs, load, record)? {
            Some(Halt::Cancelled) => return Err(Cancelled.into()),
            Some(halt) => self.job.warn(tr!(judging_base_stopped, cause = halt.message())),
            None => {}
        }
        Ok(())
    }

    /// Connects to a model for scoring, and counts its calls against the budget.
    fn metered(&self, chosen: &ChosenModel) -> Result<Box<dyn Model>> {
        let ChosenModel { target, .. } = chosen;
        if target.is_custom() {
            return Ok(self.budget.meter(chosen.verbatim(self.job)?.into(), target.settings.price, &self.job.cancel));
        }
        let mut models = self.started.models.lock().unwrap_or_else(PoisonError::into_inner);
        let model = match models.entry([target.name.clone(), target.identity()]) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(chosen.verbatim(self.job)?.into()),
        };
        Ok(self.budget.meter(model.clone(), target.settings.price, &self.job.cancel))
    }

    fn connect(&self) -> Result<Connected> {
        let connect = |model: &ChosenModel| self.metered(model);
        let subject = self.subject.as_ref().map(connect).transpose()?;
        let Some(panel) = Panel::new(self.judges.iter().map(connect).collect::<Result<_>>()?) else {
            return Ok((subject, None));
        };
        let (library, secrets) = (Mutex::new(self.job.library()?), self.secrets.clone());
        let cache = StoredJudgments { library, secrets, is_read: !self.rejudge };
        Ok((subject, Some(panel.cached_in(Box::new(cache)))))
    }

    /// Records which models answered as the judges: those of the run's calls, or else those whose replies were cached.
    pub fn record_judging(&self, trials: &[Trial], provenance: &mut Provenance) {
        let calls = trials.iter().flat_map(|trial| &trial.activity.calls).filter(|call| call.purpose == Purpose::Judge);
        for (requested, served) in calls.filter_map(|call| Some((&call.requested_model, call.served_model.as_ref()?))) {
            provenance.add_judge(requested, served);
        }
        let panel = self.connected.get().and_then(|(_, panel)| panel.as_ref());
        for [requested, served] in panel.into_iter().flat_map(Panel::last_served) {
            provenance.judged_by.entry(requested).or_insert_with(|| [served].into());
        }
    }

    /// Records these models in a run's set-up. Where there is no model under test, the one that made the outputs stays.
    pub fn record_in(&self, setup: &mut Setup) {
        setup.definitions.retain(|name, _| setup.model.as_ref() == Some(name));
        if let Some(ChosenModel { target, .. }) = &self.subject {
            setup.model = Some(target.name.clone());
            setup.definitions.insert(target.name.clone(), target.description());
        }
        let subject = setup.definitions.values().next().cloned();
        setup.judges = self.judges.iter().map(|judge| judge.target.name.clone()).collect();
        setup.judge_code = self.judges.iter().filter_map(|judge| judge.target.code.clone()).collect();
        for ChosenModel { target, .. } in &self.judges {
            if !setup.confirms && subject.as_ref().is_some_and(|subject| target.is_model_of(subject)) {
                self.job.warn(tr!(model_judges_itself, name = &target.name));
            }
            let description = target.description();
            let is_taken = setup.definitions.get(&target.name).is_some_and(|other| *other != description);
            let name = if is_taken { Setup::judge_apart(&target.name) } else { target.name.clone() };
            setup.definitions.insert(name, description);
        }
    }
}

/// The library as a judge's cache. Its errors are passed over, since a failing library shows when a trial is stored.
struct StoredJudgments {
    library: Mutex<Library>,
    secrets: Secrets,
    is_read: bool,
}

impl StoredJudgments {
    fn library(&self) -> MutexGuard<'_, Library> {
        self.library.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl JudgmentCache for StoredJudgments {
    fn get(&self, key: &str) -> Option<String> {
        self.is_read.then(|| self.library().judgment(key).ok()?)?
    }

    /// A reply that quotes a secret is not kept. With the secret masked, its quote could not be verified again.
    fn put(&self, key: &str, reply: &str) {
        let mut masked = reply.to_owned();
        self.secrets.hide_parts(&mut masked);
        if masked == reply {
            let _ = self.library().put_judgment(key, reply);
        }
    }
}

/// Tells the host how the engine's calls are going.
pub(super) struct CallTracker<'a> {
    tracker: Tracker<'a>,
    failed: usize,
}

impl<'a> CallTracker<'a> {
    pub fn new(job: &'a Job, stage: UiText, trials: usize) -> Self {
        Self { tracker: job.track(stage, Unit::Items, trials as u64), failed: 0 }
    }

    pub fn count(&mut self, updates: &[Update]) {
        let failed = updates.iter().filter(|update| update.stage == Stage::Postponed).count();
        let done = updates.iter().filter(|update| !update.trial.activity.pending).count();
        self.failed += failed;
        self.tracker.update(|progress| {
            progress.done += (failed + done) as u64;
            progress.remark = (self.failed > 0).then(|| tr!(progress_calls_failed, count = self.failed));
        });
    }
}

/// Says why calls stopped early, and what that earns. `next_step` says how to go on.
pub(super) fn halt_error(halt: &Halt, next_step: UiText) -> Error {
    let stopped = tr!(stopped_early, cause = halt.message());
    match halt {
        Halt::Setup(_) => Error::bad_input(stopped, tr!(two_steps, first = tr!(check_model_setup), then = next_step)),
        Halt::Outage(_) | Halt::Budget(_) => Error::new(Status::Incomplete, stopped, next_step),
        Halt::Settled => Error::new(Status::GateFailed, stopped, next_step),
        Halt::Cancelled => Error::new(Status::Incomplete, halt.message(), next_step),
    }
}
