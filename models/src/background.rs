//! Work that blocks, done on a thread of its own so that the wait for it can be given up.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use specprobe_types::{Cancel, Cancelled};

/// Its thread is never joined, since the work may block for ever.
pub(crate) struct Background<T>(Receiver<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || sender.send(work()).is_ok());
        Self(receiver)
    }

    /// Returns the result, or nothing if it does not come in time.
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
