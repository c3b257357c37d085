//! Values that many cases or trials have in common, kept in memory only once.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::ops::{Deref, DerefMut};
use std::slice;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The maximum number of values in a pool. Without a limit, values that never repeat would waste memory.
const POOL_SIZE: usize = 1 << 14;

/// A copy-on-write value. Clones share one allocation until one of them is changed.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shared<T>(Arc<T>);

/// Deduplicates values, so that equal ones share one allocation.
pub(crate) struct Pool<T> {
    hasher: RandomState,
    by_key: HashMap<u64, Shared<T>>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { hasher: RandomState::new(), by_key: HashMap::new() }
    }
}

impl<T: PartialEq> Pool<T> {
    /// Returns the pool's copy of `value`. Equal values must have the same `key`, and different values rarely should.
    pub fn share(&mut self, key: impl Hash, value: &Shared<T>) -> Shared<T> {
        let (key, has_room) = (self.hasher.hash_one(key), self.by_key.len() < POOL_SIZE);
        match self.by_key.get(&key) {
            Some(known) if known == value => return known.clone(),
            None if has_room => drop(self.by_key.insert(key, value.clone())),
            _ => {}
        }
        value.clone()
    }
}

impl<T> Shared<T> {
    /// Returns a number that is the same only for clones of one value.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl<T> FromIterator<T> for Shared<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<'a, T> IntoIterator for &'a Shared<Vec<T>> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T: Clone> IntoIterator for &'a mut Shared<Vec<T>> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
