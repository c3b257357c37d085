//! Reads a response body, which may be one JSON value or a stream of server-sent events regardless of which was
//! requested.

use serde_json::{Value, json};
use specprobe_types::reply::is_error;

use crate::http::{HttpError, REPLY_LIMIT, Response};
use crate::wire::Assembler;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const FIELDS: [&[u8]; 6] = [b"data:", b"event:", b"error:", b"id:", b"retry:", b":"];

pub(crate) enum Body {
    /// A complete reply or error, in its non-streaming form. Text that is not JSON becomes a JSON string.
    Whole(Value),
    /// The stream stopped partway.
    BrokenOff,
    /// The stream reached its last event without saying that the reply was finished.
    Unfinished,
    /// The data of an event that is not JSON, which means that text may have been lost.
    Unreadable(String),
}

/// Reads a body. A stream is recognised by its first line, since servers' content types are unreliable.
pub(crate) fn read(response: &mut Response, assembler: Option<Box<dyn Assembler>>) -> Result<Body, HttpError> {
    // A busy server may send blank lines first.
    let (mut bytes, mut start) = (Vec::new(), 0);
    while response.read_line(&mut bytes)? && bytes[start..].trim_ascii().is_empty() {
        start = bytes.len();
    }
    bytes.drain(..if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { start });
    if let Some(assembler) = assembler.filter(|_| FIELDS.iter().any(|field| bytes.starts_with(field))) {
        return read_stream(Events { response, line: bytes }, assembler);
    }
    while response.read_line(&mut bytes)? {}
    Ok(Body::Whole(json_or_text(&bytes)))
}

fn read_stream(mut events: Events, mut assembler: Box<dyn Assembler>) -> Result<Body, HttpError> {
    loop {
        let is_last = match events.next()? {
            None => return Ok(assembler.finish().map_or(Body::BrokenOff, Body::Whole)),
            Some(Event::Unreadable(data)) => return Ok(Body::Unreadable(data)),
            Some(Event::Json(event)) if is_error(&event) => return Ok(Body::Whole(event)),
            Some(Event::Json(event)) => assembler.add(event),
            Some(Event::Done) => true,
        };
        if is_last {
            events.response.discard_rest();
            return Ok(assembler.finish().map_or(Body::Unfinished, Body::Whole));
        }
    }
}

enum Event {
    Json(Value),
    Done,
    Unreadable(String),
}

struct Events<'a> {
    response: &'a mut Response,
    /// A line that has been read but not yet parsed. It is empty if there is none.
    line: Vec<u8>,
}

impl Events<'_> {
    /// Returns the next event that has data. An event that is cut off by the end of the body is dropped.
    fn next(&mut self) -> Result<Option<Event>, HttpError> {
        let mut data = Vec::new();
        while !self.line.is_empty() || self.response.read_line(&mut self.line)? {
            let line = std::mem::take(&mut self.line);
            let line = line.trim_ascii();
            if let Some(error) = line.strip_prefix(b"error:") {
                // Older versions of llama.cpp send errors in an `error:` field.
                return Ok(Some(Event::Json(json!({"error": json_or_text(error)}))));
            } else if let Some(piece) = line.strip_prefix(b"data:") {
                // Nearly every event has one line of data, and not every server puts a blank line after it.
                if data.is_empty()
                    && let Some(event) = parse(piece)
                {
                    return Ok(Some(event));
                }
                data.extend(piece);
                if data.len() as u64 > REPLY_LIMIT {
                    return Err(HttpError::TooLarge(REPLY_LIMIT));
                }
            } else if line.is_empty() && !data.is_empty() {
                return Ok(Some(
                    parse(&data).unwrap_or_else(|| Event::Unreadable(String::from_utf8_lossy(&data).into())),
                ));
            }
        }
        Ok(None)
    }
}

fn parse(data: &[u8]) -> Option<Event> {
    if data.trim_ascii() == b"[DONE]" { Some(Event::Done) } else { serde_json::from_slice(data).ok().map(Event::Json) }
}

fn json_or_text(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into())
}
