//! A long-lived program, in any language, that answers one call at a time.
//!
//! It reads one line of JSON per call, starting with the greeting. It answers each with a line that starts with the
//! byte 0x1E and holds `{"value": …}` or `{"error": "…"}`. Any other output is ignored. An empty line asks it to exit.
//! If its input just ends, it should wait a moment, so that it is killed together with its children.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::Value;
use specprobe_messages::{UiText, tr};
use specprobe_types::Cancel;

use super::group::Group;
use super::log::Log;
use super::supervision::{Fault, Supervision};
use crate::Failure;
use crate::http::REPLY_LIMIT;

const REPLY_MARK: u8 = 0x1e;
/// The minimum time allowed for loading a function, however short the timeout for calls is.
const SHORTEST_START: Duration = Duration::from_secs(60);
/// How long a worker has to exit by itself, so that it can flush its files and traces.
const GRACE: Duration = Duration::from_secs(2);

/// How a worker is started.
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    /// The first request, which says what to load. A worker that answers it with an error cannot be used.
    pub greeting: Value,
}

pub(super) struct Worker {
    group: Group,
    process: Process,
    requests: Sender<String>,
    replies: Receiver<Heard>,
    log: Log,
}

/// A child process that is reaped on drop. In `Worker` it must be declared after the group, so that the group is killed
/// first.
struct Process(Child);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Value(Value),
    Error(String),
}

enum Heard {
    Reply(Reply),
    Flood,
    Nothing,
}

impl Worker {
    pub fn start(launch: &Launch, supervision: &Supervision) -> Result<Self, Fault> {
        let mut command = Command::new(&launch.program);
        command.args(&launch.arguments).current_dir(&launch.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::new().map_err(Fault::not_started)?;
        let mut child = group.spawn(&mut command).map_err(Fault::not_started)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three are piped");
        let ((requests, asked), (answer, replies)) = (mpsc::channel::<String>(), mpsc::channel());
        // The pipes may block forever, so a separate thread waits on them.
        std::thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            asked
                .iter()
                .all(|line| answer.send(exchange(&mut stdin, &mut stdout, line).unwrap_or(Heard::Nothing)).is_ok())
        });
        let worker = Self { group, process: Process(child), requests, replies, log: Log::of(stderr) };
        let patient = Supervision { timeout: supervision.timeout.max(SHORTEST_START), ..supervision.clone() };
        let greeted = worker.call(launch.greeting.to_string(), &patient);
        greeted.and_then(|(worker, loaded)| loaded.map(|_| worker)).map_err(|fault| match fault.failure {
            Failure::Cancelled => fault,
            _ => Fault { failure: Failure::Setup, ..fault },
        })
    }

    /// Makes one call, and returns the worker with its function's value or error. The outer error means that the worker
    /// itself is lost.
    pub fn call(mut self, request: String, supervision: &Supervision) -> Result<(Self, Result<Value, Fault>), Fault> {
        self.log.clear();
        let (started, _) = (Instant::now(), self.requests.send(request));
        loop {
            // A child of the worker can keep the pipe open, so also check whether the worker has exited.
            let heard = match self.replies.recv_timeout(Cancel::POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) if self.is_alive() => None,
                heard => Some(heard.unwrap_or(Heard::Nothing)),
            };
            match heard {
                _ if self.log.printed() > REPLY_LIMIT => return Err(Fault::flooded()),
                Some(Heard::Reply(Reply::Value(value))) => return Ok((self, Ok(value))),
                Some(Heard::Reply(Reply::Error(error))) => {
                    let message = UiText::verbatim(supervision.secrets.quote(error));
                    return Ok((self, Err(Fault::new(Failure::Crashed, message))));
                }
                Some(Heard::Flood) => return Err(Fault::flooded()),
                Some(Heard::Nothing) => return Err(self.why_silent(supervision)),
                None if started.elapsed() >= supervision.timeout => return Err(Fault::timed_out(supervision.timeout)),
                None => supervision.cancel.check()?,
            }
        }
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.0.try_wait(), Ok(None))
    }

    /// Asks the worker to exit, and then kills whatever it leaves running.
    pub fn dismiss(mut self, cancel: &Cancel) {
        self.group.list_strays();
        let _ = self.requests.send(String::new());
        self.wait_for_exit(cancel);
    }

    fn wait_for_exit(&mut self, cancel: &Cancel) -> Option<ExitStatus> {
        let started = Instant::now();
        while self.is_alive() && started.elapsed() < GRACE && cancel.sleep(Duration::from_millis(1)).is_ok() {}
        self.process.0.try_wait().ok()?
    }

    fn why_silent(mut self, supervision: &Supervision) -> Fault {
        let status = self.wait_for_exit(&supervision.cancel);
        drop(self.group);
        match (self.log.tail(&supervision.cancel), status) {
            (Err(cancelled), _) => cancelled.into(),
            (Ok(log), Some(status)) => supervision.ended(Failure::Crashed, status, log),
            (Ok(_), None) => Fault::new(Failure::Crashed, tr!(worker_closed_its_output)),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn exchange(input: &mut impl Write, output: &mut impl BufRead, request: String) -> io::Result<Heard> {
    input.write_all((request + "\n").as_bytes())?;
    let (mut output, mut line) = (output.take(REPLY_LIMIT), Vec::new());
    while output.read_until(b'\n', &mut line)? > 0 {
        if let [REPLY_MARK, reply @ .., b'\n'] = &line[..] {
            return Ok(Heard::Reply(
                serde_json::from_slice(reply).unwrap_or_else(|error| Reply::Error(error.to_string())),
            ));
        }
        line.clear();
    }
    Ok(if output.limit() == 0 { Heard::Flood } else { Heard::Nothing })
}
