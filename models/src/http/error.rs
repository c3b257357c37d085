//! Why a request over HTTP failed.

use std::io;

use specprobe_messages::{UiText, tr};
use specprobe_types::text::MIB;
use ureq::Timeout;

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum HttpError {
    Unreachable(String),
    ConnectTimedOut,
    Broken(String),
    TimedOut,
    TooLarge(u64),
    /// A bad address, header or certificate: trying again cannot help.
    Invalid(String),
    Status(u16),
    Save(io::Error),
}

impl HttpError {
    pub fn message(&self) -> UiText {
        self.message_with(|cause| cause)
    }

    /// Returns the message, passing any text from the system or the HTTP library through `quote`.
    pub(crate) fn message_with(&self, quote: impl Fn(String) -> String) -> UiText {
        match self {
            Self::Unreachable(cause) => tr!(http_unreachable, cause = quote(cause.clone())),
            Self::ConnectTimedOut => tr!(http_connect_timed_out),
            Self::Broken(cause) => tr!(http_broken, cause = quote(cause.clone())),
            Self::TimedOut => tr!(http_timed_out),
            Self::TooLarge(limit) => tr!(http_too_large, mebibytes = limit / MIB),
            Self::Invalid(cause) => UiText::verbatim(quote(cause.clone())),
            Self::Status(status) => tr!(http_status, status = *status),
            Self::Save(cause) => tr!(http_cannot_save, cause = quote(cause.to_string())),
        }
    }
}

impl From<ureq::Error> for HttpError {
    fn from(error: ureq::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, InvalidData, TimedOut, UnexpectedEof};
        use ureq::Error;
        match error {
            Error::StatusCode(status) => Self::Status(status),
            Error::Timeout(Timeout::Connect | Timeout::Resolve) => Self::ConnectTimedOut,
            Error::Timeout(_) => Self::TimedOut,
            Error::HostNotFound | Error::ConnectionFailed => Self::Unreachable(error.to_string()),
            Error::Protocol(cause) => Self::Broken(cause.to_string()),
            Error::Io(cause) => match cause.kind() {
                BrokenPipe | ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof => {
                    Self::Broken(cause.to_string())
                }
                InvalidData => Self::Invalid(cause.to_string()),
                _ => Self::Unreachable(cause.to_string()),
            },
            other => Self::Invalid(other.to_string()),
        }
    }
}

/// Converts an error from reading a body, which may wrap one of the HTTP library's own errors.
pub(super) fn read_error(error: io::Error) -> HttpError {
    ureq::Error::from(error).into()
}
