//! A model server on loopback whose replies a closure chooses. It speaks Chat Completions, Messages and embeddings.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::Project;

/// The key that [`Project::served_by`] puts in the environment.
pub const FAKE_KEY: &str = "sk-fake-7d41c09be2a35f68";
const PATIENCE: Duration = Duration::from_secs(120);

pub struct FakeServer {
    address: SocketAddr,
    state: Arc<State>,
}

struct State {
    answer: Box<dyn Fn(&Received) -> Response + Send + Sync>,
    received: Mutex<Vec<Received>>,
    arrival: Condvar,
    stopped: AtomicBool,
}

#[derive(Clone, Debug)]
pub struct Received {
    /// How many requests came before it.
    pub index: usize,
    pub path: String,
    /// Null unless it was JSON.
    pub body: Value,
    headers: Vec<(String, String)>,
}

/// A reply, put into the wire format of the request that it answers.
#[derive(Clone, Debug)]
pub struct Response {
    content: Content,
    headers: Vec<(String, String)>,
    delay: Duration,
    finish: Option<String>,
    model: Option<String>,
}

#[derive(Clone, Debug)]
enum Content {
    Chat { text: String, tool_calls: Vec<(String, Value)> },
    Raw { status: u16, body: Vec<u8> },
    HangUp,
}

impl FakeServer {
    /// `answer` is called on a thread of each connection's own, so it may block.
    pub fn start(answer: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(State {
            answer: Box::new(answer),
            received: Mutex::default(),
            arrival: Condvar::new(),
            stopped: AtomicBool::new(false),
        });
        let server = Self { address: listener.local_addr().unwrap(), state: state.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !state.stopped.load(Ordering::SeqCst)) {
                let state = state.clone();
                thread::spawn(move || state.serve(stream));
            }
        });
        server
    }

    /// Gives the responses in turn, and the last one from then on.
    pub fn scripted(responses: impl IntoIterator<Item = Response>) -> Self {
        let responses: Vec<_> = responses.into_iter().collect();
        Self::start(move |request| responses[request.index.min(responses.len() - 1)].clone())
    }

    /// `http://127.0.0.1:PORT`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The base address of its API.
    pub fn url(&self) -> String {
        format!("{}/v1", self.origin())
    }

    pub fn requests(&self) -> Vec<Received> {
        self.state.received.lock().unwrap().clone()
    }

    /// Returns once `count` requests have arrived in all.
    #[track_caller]
    pub fn wait_for(&self, count: usize) {
        let received = self.state.received.lock().unwrap();
        let arrived =
            self.state.arrival.wait_timeout_while(received, PATIENCE, |all| all.len() < count).unwrap().0.len();
        assert!(arrived >= count, "only {arrived} of {count} requests arrived");
    }
}

impl Drop for FakeServer {
    fn drop(&mut self) {
        self.state.stopped.store(true, Ordering::SeqCst);
        // Wakes the thread that accepts connections.
        let _ = TcpStream::connect(self.address);
    }
}

impl Project {
    /// Points `openai:` and `anthropic:` models at the server.
    pub fn served_by(self, server: &FakeServer) -> Self {
        self.env("OPENAI_BASE_URL", &server.url())
            .env("OPENAI_API_KEY", FAKE_KEY)
            .env("ANTHROPIC_BASE_URL", &server.origin())
            .env("ANTHROPIC_API_KEY", FAKE_KEY)
    }
}

impl State {
    fn serve(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(&stream);
        while let Some(mut request) = Received::read(&mut reader)? {
            {
                let mut received = self.received.lock().unwrap();
                request.index = received.len();
                received.push(request.clone());
            }
            self.arrival.notify_all();
            let response = (self.answer)(&request);
            thread::sleep(response.delay);
            let Some(bytes) = response.to_http(&request) else { break };
            (&stream).write_all(&bytes)?;
        }
        Ok(())
    }
}

