//! What a server means when it gives no answer.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::Cancelled;

use crate::Failure;
use crate::http::{HttpError, Response};
use crate::secrets::Secrets;

const TOO_LONG: [&str; 9] = [
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "context limit",
    "prompt is too long",
    "input is too long",
    "range of input length",
    "maximum number of tokens allowed",
];
const UNPAID: [&str; 3] = ["arrearage", "credit balance", "insufficient balance"];
const WRONG_SETUP: [&str; 5] =
    ["api key not valid", "invalid_api_key", "model_not_found", "model not exist", "unsupported_"];

#[derive(Debug)]
pub(crate) struct Complaint {
    pub failure: Failure,
    /// Holds no key.
    pub message: UiText,
    /// How many retries it is worth, at most.
    pub retries: u32,
    /// How long the server asked for.
    pub wait: Option<Duration>,
    /// The server's words and codes about a request that it would not take, in lower case.
    objection: String,
}

impl Complaint {
    pub fn new(failure: Failure, message: UiText, retries: u32) -> Self {
        Self { failure, message, retries, wait: None, objection: String::new() }
    }

    pub fn of_transport(error: &HttpError, secrets: &Secrets) -> Self {
        let (failure, retries) = match error {
            HttpError::Broken(_) => (Failure::Unavailable, u32::MAX),
            HttpError::Unreachable(_) | HttpError::ConnectTimedOut => (Failure::Unavailable, 2),
            HttpError::TimedOut => (Failure::Unavailable, 1),
            HttpError::TooLarge(_) => (Failure::Rejected, 0),
            HttpError::Invalid(_) | HttpError::Status(_) | HttpError::Save(_) => (Failure::Setup, 0),
        };
        Self::new(failure, error.message_with(|cause| secrets.quote(cause)), retries)
    }

    /// `body` is the response's JSON, or else its text as a string.
    pub fn of_response(response: &Response, body: &Value, provider: &str, secrets: &Secrets) -> Self {
        // Gemini wraps its error in a list.
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").unwrap_or(body);
        let words = error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), Into::into);
        let words = secrets.quote(words);
        let codes = ["code", "type", "param"].map(|field| error[field].as_str().unwrap_or_default());
        let said = format!("{words} {}", codes.join(" ")).to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));

        // At DashScope this code is a throttle; everywhere else the account is empty.
        let is_unpaid = says(&UNPAID) || (said.contains("insufficient_quota") && provider != "qwen");
        let (failure, is_worth_retrying) = match response.status {
            _ if is_unpaid => (Failure::Unavailable, false),
            402 => (Failure::Unavailable, false),
            408 | 409 | 429 => (Failure::Unavailable, true),
            413 => (Failure::TooLong, false),
            _ if says(&TOO_LONG) => (Failure::TooLong, false),
            // A gateway may put its upstream's error in a reply that claims success.
            200..300 | 500.. => (Failure::Unavailable, true),
            300..=399 | 401 | 403..=407 => (Failure::Setup, false),
            _ if says(&WRONG_SETUP) => (Failure::Setup, false),
            _ => (Failure::Rejected, false),
        };
        let is_worth_retrying = response.header("x-should-retry").map_or(is_worth_retrying, |advice| advice == "true");
        let message = match response.status {
            status @ 300..=399 => tr!(server_redirected, status),
            status => tr!(server_error_status, status, cause = words),
        };
        Self {
            wait: requested_wait(response),
            objection: if matches!(response.status, 400 | 422) { said } else { String::new() },
            ..Self::new(failure, message, if is_worth_retrying { u32::MAX } else { 0 })
        }
    }

    /// The server said that it gave up on a reply, for this reason.
    pub fn of_abandoned(response: &Response, reason: &str, provider: &str, secrets: &Secrets) -> Self {
        let message =
            tr!(server_error_status, status = response.status, cause = tr!(server_gave_up_with_reason, reason));
        Self { message, ..Self::of_response(response, &reason.into(), provider, secrets) }
    }

    /// Whether the server turned the request down with any of these words.
    pub fn objects_to(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.objection.contains(word))
    }
}

impl From<Cancelled> for Complaint {
    fn from(_: Cancelled) -> Self {
        Self::new(Failure::Cancelled, tr!(call_cancelled), 0)
    }
}

fn requested_wait(response: &Response) -> Option<Duration> {
    let seconds = |name: &str, unit: f64| {
        let number: f64 = response.header(name)?.trim().parse().ok()?;
        Duration::try_from_secs_f64(number * unit).ok()
    };
    let until_date = || {
        let date = httpdate::parse_http_date(response.header("retry-after")?).ok()?;
        date.duration_since(SystemTime::now()).ok()
    };
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(until_date)
}
