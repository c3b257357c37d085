//! Making the calls that a run still owes: to the model under test, then to the judges.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, OnceLock, PoisonError};

use specprobe_formats::output::Exchange;
use specprobe_models::{Budget, CallError, Failure, Model, Request};
use specprobe_types::record::Trial;

use crate::judge::{Panel, open_questions};
use crate::plan::PlannedCase;
use crate::saved::Scored;

const NOT_CALLED: &str = "the model has not been called yet";
const NOT_JUDGED: &str = "the judge has not been called yet";
/// After this many calls in a row have used up their retries, the server is taken to be down.
const OUTAGES_IN_A_ROW: u32 = 3;

pub struct Engine<'a> {
    pub subject: Option<&'a dyn Model>,
    pub panel: Option<&'a Panel>,
    pub budget: &'a Budget,
    pub concurrency: usize,
}

/// A trial has changed.
pub struct Event<'a> {
    pub step: Step,
    pub trial: &'a Trial,
    /// Given once, when it is new.
    pub exchange: Option<&'a Exchange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The model's output is in, and its checks are answered.
    Sampled,
    Judged,
    /// A call failed that may work later, so the trial stays pending.
    Postponed,
}

/// Why calls were left unmade.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Setup(CallError),
    #[error(transparent)]
    Outage(CallError),
    #[error("{0}")]
    Budget(String),
}

/// A trial on loan from a worker, who waits to have it back.
struct Loan<'w, 'a> {
    step: Step,
    scored: &'w mut Scored<'a>,
    back: Sender<&'w mut Scored<'a>>,
}

#[derive(Default)]
struct Brake {
    halt: OnceLock<Halt>,
    subject_outages: AtomicU32,
    judge_outages: AtomicU32,
}

/// A pending trial for each repeat of each case that has criteria.
pub fn unsampled<'a>(cases: impl IntoIterator<Item = PlannedCase<'a>>, repeats: u32) -> Vec<Scored<'a>> {
    let pending = |case: PlannedCase<'a>, repeat| {
        let mut trial = case.unanswered(repeat, NOT_CALLED);
        trial.activity.pending = true;
        Scored { case, trial, exchange: None }
    };
    let asked = cases.into_iter().filter(|case| !case.sheet.probes.is_empty());
    asked.flat_map(|case| (0..repeats).map(move |repeat| pending(case, repeat))).collect()
}

impl Scored<'_> {
    /// Leaves a trial that has an output and open questions pending, for a judge.
    pub fn await_judge(&mut self) {
        if self.trial.activity.missing.is_some() {
            return;
        }
        let open = open_questions(self.case, &mut self.trial);
        let is_owed = !open.is_empty();
        open.into_iter().for_each(|(_, answer)| answer.evidence = NOT_JUDGED.into());
        self.trial.activity.pending = is_owed;
    }
}

