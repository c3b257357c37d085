//! Runs blocking work on its own thread, so that the caller can stop waiting for it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use specprobe_types::{Cancel, Cancelled};

/// Work in progress. Its thread is never joined, since the work may block forever.
pub(crate) struct Background<T>(Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()).is_ok());
        Self(receiver)
    }

    /// Waits for the result. Returns `None` on a timeout.
    pub fn wait(self, timeout: Duration, cancel: &Cancel) -> Result<Option<T>, Cancelled> {
        let started = Instant::now();
        loop {
            cancel.check()?;
            match self.0.recv_timeout(Cancel::POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) if started.elapsed() < timeout => {}
                outcome => return Ok(outcome.ok()),
            }
        }
    }
}
