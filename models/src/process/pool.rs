//! A pool of workers that several threads share. It starts with one, and grows only if calls are slow.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::supervision::{Fault, Returned, Supervision};
use super::worker::{Launch, Worker};

/// Roughly the time that an interpreter takes to start. A new worker is not worth starting to save less than this.
const STARTUP_TIME: Duration = Duration::from_millis(25);
/// Calls that average less than this are mostly communication overhead, which more workers would not reduce.
const QUICK_CALL: Duration = Duration::from_millis(1);

pub struct Pool {
    launch: Launch,
    supervision: Supervision,
    state: Mutex<State>,
    freed: Condvar,
}

struct State {
    idle: Vec<Worker>,
    /// The number of workers, including those that are busy or starting.
    workers: usize,
    /// Whether an extra worker failed to start, as when the code locks a file or a port. The pool then stops growing.
    is_full: bool,
    calls: u32,
    /// The total time that the calls have taken.
    busy: Duration,
    last_freed: Instant,
}

impl Pool {
    /// Starts the first worker, which shows whether the code can be loaded.
    pub fn start(launch: Launch, supervision: Supervision) -> Result<Self, Fault> {
        let idle = vec![Worker::start(&launch, &supervision)?];
        let (busy, last_freed) = (Duration::ZERO, Instant::now());
        let state = Mutex::new(State { idle, workers: 1, is_full: false, calls: 0, busy, last_freed });
        Ok(Self { launch, supervision, state, freed: Condvar::new() })
    }

    /// Sends a request to a worker. If the worker crashes, hangs or prints too much, only this call fails, and the
    /// worker is replaced.
    pub fn call(&self, request: &Value) -> Result<Returned<Value>, Fault> {
        let (request, worker) = (request.to_string(), self.take()?);
        let started = Instant::now();
        let called = worker.call(request, &self.supervision);
        let time = started.elapsed();

        let mut state = self.state();
        self.freed.notify_one();
        let (worker, value) = called.inspect_err(|_| state.workers -= 1)?;
        state.idle.push(worker);
        (state.calls, state.busy, state.last_freed) =
            (state.calls.saturating_add(1), state.busy + time, Instant::now());
        Ok(Returned { value: value?, seconds: time.as_secs_f64() })
    }

    /// Waits for a worker, or starts one if that is likely to be quicker.
    fn take(&self) -> Result<Worker, Fault> {
        let (asked, mut state) = (Instant::now(), self.state());
        loop {
            self.supervision.cancel.check()?;
            if let Some(mut worker) = state.idle.pop() {
                if worker.is_alive() {
                    return Ok(worker);
                }
                state.workers -= 1;
            } else if state.needs_worker(asked) {
                state.workers += 1;
                drop(state);
                let fault = match Worker::start(&self.launch, &self.supervision) {
                    Ok(worker) => return Ok(worker),
                    Err(fault) => fault,
                };
                state = self.state();
                (state.workers, state.is_full) = (state.workers - 1, true);
                if state.workers == 0 {
                    return Err(fault);
                }
            } else {
                state = self.freed.wait_timeout(state, STARTUP_TIME).unwrap_or_else(PoisonError::into_inner).0;
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Returns whether a caller that has waited since `asked` should start a new worker.
    fn needs_worker(&self, asked: Instant) -> bool {
        let is_stalled = asked.max(self.last_freed).elapsed() >= STARTUP_TIME;
        let are_calls_slow = self.busy >= STARTUP_TIME.max(QUICK_CALL * self.calls);
        self.workers == 0 || (!self.is_full && (is_stalled || are_calls_slow))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let (workers, cancel) = (std::mem::take(&mut self.state().idle), &self.supervision.cancel);
        std::thread::scope(|scope| workers.into_iter().for_each(|worker| _ = scope.spawn(|| worker.dismiss(cancel))));
    }
}
