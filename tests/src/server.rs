//! A model server on loopback whose replies a closure chooses. It speaks every wire format, streamed or not.

use std::io::{self, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

use crate::{Project, Received, Response};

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
    connections: AtomicUsize,
    stopped: AtomicBool,
}

impl FakeServer {
    /// Starts the server. `answer` is called on a separate thread per connection, so it may block.
    pub fn start(answer: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(State {
            answer: Box::new(answer),
            received: Mutex::default(),
            arrival: Condvar::new(),
            connections: AtomicUsize::new(0),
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

    /// Returns `http://127.0.0.1:PORT`.
    pub fn origin(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Returns the base address of the API.
    pub fn url(&self) -> String {
        format!("{}/v1", self.origin())
    }

    pub fn requests(&self) -> Vec<Received> {
        self.state.received.lock().unwrap().clone()
    }

    /// Returns the number of connections that have been opened.
    pub fn connections(&self) -> usize {
        self.state.connections.load(Ordering::SeqCst)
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
        self.connections.fetch_add(1, Ordering::SeqCst);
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
            (&stream).write_all(&response.to_http(&request))?;
            if response.hangs_up {
                break;
            }
        }
        Ok(())
    }
}
