//! Makes a run's outstanding calls: first to the model under test, then to the judges.

use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, OnceLock, PoisonError};

use specprobe_messages::{UiText, tr};
use specprobe_models::{Budget, CallError, Failure, Model};
use specprobe_types::record::{Activity, Answer, Trial};
use specprobe_types::secrets::Secrets;
use specprobe_types::{Cancel, Sample};

use crate::conversation::{Conversation, Ending};
use crate::grader::{Grader, Redacted};
use crate::own::{Briefed, OwnGraders};
use crate::redaction::{redact, redact_sample};
use crate::trial_job::TrialJob;

pub struct Engine<'a> {
    pub subject: Option<&'a dyn Model>,
    /// The user's graders, which run before the judge.
    pub own: &'a OwnGraders,
    /// Grades what the checks leave open.
    pub judge: Option<&'a dyn Grader>,
    /// The secrets to mask in each update. Graders get the unmasked sample.
    pub secrets: &'a Secrets,
    pub budget: &'a Budget,
    pub concurrency: usize,
    pub cancel: &'a Cancel,
    pub steering: Option<&'a dyn Steering>,
}

/// Orders a run's calls, and stops them once the run's verdict is known.
pub trait Steering: Sync {
    /// Returns the position of a trial's case in the order.
    fn position(&self, trial: &Trial) -> usize;

    fn is_settled(&self) -> bool;
}

/// A changed trial that needs to be stored.
pub struct Update<'a> {
    pub stage: Stage,
    pub trial: &'a mut Trial,
    /// The trial's sample. It is set only once, when the sample is new.
    pub sample: Option<&'a Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// A reply has arrived, and the conversation continues.
    Underway,
    /// The model's output is complete, and its checks are answered.
    Sampled,
    Judged,
    /// A call failed but may work later, so the trial stays pending.
    Postponed,
}

/// Why a run stopped before making all its calls.
#[derive(Debug)]
pub enum Halt {
    Setup(CallError),
    Outage(CallError),
    Budget(UiText),
    Cancelled,
    /// The remaining calls could not change the verdict.
    Settled,
}

/// The trial that a worker is processing, with its sample for as long as that is needed.
struct InHand<'w, 'a> {
    job: &'w mut TrialJob<'a>,
    sample: Option<Sample>,
}

/// A trial sent to the recording thread. The worker waits until it is sent back.
struct Loan<'w, 'a> {
    stage: Stage,
    held: InHand<'w, 'a>,
    /// The sample with its secrets masked, if it has any.
    redacted: Option<Sample>,
    back: Sender<InHand<'w, 'a>>,
}

/// Stops new calls once the run has a reason to halt.
#[derive(Default)]
struct CircuitBreaker {
    halt: OnceLock<Halt>,
}

impl Halt {
    pub fn message(&self) -> UiText {
        match self {
            Self::Setup(error) | Self::Outage(error) => error.message(),
            Self::Budget(message) => message.clone(),
            Self::Cancelled => tr!(interrupted),
            Self::Settled => tr!(regression_is_certain),
        }
    }
}

