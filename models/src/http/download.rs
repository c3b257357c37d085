//! Downloads a file, resuming if the download was interrupted.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use specprobe_types::Cancel;
use specprobe_types::text::MIB;
use ureq::Agent;
use ureq::config::RedirectAuthHeaders;

use super::config::config_for;
use super::error::{HttpError, read_error};
use super::socket;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const PARTIAL_CONTENT: u16 = 206;
const RANGE_NOT_SATISFIABLE: u16 = 416;

pub struct Download<'a> {
    pub url: &'a str,
    /// A bearer token. It is sent only to `url`, not to the target of a redirect.
    pub token: Option<&'a str>,
    /// The file's size limit, in bytes.
    pub limit: u64,
    /// Whether the URL always serves the same bytes. If not, a download is resumed only when the file's ETag is
    /// unchanged.
    pub is_pinned: bool,
}

impl Download<'_> {
    /// Downloads the rest of the file at `path`, calling `progress` with the bytes so far and the total, if known.
    /// After an interruption it retries as long as each try makes progress, and then keeps the partial file for the
    /// next call.
    pub fn save(
        &self,
        path: &Path,
        cancel: &Cancel,
        mut progress: impl FnMut(u64, Option<u64>),
    ) -> Result<(), HttpError> {
        let config = config_for(self.url)
            .redirect_auth_headers(RedirectAuthHeaders::Never)
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(STALL_TIMEOUT));
        let agent = socket::agent(config.build(), cancel);
        let mut furthest = length(path);
        loop {
            match self.fetch_rest(&agent, path, &mut progress) {
                Ok(()) => break,
                Err(HttpError::Status(RANGE_NOT_SATISFIABLE)) if length(path) > 0 => {
                    fs::remove_file(path).map_err(HttpError::Save)?;
                }
                Err(HttpError::Broken(_) | HttpError::TimedOut) if length(path) > furthest => furthest = length(path),
                Err(error @ (HttpError::TooLarge(_) | HttpError::Save(_))) => {
                    let _ = fs::remove_file(path);
                    return Err(error);
                }
                Err(error) => return Err(error),
            }
        }
        let _ = fs::remove_file(tag_file(path));
        Ok(())
    }

    fn fetch_rest(
        &self,
        agent: &Agent,
        path: &Path,
        mut progress: impl FnMut(u64, Option<u64>),
    ) -> Result<(), HttpError> {
        let tag = fs::read_to_string(tag_file(path)).ok().filter(|tag| !self.is_pinned && tag.starts_with('"'));
        let kept = if self.is_pinned || tag.is_some() { length(path) } else { 0 };
        let headers = [
            // Turn compression off, since a range counts the bytes as they are sent.
            ("accept-encoding", Some("identity".into())),
            ("authorization", self.token.map(|token| format!("Bearer {token}"))),
            ("range", (kept > 0).then(|| format!("bytes={kept}-"))),
            ("if-range", tag.clone().filter(|_| kept > 0)),
        ];
        let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request = headers.fold(agent.get(self.url), |request, (name, value)| request.header(name, value));
        let (head, body) = request.call()?.into_parts();
        let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());

        let mut done = if head.status == PARTIAL_CONTENT { kept } else { 0 };
        let is_the_rest = header("content-range").is_some_and(|range| range.starts_with(&format!("bytes {kept}-")))
            && tag.as_deref().zip(header("etag")).is_none_or(|(old, new)| old == new);
        if head.status == PARTIAL_CONTENT && !is_the_rest {
            return Err(HttpError::Status(RANGE_NOT_SATISFIABLE));
        }
        let total = body.content_length().map(|rest| done.saturating_add(rest));
        if total > Some(self.limit) {
            return Err(HttpError::TooLarge(self.limit));
        }
        let file = if done == 0 { File::create(path) } else { File::options().append(true).open(path) };
        let mut file = BufWriter::with_capacity(MIB as usize, file.map_err(HttpError::Save)?);
        if done == 0 && !self.is_pinned {
            fs::write(tag_file(path), header("etag").unwrap_or_default()).map_err(HttpError::Save)?;
        }

        let (mut reader, mut buffer) = (body.into_reader(), [0; 16 * 1024]);
        while let count @ 1.. = reader.read(&mut buffer).map_err(read_error)? {
            done += count as u64;
            if done > self.limit {
                return Err(HttpError::TooLarge(self.limit));
            }
            file.write_all(&buffer[..count]).map_err(HttpError::Save)?;
            progress(done, total);
        }
        file.flush().and_then(|()| file.get_ref().sync_all()).map_err(HttpError::Save)
    }
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn tag_file(path: &Path) -> PathBuf {
    path.with_added_extension("etag")
}
