//! The limits under which a program runs, and the ways in which a call to it can end.

use std::io;
use std::num::NonZeroU32;
use std::process::ExitStatus;
use std::time::Duration;

use jiff::Timestamp;
use specprobe_messages::{UiText, tr};
use specprobe_types::record::Call;
use specprobe_types::secrets::Secrets;
use specprobe_types::text::MIB;
use specprobe_types::{Cancel, Cancelled};

use crate::http::REPLY_LIMIT;
use crate::{CallError, Failure, ModelSettings};

#[derive(Clone)]
pub struct Supervision {
    /// The time limit per call.
    pub timeout: Duration,
    /// Secrets to mask in a program's error messages.
    pub secrets: Secrets,
    pub cancel: Cancel,
}

pub struct Returned<T> {
    pub value: T,
    /// The call's duration, not counting the time to find or start a worker.
    pub seconds: f64,
}

/// Why a program gave no result.
#[derive(Clone, Debug)]
pub struct Fault {
    pub failure: Failure,
    /// The message, with keys masked.
    pub message: UiText,
}

impl Supervision {
    /// Creates the limits for a program. `timeout` is in seconds, and defaults to that of a model call.
    pub fn new(timeout: Option<NonZeroU32>, secrets: Secrets, cancel: &Cancel) -> Self {
        Self {
            timeout: ModelSettings { timeout, ..ModelSettings::default() }.timeout(),
            secrets,
            cancel: cancel.clone(),
        }
    }

    /// Builds the fault for a program that exited, quoting the last line of its log.
    pub(super) fn ended(&self, failure: Failure, status: ExitStatus, mut log: String) -> Fault {
        self.secrets.hide(&mut log);
        let status = status.to_string();
        let message = match log.lines().rfind(|line| !line.trim().is_empty()) {
            Some(last) => tr!(model_program_failed_with_log, status, log = self.secrets.quote(last.into())),
            None => tr!(model_program_failed, status),
        };
        Fault::new(failure, message)
    }
}

impl Fault {
    pub fn new(failure: Failure, message: UiText) -> Self {
        Self { failure, message }
    }

    /// Converts the fault into the error of `call`, recording the elapsed time.
    pub fn of(self, call: Call) -> CallError {
        let seconds = Timestamp::now().duration_since(call.started).as_secs_f64();
        CallError::new(self.failure, self.message, Call { seconds, ..call })
    }

    pub(super) fn not_started(error: io::Error) -> Self {
        Self::new(Failure::Setup, tr!(model_program_not_started, cause = error.to_string()))
    }

    pub(super) fn unreadable(error: io::Error) -> Self {
        Self::new(Failure::Unavailable, tr!(model_program_unreadable, cause = error.to_string()))
    }

    pub(super) fn timed_out(timeout: Duration) -> Self {
        Self::new(Failure::Unavailable, tr!(model_program_timed_out, seconds = timeout.as_secs()))
    }

    pub(super) fn flooded() -> Self {
        Self::new(Failure::Rejected, tr!(model_program_too_large, mebibytes = REPLY_LIMIT / MIB))
    }
}

impl From<Fault> for CallError {
    fn from(Fault { failure, message }: Fault) -> Self {
        Self::new(failure, message, Call::default())
    }
}

impl From<Cancelled> for Fault {
    fn from(_: Cancelled) -> Self {
        Self::new(Failure::Cancelled, tr!(call_cancelled))
    }
}
