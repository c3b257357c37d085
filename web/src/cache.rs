//! Caches values that are slow to compute. A stale value is recomputed at once if that is quick. Otherwise it is served
//! and marked as stale while a thread computes the new one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use specprobe_app::Result;

/// Jobs get as much stack as a main thread, as they do on the command line.
pub const STACK_BYTES: usize = 8 << 20;
/// A slow value is not recomputed for this multiple of the time that it took, which leaves most of the CPU to a run.
const REST: u32 = 2;

/// A cache of values `V`. Each has a stamp `S` that identifies the library state it was computed from.
pub struct Cache<S, V> {
    /// The most recently used comes last.
    slots: Mutex<Vec<(String, Shared<S, V>)>>,
    capacity: usize,
    /// How long a request waits for a new value when a stale one is available.
    patience: Duration,
}

pub struct Served<V> {
    pub value: Arc<V>,
    pub is_stale: bool,
}

type Shared<S, V> = Arc<Mutex<Slot<S, V>>>;

struct Slot<S, V> {
    made: Option<Made<S, V>>,
    maker: Option<JoinHandle<Result<Made<S, V>>>>,
}

struct Made<S, V> {
    stamp: S,
    value: Arc<V>,
    took: Duration,
    ended: Instant,
}

impl<S: PartialEq + Send + 'static, V: Send + Sync + 'static> Cache<S, V> {
    pub fn new(capacity: usize, patience: Duration) -> Self {
        Self { slots: Mutex::default(), capacity, patience }
    }

    /// Returns a value, and waits for it if there is none yet. `stamp` must be read before `make` reads anything.
    pub fn get(&self, key: &str, stamp: S, make: impl FnOnce() -> Result<V> + Send + 'static) -> Result<Served<V>> {
        Ok(self.serve(key, stamp, make, true)?.expect("it was waited for"))
    }

    /// Works like [`Self::get`], but returns `None` while the first value is being computed.
    pub fn get_if_ready(
        &self,
        key: &str,
        stamp: S,
        make: impl FnOnce() -> Result<V> + Send + 'static,
    ) -> Result<Option<Served<V>>> {
        self.serve(key, stamp, make, false)
    }

    fn serve(
        &self,
        key: &str,
        stamp: S,
        make: impl FnOnce() -> Result<V> + Send + 'static,
        waits_for_first: bool,
    ) -> Result<Option<Served<V>>> {
        let slot = self.slot(key);
        let Slot { made, maker } = &mut *locked(&slot);
        if let Some(finished) = maker.take_if(|maker| maker.is_finished()) {
            // After a failure there is no value, so the next request waits and gets the error itself.
            *made = finished.join().ok().and_then(Result::ok);
        }
        let mut is_stale = made.as_ref().is_none_or(|made| made.stamp != stamp);
        if is_stale && maker.is_none() {
            if made.as_ref().map_or(waits_for_first, |made| made.took <= self.patience) {
                (*made, is_stale) = (Some(Made::by(make, stamp)?), false);
            } else if made.as_ref().is_none_or(|made| made.ended.elapsed() > made.took * REST) {
                *maker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| Made::by(make, stamp)).ok();
            }
        }
        Ok(made.as_ref().map(|made| Served { value: made.value.clone(), is_stale }))
    }

    fn slot(&self, key: &str) -> Shared<S, V> {
        let mut slots = locked(&self.slots);
        let known = slots.iter().position(|(own, _)| own == key).map(|at| slots.remove(at).1);
        let slot = known.unwrap_or_else(|| Arc::new(Mutex::new(Slot { made: None, maker: None })));
        if slots.len() == self.capacity {
            slots.remove(0);
        }
        slots.push((key.into(), slot.clone()));
        slot
    }
}

impl<S, V> Made<S, V> {
    fn by(make: impl FnOnce() -> Result<V>, stamp: S) -> Result<Self> {
        let start = Instant::now();
        let value = Arc::new(make()?);
        Ok(Self { stamp, value, took: start.elapsed(), ended: Instant::now() })
    }
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use specprobe_messages::UiText;

    use super::*;

    fn slowly(value: u8) -> Result<u8> {
        std::thread::sleep(Duration::from_millis(1));
        Ok(value)
    }

    fn seen(served: Result<Served<u8>>) -> (u8, bool) {
        served.map(|served| (*served.value, served.is_stale)).unwrap()
    }

    #[test]
    fn a_quick_value_is_never_stale_and_the_least_recently_used_goes() {
        let cache = Cache::new(2, Duration::MAX);
        let get = |key, stamp, value| seen(cache.get(key, stamp, move || Ok(value)));
        assert_eq!([get("a", 1, 1), get("a", 1, 2), get("a", 2, 3)], [(1, false), (1, false), (3, false)]);
        assert_eq!([get("b", 1, 4).0, get("a", 2, 5).0, get("c", 1, 6).0], [4, 3, 6]);
        assert_eq!([get("a", 2, 7).0, get("b", 1, 8).0], [3, 8]);
    }

    #[test]
    fn a_slow_value_is_served_as_stale_until_the_new_one_is_made() {
        let (cache, (release, held)) = (Cache::new(1, Duration::ZERO), mpsc::channel());
        let held = Arc::new(Mutex::new(held));
        let get = || {
            let held = held.clone();
            seen(cache.get("a", 2, move || Ok(locked(&held).recv().unwrap())))
        };
        assert_eq!(seen(cache.get("a", 1, || slowly(1))), (1, false));
        assert_eq!(get(), (1, true));
        release.send(2).unwrap();
        assert_eq!(std::iter::repeat_with(get).find(|&seen| seen != (1, true)), Some((2, false)));
    }

    #[test]
    fn a_failure_in_the_background_reaches_a_later_request() {
        let cache = Cache::new(1, Duration::ZERO);
        cache.get("a", 1, || slowly(1)).unwrap();
        let mut answers = std::iter::repeat_with(|| cache.get("a", 2, || Err(UiText::verbatim("gone").into())));
        assert_eq!(answers.find_map(Result::err).unwrap().to_string(), "gone");
    }
}
