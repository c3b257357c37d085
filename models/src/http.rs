//! HTTP requests. Only this module and `socket` know which client library is used.

use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use specprobe_messages::{UiText, tr};
use specprobe_types::Cancel;
use specprobe_types::text::MIB;
use ureq::config::ConfigBuilder;
use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Timeout};

use crate::socket;

/// On one reply from a model, after decompression.
pub const REPLY_LIMIT: u64 = 32 * MIB;
/// The most calls that may be in flight at once; as many connections are kept open.
pub const MAX_CONCURRENCY: usize = 512;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const DOWNLOAD_CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const DOWNLOAD_STALL_TIMEOUT: Duration = Duration::from_secs(60);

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

    /// The message, with the system's or the library's own words passed through `quote`.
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
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, InvalidData, UnexpectedEof};
        use ureq::Error;
        match error {
            Error::StatusCode(status) => Self::Status(status),
            Error::Timeout(Timeout::Connect | Timeout::Resolve) => Self::ConnectTimedOut,
            Error::Timeout(_) => Self::TimedOut,
            Error::HostNotFound | Error::ConnectionFailed => Self::Unreachable(error.to_string()),
            Error::Protocol(cause) => Self::Broken(cause.to_string()),
            Error::Io(cause) => match cause.kind() {
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => Self::Broken(cause.to_string()),
                InvalidData => Self::Invalid(cause.to_string()),
                _ => Self::Unreachable(cause.to_string()),
            },
            other => Self::Invalid(other.to_string()),
        }
    }
}

/// Posts JSON to one address. It follows no redirect, so a key goes nowhere else.
pub(crate) struct Client {
    agent: Agent,
    url: String,
}

pub(crate) struct Response {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

impl Client {
    /// `timeout` is for one whole exchange.
    pub fn new(url: String, timeout: Duration, cancel: &Cancel) -> Self {
        let config = config_for(&url)
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(MAX_CONCURRENCY)
            .max_idle_connections_per_host(MAX_CONCURRENCY)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout));
        Self { agent: socket::agent(config.build(), cancel), url }
    }

    pub fn post(&self, headers: &[(&'static str, String)], json: &[u8]) -> Result<Response, HttpError> {
        let request = self.agent.post(&self.url).content_type("application/json");
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let (head, body) = request.send(json)?.into_parts();
        let mut bytes = Vec::new();
        copy(body, &mut bytes, REPLY_LIMIT, |_| ())?;
        Ok(Response { status: head.status.as_u16(), body: bytes, headers: head.headers })
    }
}

/// Writes what is at `url` to `file`, telling `progress` the bytes so far and the total, if stated.
/// Redirects are followed, but `token` goes only to the first address.
pub fn download(
    url: &str,
    token: Option<&str>,
    limit: u64,
    file: &mut impl Write,
    mut progress: impl FnMut(u64, Option<u64>),
    cancel: &Cancel,
) -> Result<u64, HttpError> {
    let config = config_for(url)
        .redirect_auth_headers(ureq::config::RedirectAuthHeaders::Never)
        .timeout_resolve(Some(DOWNLOAD_CONNECT_TIMEOUT))
        .timeout_connect(Some(DOWNLOAD_CONNECT_TIMEOUT))
        .timeout_per_read(Some(DOWNLOAD_STALL_TIMEOUT));
    let mut request = socket::agent(config.build(), cancel).get(url);
    if let Some(token) = token {
        request = request.header("authorization", format!("Bearer {token}"));
    }
    let body = request.call()?.into_body();
    let total = body.content_length();
    copy(body, file, limit, |done| progress(done, total))
}

/// An `http` or `https` address less its password and query, which may hold a key.
pub(crate) fn public_address(url: &str) -> Option<String> {
    let uri = url.parse::<Uri>().ok()?;
    let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
    let host = uri.authority()?.as_str().rsplit('@').next().filter(|host| !host.is_empty())?;
    Some(format!("{scheme}://{host}{}", uri.path().trim_end_matches('/')))
}

fn config_for(url: &str) -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but its successor needs a long C build")]
    let ciphers = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(ciphers);
    let config =
        Agent::config_builder().tls_config(tls.build()).user_agent(concat!("specprobe/", env!("CARGO_PKG_VERSION")));
    // A proxy from the environment cannot reach a server on this machine, and should not see its traffic.
    if is_loopback(url) { config.proxy(None) } else { config }
}

fn is_loopback(url: &str) -> bool {
    let is_local = |host: &str| {
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    };
    url.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(is_local))
}

fn copy(body: ureq::Body, to: &mut impl Write, limit: u64, mut progress: impl FnMut(u64)) -> Result<u64, HttpError> {
    if body.content_length().is_some_and(|stated| stated > limit) {
        return Err(HttpError::TooLarge(limit));
    }
    let (mut reader, mut buffer, mut done) = (body.into_reader(), [0; 16 * 1024], 0);
    loop {
        let count = reader.read(&mut buffer).map_err(ureq::Error::from)?;
        if count == 0 {
            return Ok(done);
        }
        done += count as u64;
        if done > limit {
            return Err(HttpError::TooLarge(limit));
        }
        to.write_all(&buffer[..count]).map_err(HttpError::Save)?;
        progress(done);
    }
}
