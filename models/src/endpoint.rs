//! One address of one server: its key, and waiting out its bad moments.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::Value;
use specprobe_messages::tr;
use specprobe_types::Cancel;
use specprobe_types::record::Call;

use crate::chat::SERVER_FAULTS;
use crate::complaint::Complaint;
use crate::http::Client;
use crate::provider::Provider;
use crate::secrets::Secrets;
use crate::wire::Format;
use crate::{CallError, Failure, ModelSettings};

const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A server that asks for a longer wait is given up on.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Where a model is served.
#[derive(Clone)]
pub(crate) struct Place {
    pub provider: &'static Provider,
    pub model: String,
    pub base: String,
    /// Empty, or from the `?` on.
    pub query: String,
    /// `base`, safe to show.
    pub public_address: String,
    /// Empty for no key.
    pub key_variable: String,
}

impl Place {
    pub fn is_at(&self, origin: &str) -> bool {
        self.public_address.strip_prefix(origin).is_some_and(|path| path.starts_with('/'))
    }
}

pub(crate) struct Endpoint {
    pub place: Place,
    client: Client,
    headers: Vec<(&'static str, String)>,
    pub secrets: Secrets,
    retries: u32,
    /// A wait that the server asks of one call holds for them all.
    quiet_until: Mutex<Instant>,
    cancel: Cancel,
}

impl Endpoint {
    pub fn new(
        place: Place,
        path: &str,
        key: Option<&str>,
        settings: &ModelSettings,
        secrets: Secrets,
        cancel: &Cancel,
    ) -> Self {
        let is_messages = place.provider.format == Format::Messages;
        let key = key.map(|key| match place.provider.name {
            _ if is_messages => ("x-api-key", key.into()),
            "azure" => ("api-key", key.into()),
            _ => ("authorization", format!("Bearer {key}")),
        });
        let version = is_messages.then(|| ("anthropic-version", "2023-06-01".into()));
        Self {
            client: Client::new(format!("{}{path}{}", place.base, place.query), settings.timeout(), cancel),
            place,
            headers: key.into_iter().chain(version).collect(),
            secrets,
            retries: settings.retries(),
            quiet_until: Mutex::new(Instant::now()),
            cancel: cancel.clone(),
        }
    }

    /// The record of a call that starts now.
    pub fn call(&self) -> Call {
        let (provider, requested_model) = (self.place.provider.telemetry_name.into(), self.place.model.clone());
        Call { provider, requested_model, started: Timestamp::now(), ..Call::default() }
    }

    pub fn error(&self, complaint: Complaint, call: Call) -> CallError {
        let message = tr!(call_failed_at_address, address = &self.place.public_address, cause = complaint.message);
        CallError::new(complaint.failure, message, call)
    }

    /// Sends `body` until `read` understands the reply or retries run out, counting them and the time in `call`.
    pub fn post<T>(&self, body: &Value, call: &mut Call, read: impl Fn(&Value) -> Option<T>) -> Result<T, Complaint> {
        let started = Instant::now();
        let outcome = self.post_with_retries(&body.to_string(), &mut call.retries, read);
        call.seconds += started.elapsed().as_secs_f64();
        outcome
    }

    fn post_with_retries<T>(
        &self,
        body: &str,
        retries: &mut u32,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<T, Complaint> {
        let quiet_until = || self.quiet_until.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let pause = quiet_until().saturating_duration_since(Instant::now());
            self.cancel.sleep(pause)?;
            let complaint = match self.post_once(body, &read) {
                Err(complaint) if *retries < complaint.retries.min(self.retries) => complaint,
                outcome => return outcome,
            };
            match complaint.wait {
                Some(wait) if wait > LONGEST_WAIT => {
                    let message = tr!(server_asks_long_wait, cause = complaint.message, seconds = wait.as_secs());
                    return Err(Complaint::new(complaint.failure, message, 0));
                }
                Some(wait) => {
                    let mut until = quiet_until();
                    *until = (Instant::now() + wait).max(*until);
                }
                None => self.cancel.sleep(backoff(*retries))?,
            }
            *retries += 1;
        }
    }

    fn post_once<T>(&self, body: &str, read: impl Fn(&Value) -> Option<T>) -> Result<T, Complaint> {
        let response = self.client.post(&self.headers, body.as_bytes());
        if response.is_err() {
            self.cancel.check()?;
        }
        let response = response.map_err(|error| Complaint::of_transport(&error, &self.secrets))?;
        let as_text = |_| String::from_utf8_lossy(&response.body).into();
        let mut reply: Value = serde_json::from_slice(&response.body).unwrap_or_else(as_text);
        self.secrets.hide_within(&mut reply);
        if !(200..300).contains(&response.status) || !reply["error"].is_null() {
            return Err(Complaint::of_response(&response, &reply, self.place.provider.name, &self.secrets));
        }
        if let Some(fault) = SERVER_FAULTS.iter().find(|fault| reply["choices"][0]["finish_reason"] == **fault) {
            return Err(Complaint::of_abandoned(&response, fault, self.place.provider.name, &self.secrets));
        }
        read(&reply).ok_or_else(|| {
            let message = tr!(server_reply_in_wrong_format, reply = self.secrets.quote(reply.to_string()));
            Complaint::new(Failure::Unavailable, message, 1)
        })
    }
}

/// Doubles, with some chance in it so that calls which failed together do not return together.
fn backoff(retries: u32) -> Duration {
    (FIRST_WAIT * (1 << retries.min(10))).min(LONGEST_BACKOFF).mul_f64(1.0 - fastrand::f64() / 4.0)
}
