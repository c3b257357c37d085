//! Sends requests to one server, with retries and throttling.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use specprobe_messages::tr;
use specprobe_types::record::Call;
use specprobe_types::secrets::Secrets;
use specprobe_types::{Cancel, Cancelled};

use crate::ModelSettings;
use crate::body::{self, Body};
use crate::cause::Cause;
use crate::complaint::Complaint;
use crate::http::{Client, HttpError, HttpRequest};
use crate::throttle::{Attempts, Throttle};
use crate::wire::Assembler;

/// If a server asks for a longer wait than this, the call fails instead.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub(crate) struct Connection {
    client: Client,
    pub secrets: Secrets,
    throttle: Mutex<Throttle>,
    cancel: Cancel,
}

impl Connection {
    pub fn new(base: &str, settings: &ModelSettings, secrets: Secrets, cancel: &Cancel) -> Self {
        let (client, throttle) = (Client::new(base, settings.timeouts(), cancel), Throttle::new(settings.retries()));
        Self { client, secrets, throttle: Mutex::new(throttle), cancel: cancel.clone() }
    }

    /// Sends a request until `understand` accepts the status and reply, or the retries run out. Adds the retries and
    /// the server's time to `call`. Waits between attempts are not counted, since they say nothing about the model.
    pub fn send<T>(
        &self,
        request: &HttpRequest,
        assembler: impl Fn() -> Option<Box<dyn Assembler>>,
        call: &mut Call,
        understand: impl Fn(u16, Value) -> Result<T, Complaint>,
    ) -> Result<T, Complaint> {
        let mut attempts = Attempts::default();
        loop {
            self.wait_for_turn(&mut attempts)?;
            let started = Instant::now();
            let outcome = self.send_once(request, assembler(), &understand);
            call.seconds += started.elapsed().as_secs_f64();
            let complaint = match outcome {
                Ok(reply) => {
                    self.throttle().answered(&attempts);
                    return Ok(reply);
                }
                Err(complaint) => without_long_wait(complaint),
            };
            let backoff = self.throttle().failed(&mut attempts, &complaint, Instant::now());
            self.cancel.sleep(backoff.ok_or(complaint)?)?;
            call.retries += 1;
        }
    }

    fn throttle(&self) -> MutexGuard<'_, Throttle> {
        self.throttle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_for_turn(&self, attempts: &mut Attempts) -> Result<(), Cancelled> {
        loop {
            let Err(wait) = self.throttle().start(attempts, Instant::now()) else { return Ok(()) };
            self.cancel.sleep(wait)?;
        }
    }

    fn send_once<T>(
        &self,
        request: &HttpRequest,
        assembler: Option<Box<dyn Assembler>>,
        understand: impl Fn(u16, Value) -> Result<T, Complaint>,
    ) -> Result<T, Complaint> {
        let broken = |error: HttpError| match self.cancel.check() {
            Ok(()) => Complaint::of_transport(&error, &self.secrets),
            Err(cancelled) => cancelled.into(),
        };
        let mut response = self.client.send(request).map_err(broken)?;
        let body = body::read(&mut response, assembler).map_err(broken)?;
        let understood = self.whole(response.status, body).and_then(|reply| understand(response.status, reply));
        understood.map_err(|complaint| complaint.advised_by(&response))
    }

    fn whole(&self, status: u16, body: Body) -> Result<Value, Complaint> {
        let is_success = (200..300).contains(&status);
        match body {
            Body::Whole(reply) => Ok(reply),
            Body::Unreadable(text) if !is_success => Ok(text.into()),
            _ if !is_success => Ok("".into()),
            Body::BrokenOff => Err(Complaint::new(Cause::Fault, tr!(server_stream_ended_early))),
            Body::Unfinished => Err(Complaint::new(Cause::Garbled, tr!(server_stream_ended_early))),
            Body::Unreadable(data) => {
                Err(Complaint::new(Cause::Garbled, tr!(server_stream_unreadable, data = self.secrets.quote(data))))
            }
        }
    }
}

/// Turns off retries if the server asks for too long a wait. A rate limit that long counts as a spent quota.
fn without_long_wait(complaint: Complaint) -> Complaint {
    let Some(wait) = complaint.wait.filter(|&wait| wait > LONGEST_WAIT && complaint.retries > 0) else {
        return complaint;
    };
    let cause = if complaint.cause == Cause::RateLimit { Cause::QuotaSpent } else { complaint.cause };
    let mut last =
        Complaint::new(cause, tr!(server_asks_long_wait, cause = complaint.message, seconds = wait.as_secs()));
    last.retries = 0;
    last
}
