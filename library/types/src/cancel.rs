//! Cancelling a job without ending the process.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A cancellation flag that a front end sets and a job checks. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<(Mutex<bool>, Condvar)>);

/// The job was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Cancel {
    /// How long a job may wait on a socket or a program before it checks the flag again.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

    pub fn cancel(&self) {
        *self.flag() = true;
        self.0.1.notify_all();
    }

    pub fn is_cancelled(&self) -> bool {
        *self.flag()
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Sleeps for `duration`, or until the job is cancelled.
    pub fn sleep(&self, duration: Duration) -> Result<(), Cancelled> {
        drop(self.0.1.wait_timeout_while(self.flag(), duration, |is_cancelled| !*is_cancelled));
        self.check()
    }

    fn flag(&self) -> MutexGuard<'_, bool> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
