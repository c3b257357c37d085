//! Caches compiled patterns and schemas, so that each is compiled once however many cases use it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

const MOST_KEPT: usize = 4096;

pub(crate) struct Memo<T>(Mutex<BTreeMap<String, Arc<T>>>);

impl<T> Memo<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn get(&self, source: &str, compile: impl FnOnce() -> T) -> Arc<T> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept.get(source) {
            return known.clone();
        }
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.entry(source.into()).or_insert(compile().into()).clone()
    }
}