impl Engine<'_> {
    /// Completes the pending trials.
    ///
    /// `load` returns a trial's existing sample. `record` is called on this thread with each batch of updates. A worker
    /// starts no further call until its update has been recorded.
    pub fn complete<E: Send>(
        &self,
        jobs: &mut [TrialJob],
        load: impl Fn(&Trial) -> Result<Option<Sample>, E> + Sync,
        mut record: impl FnMut(&mut [Update]) -> Result<(), E>,
    ) -> Result<Option<Halt>, E> {
        let mut queue: Vec<_> = jobs.iter_mut().filter(|job| job.is_pending()).collect();
        // Trials that failed before go last, so that they cannot block the others. Unless the run is steered, repeats
        // are interleaved so that every case has one output before any has two.
        let position = |trial: &Trial| self.steering.map(|steering| steering.position(trial));
        queue.sort_by_cached_key(|job| (failures(&job.trial), position(&job.trial), job.trial.repeat));
        let workers = self.concurrency.min(queue.len());
        let (queue, breaker) = (Mutex::new(queue.into_iter()), CircuitBreaker::default());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let is_all_tried = std::thread::scope(|scope| {
            let (lend, loans) = mpsc::channel();
            let spawn = |lend: Sender<_>| {
                let (next, breaker, load) = (&next, &breaker, &load);
                scope.spawn(move || {
                    while let Some(job) = next() {
                        let sample = if job.trial.activity.missing.is_none() { load(&job.trial)? } else { None };
                        if self.advance(InHand { job, sample }, breaker, &lend).is_none() {
                            return Ok(false);
                        }
                    }
                    Ok(true)
                })
            };
            let workers: Vec<_> = std::iter::repeat_n(lend, workers).map(spawn).collect();
            while let Ok(first) = loans.recv() {
                let mut batch: Vec<Loan> = std::iter::once(first).chain(loans.try_iter()).collect();
                record(&mut batch.iter_mut().map(Loan::update).collect::<Vec<_>>())?;
                for Loan { held, back, .. } in batch {
                    let _ = back.send(held);
                }
            }
            let mut ended = workers
                .into_iter()
                .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            ended.try_fold(true, |all, tried| Ok(all & tried?))
        })?;
        Ok(breaker.halt.into_inner().filter(|halt| !is_all_tried || matches!(halt, Halt::Setup(_))))
    }

    /// Samples and judges one trial. Returns `None` if the run halted first.
    fn advance<'w, 'a>(
        &self,
        mut held: InHand<'w, 'a>,
        breaker: &CircuitBreaker,
        lend: &Sender<Loan<'w, 'a>>,
    ) -> Option<()> {
        // A repeated failure says nothing about the server, and must not stop a resumed run from finishing.
        let is_fresh = failures(&held.job.trial) == 0;
        let report = |held: InHand<'w, 'a>, done: Stage, outage: Option<CallError>| {
            // A cancelled call did not fail, so it is not recorded.
            if outage.as_ref().is_some_and(|error| error.failure == Failure::Cancelled) {
                return breaker.trip(Halt::Cancelled);
            }
            let stage = if outage.is_some() { Stage::Postponed } else { done };
            if let Some(error) = outage {
                breaker.note(error, is_fresh);
            }
            let (back, returned) = mpsc::channel();
            let redacted = held.sample.as_ref().and_then(|sample| redact(self.secrets, &mut held.job.trial, sample));
            lend.send(Loan { stage, held, redacted, back }).ok()?;
            returned.recv().ok()
        };
        if let Some(subject) = self.subject.filter(|_| held.sample.is_none()) {
            let mut conversation = Conversation::new(held.job.case, held.job.trial.activity.underway.as_deref());
            let ending = loop {
                self.may_call(breaker)?;
                let reply = subject.chat(conversation.request());
                let call = reply.as_ref().map_or_else(|error| &*error.call, |reply| &reply.call);
                held.job.trial.activity.calls.push(call.clone());
                if let Some(ending) = reply.map(|reply| conversation.add(reply)).transpose() {
                    break ending;
                }
                self.keep_progress(&mut held.job.trial, &conversation);
                held = report(held, Stage::Underway, None)?;
            };
            let outage = conclude(&mut held, conversation.into_sample(), ending);
            held.job.await_graders(self.judge.is_some());
            held = report(held, Stage::Sampled, outage)?;
        }
        if let (Some(sample), true) = (&held.sample, held.job.is_pending()) {
            self.may_call(breaker)?;
            let judge = self.judge.map(|judge| Briefed { judge, own: self.own });
            let judge = judge.as_ref().map(|judge| judge as &dyn Grader);
            let outage = [self.own as &dyn Grader].into_iter().chain(judge).find_map(|grader| {
                let grader = if sample.redacted { &Redacted(grader) } else { grader };
                held.job.case.grade(grader, sample, &mut held.job.trial)
            });
            held.job.trial.activity.pending = outage.is_some();
            report(held, Stage::Judged, outage)?;
        }
        Some(())
    }

    /// Saves a partial conversation in its trial. It is skipped if the model said a secret, since it could not be
    /// resumed with the secret masked.
    fn keep_progress(&self, trial: &mut Trial, conversation: &Conversation) {
        let kept =
            conversation.so_far().map(|sample| redact_sample(self.secrets, sample).unwrap_or_else(|| sample.clone()));
        if let Some(kept) = kept.filter(|kept| !kept.redacted) {
            trial.activity.underway = Some(Box::new(kept));
        }
    }

    fn may_call(&self, breaker: &CircuitBreaker) -> Option<()> {
        if self.cancel.is_cancelled() {
            return breaker.trip(Halt::Cancelled);
        }
        if self.steering.is_some_and(Steering::is_settled) {
            return breaker.trip(Halt::Settled);
        }
        if let Some(limit) = self.budget.exhausted() {
            return breaker.trip(Halt::Budget(limit));
        }
        breaker.halt.get().is_none().then_some(())
    }
}

