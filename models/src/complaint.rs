//! Extracts the message, cause and retry advice from a server's error, wherever that server puts them.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::Cancelled;
use specprobe_types::record::Call;
use specprobe_types::reply::{error_within, words_of};
use specprobe_types::secrets::Secrets;

use crate::CallError;
use crate::cause::Cause;
use crate::http::{HttpError, Response};

#[derive(Debug)]
pub(crate) struct Complaint {
    pub cause: Cause,
    /// The message, with keys masked.
    pub message: UiText,
    /// The most retries that the error is worth.
    pub retries: u32,
    /// How long the server asked us to wait.
    pub wait: Option<Duration>,
    /// The server's message and codes in lower case, if it refused the request for its contents. Otherwise it is empty.
    objection: String,
}

impl Complaint {
    pub fn new(cause: Cause, message: UiText) -> Self {
        Self { cause, message, retries: cause.retries(), wait: None, objection: String::new() }
    }

    pub fn of_transport(error: &HttpError, secrets: &Secrets) -> Self {
        let cause = match error {
            HttpError::Broken(_) => Cause::Fault,
            HttpError::Unreachable(_) | HttpError::ConnectTimedOut => Cause::Unreachable,
            HttpError::TimedOut => Cause::TimedOut,
            HttpError::TooLarge(_) => Cause::Rejected,
            HttpError::Invalid(_) | HttpError::Status(_) | HttpError::Save(_) => Cause::Setup,
        };
        Self::new(cause, error.message_with(|cause| secrets.quote(cause)))
    }

    /// Classifies an error response. `body` is its JSON, or its text as a JSON string.
    pub fn of_error(status: u16, body: &Value, provider: &str, secrets: &Secrets) -> Self {
        let error = error_within(body);
        // A gateway that has already sent a success status puts the real one in the error's code.
        let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let status = code.filter(|code| status < 300 && (400..600).contains(code)).unwrap_or(status);
        let words = secrets.quote(words_of(error));
        let said = format!("{words} {}", codes_of(error).join(" ")).to_lowercase();
        let cause = Cause::of(status, &said, provider);
        let message = match status {
            300..=399 => tr!(server_redirected, status),
            _ => tr!(server_error_status, status, cause = words),
        };
        let is_objection = status != 401 && matches!(cause, Cause::Rejected | Cause::TooLong | Cause::Setup);
        let delay = details_of(error).find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s'));
        Self {
            wait: delay.and_then(|seconds| duration(seconds, 1.0)),
            objection: if is_objection { said } else { String::new() },
            ..Self::new(cause, message)
        }
    }

    /// Applies the retry advice in the response's headers.
    pub fn advised_by(mut self, response: &Response) -> Self {
        if let Some(advice) = response.header("x-should-retry") {
            self.retries = if advice == "true" { u32::MAX } else { 0 };
        }
        Self { wait: requested_wait(response).or(self.wait), ..self }
    }

    /// Converts the complaint into the error of a call to `address`.
    pub fn at(self, address: &str, call: Call) -> CallError {
        let is_unpaid = self.cause == Cause::QuotaSpent;
        let cause = if is_unpaid { tr!(server_quota_spent, cause = self.message) } else { self.message };
        CallError::new(self.cause.failure(), tr!(call_failed_at_address, address, cause), call)
    }

    /// Returns whether the server's refusal mentions any of `words`. A match must start a word, so "upstream" does not
    /// match "stream".
    pub fn objects_to(&self, words: &[&str]) -> bool {
        let starts_word = |(at, _): (usize, _)| !self.objection[..at].ends_with(|c: char| c.is_ascii_alphabetic());
        words.iter().any(|word| self.objection.match_indices(word).any(starts_word))
    }
}

impl From<Cancelled> for Complaint {
    fn from(_: Cancelled) -> Self {
        Self::new(Cause::Cancelled, tr!(call_cancelled))
    }
}

fn codes_of(error: &Value) -> Vec<&str> {
    let own = [&error["code"], &error["type"], &error["param"], &error["metadata"]["limit_source"]];
    let violations = details_of(error).filter_map(|detail| detail["violations"].as_array()).flatten();
    own.into_iter().chain(violations.map(|violation| &violation["quotaId"])).filter_map(Value::as_str).collect()
}

/// Returns the `details` entries of an error in Google's format.
fn details_of(error: &Value) -> impl Iterator<Item = &Value> {
    error["details"].as_array().into_iter().flatten()
}

fn requested_wait(response: &Response) -> Option<Duration> {
    let number = |name: &str, unit: f64| duration(response.header(name)?, unit);
    let until_date = || {
        let date = httpdate::parse_http_date(response.header("retry-after")?).ok()?;
        date.duration_since(SystemTime::now()).ok()
    };
    number("retry-after-ms", 0.001).or_else(|| number("retry-after", 1.0)).or_else(until_date)
}

fn duration(number: &str, seconds_each: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number.trim().parse::<f64>().ok()? * seconds_each).ok()
}
