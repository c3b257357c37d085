//! Sends JSON to a server and reads its reply as it arrives.

use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use specprobe_types::Cancel;
use specprobe_types::text::MIB;
use ureq::http::{self, HeaderMap};
use ureq::{Agent, BodyReader};

use super::config::config_for;
use super::error::{HttpError, read_error};
use super::socket;

/// The size limit of one reply from a model, after decompression.
pub const REPLY_LIMIT: u64 = 32 * MIB;
/// The most calls that may be in flight at once; as many connections are kept open.
pub const MAX_CONCURRENCY: usize = 512;
/// The size limit of a whole stream. It is larger because a stream wraps each token in a few hundred bytes.
const STREAM_LIMIT: u64 = 256 * MIB;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Sends requests to one server. It follows no redirects, so a key cannot reach another host.
pub(crate) struct Client(Agent);

#[derive(Clone, Copy)]
pub(crate) struct Timeouts {
    /// The limit on a whole request and its response.
    pub total: Duration,
    /// The limit on a single read or write that makes no progress.
    pub silence: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    #[default]
    Post,
    Put,
}

pub struct HttpRequest {
    pub method: Method,
    pub url: String,
    /// The headers, with their names in lower case.
    pub headers: Vec<(String, String)>,
    pub json: Option<String>,
}

/// A response whose body is still to be read.
pub(crate) struct Response {
    pub status: u16,
    headers: HeaderMap,
    body: BufReader<BodyReader<'static>>,
    bytes_read: u64,
}

impl Client {
    pub fn new(base: &str, timeouts: Timeouts, cancel: &Cancel) -> Self {
        let config = config_for(base)
            .http_status_as_error(false)
            .max_redirects(0)
            .max_idle_connections(MAX_CONCURRENCY)
            .max_idle_connections_per_host(MAX_CONCURRENCY)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(timeouts.silence))
            .timeout_per_write(Some(timeouts.silence))
            .timeout_global(Some(timeouts.total));
        Self(socket::agent(config.build(), cancel))
    }

    pub fn send(&self, HttpRequest { method, url, headers, json }: &HttpRequest) -> Result<Response, HttpError> {
        let mut request = match method {
            Method::Get => http::Request::get(url),
            Method::Post => http::Request::post(url),
            Method::Put => http::Request::put(url),
        };
        if json.is_some() && headers.iter().all(|(name, _)| name != "content-type") {
            request = request.header("content-type", "application/json");
        }
        let request = headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let response = match json {
            Some(json) => self.0.run(request.body(json.as_bytes()).map_err(ureq::Error::from)?),
            None => self.0.run(request.body(()).map_err(ureq::Error::from)?),
        };
        let (head, body) = response?.into_parts();
        let body = BufReader::new(body.into_reader());
        Ok(Response { status: head.status.as_u16(), headers: head.headers, body, bytes_read: 0 })
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Appends the next line to `bytes`, including its line ending. Returns `false` at the end of the body.
    pub fn read_line(&mut self, bytes: &mut Vec<u8>) -> Result<bool, HttpError> {
        let room = (REPLY_LIMIT + 1).saturating_sub(bytes.len() as u64);
        let count = self.body.by_ref().take(room).read_until(b'\n', bytes).map_err(read_error)?;
        self.bytes_read += count as u64;
        if bytes.len() as u64 > REPLY_LIMIT {
            Err(HttpError::TooLarge(REPLY_LIMIT))
        } else if self.bytes_read > STREAM_LIMIT {
            Err(HttpError::TooLarge(STREAM_LIMIT))
        } else {
            Ok(count > 0)
        }
    }

    /// Drains what follows a stream's last event, so that the connection can be reused. It does not wait for a server
    /// that keeps the body open.
    pub fn discard_rest(&mut self) {
        let _ = socket::without_waiting(|| io::copy(&mut self.body.by_ref().take(1024), &mut io::sink()));
    }
}
