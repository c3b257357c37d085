//! Distinguishes a model that is down from one that fails only on certain requests.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use specprobe_types::record::Call;

use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::{CallError, Failure, Model, Reply, Request};

/// After this many calls in a row have used up their retries, the model is sent a trivial request.
const FAILURES_IN_A_ROW: u32 = 3;

/// A model whose failures become [`Failure::Outage`] once it is shown to be down.
pub(crate) struct Monitored {
    model: Box<dyn Model>,
    failures_in_a_row: AtomicU32,
    /// Whether the last health check failed. It stays locked during a check, so that calls which fail together share
    /// one.
    is_down: Mutex<bool>,
}

/// Returns a health check: a request that costs almost nothing and that any working model can answer.
fn trivial_request() -> Request {
    Request { max_tokens: Some(16), ..Request::user("Say OK.") }
}

/// Sends a request. A 403 can mean a bad key or only a blocked request, so a health check then decides which it is.
pub(crate) fn send_checking_access(
    request: &Request,
    call: &mut Call,
    send: impl Fn(&Request, &mut Call) -> Result<Reply, Complaint>,
) -> Result<Reply, Complaint> {
    send(request, call).map_err(|mut complaint| {
        if complaint.cause == Cause::Forbidden && send(&trivial_request(), &mut Call::default()).is_ok() {
            complaint.cause = Cause::Rejected;
        }
        complaint
    })
}

impl Monitored {
    pub fn new(model: Box<dyn Model>) -> Self {
        Self { model, failures_in_a_row: AtomicU32::new(0), is_down: Mutex::new(false) }
    }

    /// Counts a failure, runs a health check if one is due, and returns whether the model is down.
    fn is_down(&self) -> bool {
        let mut is_down = self.is_down.lock().unwrap_or_else(PoisonError::into_inner);
        let in_a_row = self.failures_in_a_row.fetch_add(1, Ordering::Relaxed) + 1;
        if in_a_row == FAILURES_IN_A_ROW {
            *is_down = self.model.chat(&trivial_request()).is_err_and(|error| error.failure == Failure::Unavailable);
            if !*is_down {
                self.failures_in_a_row.store(0, Ordering::Relaxed);
            }
        }
        in_a_row >= FAILURES_IN_A_ROW && *is_down
    }
}

impl Model for Monitored {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn identity(&self) -> String {
        self.model.identity()
    }

    fn chat(&self, request: &Request) -> Result<Reply, CallError> {
        let mut outcome = self.model.chat(request);
        match &mut outcome {
            Err(error) if error.failure == Failure::Unavailable => {
                if self.is_down() {
                    error.failure = Failure::Outage;
                }
            }
            _ => self.failures_in_a_row.store(0, Ordering::Relaxed),
        }
        outcome
    }

    fn max_tokens(&self) -> Option<u32> {
        self.model.max_tokens()
    }
}