impl Received {
    fn read(reader: &mut impl BufRead) -> io::Result<Option<Self>> {
        let head: Vec<_> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(None) };
        let fields = head[1..].iter().filter_map(|line| line.split_once(':'));
        let headers = fields.map(|(name, value)| (name.to_lowercase(), value.trim().into())).collect();
        let mut request = Self { index: 0, path: path.into(), body: Value::Null, headers };
        let length = request.header("content-length").map_or(0, |length| length.parse().unwrap());
        let mut body = Vec::new();
        if reader.take(length).read_to_end(&mut body)? < length as usize {
            return Ok(None);
        }
        request.body = serde_json::from_slice(&body).unwrap_or_default();
        Ok(Some(request))
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    pub fn model(&self) -> &str {
        self.body["model"].as_str().unwrap_or_default()
    }

    pub fn system(&self) -> String {
        text_of(
            self.messages().find(|message| message["role"] == "system").map_or(&self.body["system"], |m| &m["content"]),
        )
    }

    /// The text of the last message, be it the user's or a tool's result.
    pub fn prompt(&self) -> String {
        self.messages().last().map(|message| text_of(&message["content"])).unwrap_or_default()
    }

    /// The texts to embed.
    pub fn inputs(&self) -> Vec<&str> {
        self.body["input"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }

    fn messages(&self) -> impl Iterator<Item = &Value> {
        self.body["messages"].as_array().into_iter().flatten()
    }
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            blocks.iter().map(|block| text_of(block.get("text").unwrap_or(&block["content"]))).collect()
        }
        _ => String::new(),
    }
}

impl Response {
    fn of(content: Content) -> Self {
        Self { content, headers: Vec::new(), delay: Duration::ZERO, finish: None, model: None }
    }

    /// The model says this. A JSON value will do too.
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

    /// An error in the usual shape. It asks for an immediate retry, which keeps tests quick.
    pub fn error(status: u16, message: &str) -> Self {
        Self::raw(status, json!({"error": {"message": message}}).to_string()).header("retry-after-ms", "1")
    }

    pub fn raw(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::of(Content::Raw { status, body: body.into() })
    }

    /// Closes the connection with no reply.
    pub fn hang_up() -> Self {
        Self::of(Content::HangUp)
    }

    /// In Chat Completions' words, such as `length` or `content_filter`; translated for Messages.
    pub fn finish(self, reason: &str) -> Self {
        Self { finish: Some(reason.into()), ..self }
    }

    /// The model that the server says answered, if not the one asked for.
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

    fn to_http(&self, request: &Received) -> Option<Vec<u8>> {
        let (status, body) = match &self.content {
            Content::HangUp => return None,
            Content::Raw { status, body } => (*status, body.clone()),
            Content::Chat { text, tool_calls } => (200, self.chat(request, text, tool_calls).to_string().into()),
        };
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {status} Fake\r\ncontent-length: {}\r\n{headers}\r\n", body.len());
        Some([head.into_bytes(), body].concat())
    }

    /// Every reply reports 10 tokens in and 5 out.
    fn chat(&self, request: &Received, text: &str, tool_calls: &[(String, Value)]) -> Value {
        let (id, model) = (format!("reply-{}", request.index), self.model.as_deref().unwrap_or(request.model()));
        let finish = self.finish.as_deref().unwrap_or(if tool_calls.is_empty() { "stop" } else { "tool_calls" });
        let calls = tool_calls
            .iter()
            .enumerate()
            .map(|(n, (name, input))| (format!("call-{}-{n}", request.index), name, input));
        if request.path.ends_with("/messages") {
            let stop_reason = match finish {
                "stop" => "end_turn",
                "length" => "max_tokens",
                "tool_calls" => "tool_use",
                "content_filter" => "refusal",
                other => other,
            };
            let uses =
                calls.map(|(id, name, input)| json!({"type": "tool_use", "id": id, "name": name, "input": input}));
            let said = (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
            let content: Vec<_> = said.into_iter().chain(uses).collect();
            let usage = json!({"input_tokens": 10, "output_tokens": 5});
            return json!({"id": id, "model": model, "content": content, "stop_reason": stop_reason, "usage": usage});
        }
        let calls = calls.map(|(id, name, input)| {
            json!({"id": id, "type": "function", "function": {"name": name, "arguments": input.to_string()}})
        });
        let message = json!({"role": "assistant", "content": text, "tool_calls": calls.collect::<Vec<_>>()});
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 5});
        json!({"id": id, "model": model, "choices": [{"message": message, "finish_reason": finish}], "usage": usage})
    }
}
