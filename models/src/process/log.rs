//! Collects a program's standard error, keeping only the end.

use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use specprobe_types::{Cancel, Cancelled};

use crate::background::Background;

const KEPT_BYTES: usize = 64 * 1024;
const WAIT: Duration = Duration::from_secs(1);

pub(super) struct Log {
    tail: Arc<Mutex<Tail>>,
    reading: Background<()>,
}

#[derive(Default)]
struct Tail {
    bytes: Vec<u8>,
    printed: u64,
}

impl Log {
    pub fn of(mut stream: impl Read + Send + 'static) -> Self {
        let tail = Arc::<Mutex<Tail>>::default();
        let shared = tail.clone();
        let reading = Background::start(move || {
            let mut chunk = vec![0; KEPT_BYTES];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                let Tail { bytes, printed } = &mut *lock(&shared);
                bytes.drain(..bytes.len().saturating_sub(KEPT_BYTES));
                bytes.extend(&chunk[..length]);
                *printed += length as u64;
            }
        });
        Self { tail, reading }
    }

    pub fn clear(&self) {
        *lock(&self.tail) = Tail::default();
    }

    /// Returns the number of bytes printed since the log was last cleared.
    pub fn printed(&self) -> u64 {
        lock(&self.tail).printed
    }

    /// Returns the end of the log of a program that has exited. It waits only briefly, since a child process may still
    /// hold the stream open.
    pub fn tail(self, cancel: &Cancel) -> Result<String, Cancelled> {
        self.reading.wait(WAIT, cancel)?;
        Ok(String::from_utf8_lossy(&lock(&self.tail).bytes).into())
    }
}

fn lock(tail: &Mutex<Tail>) -> MutexGuard<'_, Tail> {
    tail.lock().unwrap_or_else(PoisonError::into_inner)
}