impl Engine<'_> {
    /// Works through the pending trials. `record` is called on this thread with the events since its last call, and a
    /// worker starts no other call until its event has been recorded.
    pub fn complete<E>(
        &self,
        work: &mut [Scored],
        mut record: impl FnMut(&[Event]) -> Result<(), E>,
    ) -> Result<Option<Halt>, E> {
        let mut queue: Vec<_> = work.iter_mut().filter(|scored| scored.trial.activity.pending).collect();
        // Those that failed before go last, so that they cannot keep the others from being tried. A case's repeats
        // are spread out, so that one case which always fails does not look like an outage.
        queue.sort_by_key(|scored| (failures(&scored.trial), scored.trial.repeat));
        let (workers, queue, brake) =
            (self.concurrency.min(queue.len()), Mutex::new(queue.into_iter()), Brake::default());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let is_all_tried = std::thread::scope(|scope| {
            let (lend, loans) = mpsc::channel();
            let spawn = |lend: Sender<_>| {
                let (next, brake) = (&next, &brake);
                scope.spawn(move || std::iter::from_fn(next).all(|scored| self.advance(scored, brake, &lend).is_some()))
            };
            let workers: Vec<_> = std::iter::repeat_n(lend, workers).map(spawn).collect();
            while let Ok(first) = loans.recv() {
                let batch: Vec<Loan> = std::iter::once(first).chain(loans.try_iter()).collect();
                record(&batch.iter().map(Loan::event).collect::<Vec<_>>())?;
                for Loan { scored, back, .. } in batch {
                    let _ = back.send(scored);
                }
            }
            Ok(workers.into_iter().all(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
        })?;
        Ok(brake.halt.into_inner().filter(|halt| !is_all_tried || matches!(halt, Halt::Setup(_))))
    }

    /// Nothing, if the run stopped before this trial had its turn.
    fn advance<'w, 'a>(
        &self,
        mut scored: &'w mut Scored<'a>,
        brake: &Brake,
        lend: &Sender<Loan<'w, 'a>>,
    ) -> Option<()> {
        let report = |scored, step| {
            let (back, returned) = mpsc::channel();
            lend.send(Loan { step, scored, back }).ok()?;
            returned.recv().ok()
        };
        // That a call fails again shows nothing of the server, and must not keep a resumed run from finishing.
        let is_fresh = failures(&scored.trial) == 0;
        let note = |outage, in_a_row| brake.note(outage, is_fresh, in_a_row);
        if let Some(subject) = self.subject.filter(|_| scored.exchange.is_none()) {
            brake.allows(self.budget)?;
            let outage = sample(subject, scored);
            if self.panel.is_some() {
                scored.await_judge();
            }
            scored = report(scored, note(outage, &brake.subject_outages).unwrap_or(Step::Sampled))?;
        }
        if let (Some(panel), Some(exchange), true) = (self.panel, &scored.exchange, scored.trial.activity.pending) {
            brake.allows(self.budget)?;
            let outage = panel.judge(scored.case, exchange, &mut scored.trial);
            scored.trial.activity.pending = outage.is_some();
            scored = report(scored, note(outage, &brake.judge_outages).unwrap_or(Step::Judged))?;
        }
        // It is stored by now, and a long run should not hold every output.
        scored.exchange = None;
        Some(())
    }
}

fn failures(trial: &Trial) -> usize {
    trial.activity.calls.iter().filter(|call| call.error.as_ref().is_some_and(|class| class != "cancelled")).count()
}

/// Tells of an outage, after which the trial is still pending.
fn sample(subject: &dyn Model, scored: &mut Scored) -> Option<CallError> {
    let (case, repeat, prompt) = (scored.case, scored.trial.repeat, scored.case.prompt());
    let mut calls = std::mem::take(&mut scored.trial.activity.calls);
    let outage = match subject.chat(&Request::user(&prompt)) {
        Ok(reply) => {
            calls.push(reply.call);
            let exchange = scored.exchange.insert(Exchange { prompt, output: reply.text.into() });
            scored.trial = case.score_if_whole(repeat, exchange, reply.finish);
            None
        }
        Err(error) => {
            calls.push(*error.call.clone());
            scored.trial = case.unanswered(repeat, &format!("the call failed: {error}"));
            Some(error).filter(|error| error.failure.may_pass())
        }
    };
    scored.trial.activity.calls = calls;
    scored.trial.activity.pending = outage.is_some();
    outage
}

impl Loan<'_, '_> {
    fn event(&self) -> Event<'_> {
        let exchange = self.scored.exchange.as_ref().filter(|_| self.step == Step::Sampled);
        Event { step: self.step, trial: &self.scored.trial, exchange }
    }
}

impl Brake {
    fn allows(&self, budget: &Budget) -> Option<()> {
        if let Some(reason) = budget.exhausted() {
            self.halt.get_or_init(|| Halt::Budget(reason.into()));
        }
        self.halt.get().is_none().then_some(())
    }

    /// Counts a call's outage, or that it had none.
    fn note(&self, outage: Option<CallError>, is_fresh: bool, in_a_row: &AtomicU32) -> Option<Step> {
        let Some(error) = outage else {
            in_a_row.store(0, Ordering::Relaxed);
            return None;
        };
        if error.failure == Failure::Setup {
            self.halt.get_or_init(|| Halt::Setup(error));
        } else if error.failure == Failure::Cancelled {
            self.halt.get_or_init(|| Halt::Outage(error));
        } else if is_fresh
            && error.failure == Failure::Unavailable
            && in_a_row.fetch_add(1, Ordering::Relaxed) + 1 >= OUTAGES_IN_A_ROW
        {
            self.halt.get_or_init(|| Halt::Outage(error));
        }
        Some(Step::Postponed)
    }
}
