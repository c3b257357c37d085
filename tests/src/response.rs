//! What the fake server answers, and how it is put on the wire.

use std::time::Duration;

use serde_json::{Value, json};

use crate::received::Received;
use crate::wire::Chat;

/// A reply, put into the wire format of the request that it answers.
#[derive(Clone, Debug)]
pub struct Response {
    content: Content,
    headers: Vec<(String, String)>,
    pub(crate) delay: Duration,
    finish: Option<String>,
    model: Option<String>,
    may_stream: bool,
    event_limit: usize,
    is_terminated: bool,
    pub(crate) hangs_up: bool,
}

#[derive(Clone, Debug)]
enum Content {
    Chat { text: String, tool_calls: Vec<(String, Value)> },
    Raw { status: u16, body: Vec<u8> },
    Nothing,
}

impl Response {
    fn of(content: Content) -> Self {
        Self {
            content,
            headers: Vec::new(),
            delay: Duration::ZERO,
            finish: None,
            model: None,
            may_stream: true,
            event_limit: usize::MAX,
            is_terminated: true,
            hangs_up: false,
        }
    }

    /// Makes a reply with this text. A JSON value is accepted too.
    pub fn text(text: impl ToString) -> Self {
        Self::of(Content::Chat { text: text.to_string(), tool_calls: Vec::new() })
    }

    pub fn tool_call(name: &str, arguments: Value) -> Self {
        Self::text("").and_tool_call(name, arguments)
    }

    pub fn and_tool_call(mut self, name: &str, arguments: Value) -> Self {
        if let Content::Chat { tool_calls, .. } = &mut self.content {
            tool_calls.push((name.into(), arguments));
        }
        self
    }

    pub fn embeddings(vectors: impl IntoIterator<Item = Vec<f32>>) -> Self {
        let data = vectors.into_iter().enumerate().map(|(index, vector)| json!({"index": index, "embedding": vector}));
        Self::raw(200, json!({"data": data.collect::<Vec<_>>()}).to_string())
    }

    /// Makes an error in the usual shape. It asks for an immediate retry, which keeps tests quick.
    pub fn error(status: u16, message: &str) -> Self {
        Self::raw(status, json!({"error": {"message": message}}).to_string()).header("retry-after-ms", "1")
    }

    /// Makes a stream with one event per item, sent unchanged.
    pub fn events(data: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::raw(200, data.into_iter().map(|data| format!("data: {}\n\n", data.to_string())).collect::<String>())
    }

    pub fn raw(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::of(Content::Raw { status, body: body.into() })
    }

    /// Closes the connection with no reply.
    pub fn hang_up() -> Self {
        Self { hangs_up: true, ..Self::of(Content::Nothing) }
    }

    /// Sets the finish reason by its Chat Completions name, such as `length`. It is translated for the other formats.
    pub fn finish(self, reason: &str) -> Self {
        Self { finish: Some(reason.into()), ..self }
    }

    /// Sets the model that the server reports, if it differs from the requested one.
    pub fn answered_by(self, model: &str) -> Self {
        Self { model: Some(model.into()), ..self }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    pub fn delay(self, delay: Duration) -> Self {
        Self { delay, ..self }
    }

    /// Answers with one JSON value, even if a stream was asked for.
    pub fn unstreamed(self) -> Self {
        Self { may_stream: false, ..self }
    }

    /// Sends only this many of the stream's events, and then ends the body as if nothing were wrong.
    pub fn first_events(self, count: usize) -> Self {
        Self { event_limit: count, ..self }
    }

    /// Leaves out the end of the body. The connection is then closed if `hangs_up`, and otherwise held open.
    pub fn unterminated(self, hangs_up: bool) -> Self {
        Self { is_terminated: false, hangs_up, ..self }
    }

    pub(crate) fn to_http(&self, request: &Received) -> Vec<u8> {
        let (status, chunks) = match &self.content {
            Content::Nothing => return Vec::new(),
            Content::Raw { status, body } => (*status, vec![body.clone()]),
            Content::Chat { text, tool_calls } => {
                let chat =
                    Chat { request, text, tool_calls, finish: self.finish.as_deref(), model: self.model.as_deref() };
                let parts = if self.may_stream && request.wants_stream() {
                    chat.events()
                } else {
                    vec![chat.whole().to_string()]
                };
                (200, parts.into_iter().take(self.event_limit).map(String::into_bytes).collect())
            }
        };
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {status} Fake\r\n{headers}");
        if let [body] = &chunks[..]
            && self.is_terminated
        {
            return [format!("{head}content-length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        }
        let mut bytes = format!("{head}transfer-encoding: chunked\r\n\r\n").into_bytes();
        for chunk in chunks.iter().chain(self.is_terminated.then_some(&Vec::new())) {
            bytes.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
        }
        bytes
    }
}
