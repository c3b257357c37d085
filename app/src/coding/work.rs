//! The job in which a model implements a spec in a sandbox and produces a patch.

use std::path::{Path, PathBuf};

use specprobe_checks::Command;
use specprobe_formats::file;
use specprobe_harness::testing::{Baseline, TestOutcome};
use specprobe_harness::work::{Agent, AgentBudget, Assignment, ModelPolicy, Policy, SelfTest};
use specprobe_harness::{Repository, authorship, patch};
use specprobe_messages::tr;
use specprobe_running::revision::current_provenance;
use specprobe_types::record::{Run, RunResults, Setup};
use specprobe_types::text::{self, slashed};

use super::bench::TestPatterns;
use super::events::{CheckpointDecision, WorkEvent};
use super::hand_over;
use super::session::Session;
use super::tries::{Try, TryEnding};
use crate::error::{Error, Result, Status};
use crate::guard::{Destinations, FileKind, files_of};
use crate::host::Notice;
use crate::job::Job;
use crate::runs::lookup::{find_run, with_trials};
use crate::settings::SandboxSettings;
use crate::specs::plans::choose_case;

#[derive(Clone, Debug)]
pub struct WorkRequest {
    /// A file, or an id in the library.
    pub spec: String,
    pub case: Option<String>,
    pub repo: PathBuf,
    /// The shell command that runs the tests.
    pub test: String,
    /// The JUnit file or folder that the tests write.
    pub test_report: Option<String>,
    pub patterns: TestPatterns,
    pub sandbox: SandboxSettings,
    pub worker: Worker,
    /// Where to write the first patch that passes or is accepted.
    pub patch: PathBuf,
    /// The files that the front end will write reports to. Its `force` flag also applies to the patch.
    pub reports: Destinations,
    /// A shell command to run outside the sandbox once the patch is written.
    pub on_success: Option<String>,
    /// The limit on steps per try. `max_observation_tokens` is also per try.
    pub max_steps: usize,
    pub max_observation_tokens: u64,
    pub repeats: usize,
    pub label: String,
    /// Whether to continue at every checkpoint without asking.
    pub skip_checkpoints: bool,
    /// Whether to resume the newest run with this label.
    pub resume: bool,
    /// The answer to the checkpoint at which that run stopped.
    pub decision: Option<CheckpointDecision>,
}

/// Who writes the code.
#[derive(Clone, Debug)]
pub enum Worker {
    Model(String),
    /// A file of repair rules, used in place of a model.
    SelfTest(PathBuf),
}

#[derive(Debug)]
pub struct WorkOutcome {
    pub status: Status,
    pub results: RunResults,
    pub tries: Vec<Try>,
    /// Where the patch was written, if one was.
    pub patch: Option<PathBuf>,
    pub notices: Vec<Notice>,
}

/// A worker that is ready to use.
struct ConnectedWorker {
    name: String,
    /// Identifies the worker. It must be the same when the run is resumed.
    identity: String,
    policy: Box<dyn Policy>,
}

impl Job {
    pub fn work(&self, request: WorkRequest) -> Result<WorkOutcome> {
        let request = WorkRequest { patch: self.path(&request.patch)?, ..request };
        let plan = self.plan(&request.spec, false)?;
        if plan.spec.draft {
            let help = tr!(work_spec_is_draft_help, spec = &request.spec);
            return Err(Error::bad_input(tr!(work_spec_is_draft, id = &plan.spec.id), help));
        }
        let case = choose_case(&plan, request.case.as_deref())?;
        let mut test = Command { run: request.test.clone(), junit: request.test_report.clone(), cases: Vec::new() };
        let mut bench = self.bench(&request.repo, &request.sandbox, case, Some(&mut test))?;
        let assignment = Assignment::new(case, test);
        let commands = &assignment.commands;
        leave_out_patch(&mut bench.repository, &request.patch)?;
        let rules = if let Worker::SelfTest(rules) = &request.worker { Some(rules.clone()) } else { None };
        self.guard(&request.reports.clone().and(&request.patch, FileKind::Patch), files_of(&plan).chain(rules))?;
        request.patterns.protect(&mut bench, commands, &plan.spec.source.path)?;
        let worker = connect(self, &request.worker, &bench.repository)?;
        self.warn_of_own_tests(&bench, &worker.name);
        let run = run_to_fill(self, &request, &worker.name)?;

        let baseline = Baseline::take(&bench, commands)?;
        require_failing_tests(self, &baseline)?;
        let budget = AgentBudget { steps: request.max_steps, tokens: request.max_observation_tokens };
        let (agent, library) = (Agent { baseline: &baseline, policy: &*worker.policy, budget }, self.library()?);
        let mut session = Session::open(self, &library, run, &assignment, &agent, &worker.identity)?;
        let handed_over = try_each(self, &request, &mut session, &worker.name)?;

        let saved = if session.is_at_checkpoint() { tr!(work_saved_at_checkpoint) } else { tr!(work_saved) };
        let Session { run, tries, .. } = session;
        Ok(WorkOutcome {
            status: status(&run, &tries).max(handed_over),
            patch: tries.iter().any(Try::has_patch).then_some(request.patch),
            notices: Vec::from_iter(run.finished.is_none().then(|| Notice::note(saved))),
            results: with_trials(&library, run)?,
            tries,
        })
    }
}