fn failures(trial: &Trial) -> usize {
    trial.activity.calls.iter().filter(|call| call.error.as_ref().is_some_and(|class| class != "cancelled")).count()
}

/// Answers the checks of a finished conversation. If a retry may work, returns the error and leaves the trial pending.
fn conclude(held: &mut InHand, sample: Sample, ending: Result<Ending, CallError>) -> Option<CallError> {
    let TrialJob { case, trial } = held.job;
    let outage = ending.as_ref().err().filter(|error| error.failure.is_resumable()).cloned();
    let ending = ending.unwrap_or_else(|error| {
        Ending::Stuck(error.failure.reason(), tr!(call_failed_because, cause = error.message()))
    });
    let stuck = |reason, why: UiText| Answer::unscored_with(reason, why.in_language(case.asked.rubric.language));
    held.sample = Some(sample).filter(|sample| outage.is_none() && !sample.turns.is_empty());
    let scored = match (&held.sample, ending) {
        (Some(sample), Ending::Reply(finish)) => case.score_if_whole(trial.repeat, sample, finish),
        (Some(sample), Ending::Stuck(reason, why)) => case.score_partial(trial.repeat, sample, &stuck(reason, why)),
        (None, Ending::Stuck(reason, why)) => case.unanswered(trial.repeat, &stuck(reason, why)),
        (None, Ending::Reply(_)) => unreachable!("a reply is a turn"),
    };
    let Activity { calls, underway, .. } = std::mem::take(&mut *trial.activity);
    *trial = scored;
    trial.activity.calls = calls;
    trial.activity.underway = underway.filter(|_| outage.is_some());
    trial.activity.pending = outage.is_some();
    outage
}

impl Loan<'_, '_> {
    fn update(&mut self) -> Update<'_> {
        let sample = self.redacted.as_ref().or(self.held.sample.as_ref()).filter(|_| self.stage == Stage::Sampled);
        Update { stage: self.stage, trial: &mut self.held.job.trial, sample }
    }
}

impl CircuitBreaker {
    /// Halts the run, unless it has already halted. Always returns `None`, so that the caller can return early with it.
    fn trip<T>(&self, halt: Halt) -> Option<T> {
        self.halt.get_or_init(|| halt);
        None
    }

    /// Halts the run if a call's failure shows that the others would fail too.
    fn note(&self, error: CallError, is_fresh: bool) {
        if error.failure == Failure::Setup {
            self.halt.get_or_init(|| Halt::Setup(error));
        } else if error.failure.is_general() && (is_fresh || error.failure != Failure::Outage) {
            self.halt.get_or_init(|| Halt::Outage(error));
        }
    }
}