/// Hides an earlier patch at `path` from the agent, since it would give the solution away. Fails if `path` is any other
/// file in the repository.
fn leave_out_patch(repository: &mut Repository, path: &Path) -> Result<()> {
    let Some(name) = repository.name_of(path).filter(|name| repository.has(name)) else { return Ok(()) };
    let is_named_so = ["patch", "diff"].contains(&text::extension(path).as_str());
    if !is_named_so && !repository.text(&name).is_some_and(|text| text.is_empty() || patch::is_patch(text)) {
        return Err(Error::bad_input(tr!(work_patch_is_source, path = slashed(path)), tr!(work_patch_is_source_help)));
    }
    repository.leave_out(&name);
    Ok(())
}

fn connect(job: &Job, worker: &Worker, repository: &Repository) -> Result<ConnectedWorker> {
    Ok(match worker {
        Worker::Model(name) => {
            let model = job.model(name)?;
            let (name, identity) = (model.name().into(), model.identity());
            ConnectedWorker { name, identity, policy: Box::new(ModelPolicy(model)) }
        }
        Worker::SelfTest(rules) => {
            let policy = Box::new(SelfTest::read(&job.path(rules)?, job.loader.encoding, repository)?);
            ConnectedWorker { name: "self-test".into(), identity: slashed(rules), policy }
        }
    })
}

fn run_to_fill(job: &Job, request: &WorkRequest, worker: &str) -> Result<Run> {
    if !request.resume {
        let setup = Setup { model: Some(worker.into()), ..Setup::default() };
        return Ok(Run::starting(&request.label, setup, current_provenance()));
    }
    let run = find_run(&job.library_to_read()?, &request.label)?;
    match run.finished {
        Some(_) => Err(Error::nothing_to_do(tr!(work_has_finished, id = run.id), tr!(work_start_afresh_help))),
        None => Ok(run),
    }
}

/// Fails unless the tests can run and currently fail. It is checked before any model is called.
fn require_failing_tests(job: &Job, baseline: &Baseline) -> Result<()> {
    if let Some((command, cause)) = baseline.obstacle() {
        let message = tr!(work_tests_cannot_tell, command = &command.run, cause);
        return Err(Error::new(Status::Incomplete, message, tr!(work_tests_cannot_tell_help)));
    }
    if baseline.before.is_pass() {
        return Err(Error::nothing_to_do(tr!(work_tests_pass_already), tr!(work_tests_pass_already_help)));
    }
    let lacking = baseline.before.outcomes.iter().find_map(|outcome| match outcome {
        TestOutcome::Environment(evidence) => Some(&evidence.fact),
        _ => None,
    });
    if let Some(cause) = lacking {
        job.warn(tr!(work_environment_fails, cause));
    }
    Ok(())
}

/// Runs the remaining tries, stopping if one pauses. Returns the status of the `on_success` command.
fn try_each(job: &Job, request: &WorkRequest, session: &mut Session, worker: &str) -> Result<Status> {
    let mut decision = request.decision;
    if decision.is_some() && !session.is_at_checkpoint() {
        return Err(Error::bad_input(tr!(work_not_at_checkpoint), tr!(work_not_at_checkpoint_help)));
    }
    let mut status = Status::Done;
    while session.tries.len() < request.repeats {
        session.tell(WorkEvent::Try { number: session.tries.len() + 1, of: request.repeats });
        let ended = session.work(decision.take().or(request.skip_checkpoints.then_some(CheckpointDecision::GoOn)))?;
        if ended.ending == TryEnding::Paused {
            session.tries.push(ended);
            return Ok(status);
        }
        let is_first_patch = ended.has_patch() && !session.tries.iter().any(Try::has_patch);
        if is_first_patch {
            let patch = authorship::signature(worker) + &session.patch();
            file::write_atomically(&request.patch, patch.as_bytes())?;
        }
        session.move_on(ended)?;
        if let Some(line) = request.on_success.as_deref().filter(|_| is_first_patch) {
            status = hand_over::run(job, line, &request.patch)?;
        }
    }
    session.finish()?;
    Ok(status)
}

fn status(run: &Run, tries: &[Try]) -> Status {
    let any = |ending: TryEnding| tries.iter().any(|ended| ended.ending == ending);
    let has_patch = tries.iter().any(Try::has_patch);
    if !has_patch && any(TryEnding::Failed) && run.finished.is_some() {
        Status::GateFailed
    } else if !has_patch || any(TryEnding::Paused) || any(TryEnding::Unscored) {
        Status::Incomplete
    } else {
        Status::Done
    }
}
