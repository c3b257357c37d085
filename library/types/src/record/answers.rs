//! The answers to one criterion's probes. In a large run most such lists are identical, so trials share them.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::{Deref, DerefMut};
use std::slice;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::verdict::Answer;

/// The maximum number of lists in a pool. Without a limit, evidence that never repeats would waste memory.
const POOL_SIZE: usize = 1 << 15;

/// A shared, copy-on-write list of answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Answers(Arc<Vec<Answer>>);

/// Deduplicates answer lists, so that equal lists share one allocation.
#[derive(Default)]
pub struct AnswerPool {
    hasher: RandomState,
    by_evidence: HashMap<u64, Answers>,
}

impl AnswerPool {
    pub fn share(&mut self, lists: &mut [Answers]) {
        for answers in lists.iter_mut().filter(|answers| Arc::strong_count(&answers.0) == 1) {
            let hash = |hash: u64, answer: &Answer| self.hasher.hash_one((hash, &answer.evidence, &answer.quote));
            let key = answers.iter().fold(0, hash);
            match self.by_evidence.get(&key) {
                Some(known) if known == answers => *answers = known.clone(),
                None if self.by_evidence.len() < POOL_SIZE => drop(self.by_evidence.insert(key, answers.clone())),
                _ => {}
            }
        }
    }
}

impl Deref for Answers {
    type Target = [Answer];

    fn deref(&self) -> &[Answer] {
        &self.0
    }
}

impl DerefMut for Answers {
    fn deref_mut(&mut self) -> &mut [Answer] {
        Arc::make_mut(&mut self.0).as_mut_slice()
    }
}

impl From<Vec<Answer>> for Answers {
    fn from(answers: Vec<Answer>) -> Self {
        Self(answers.into())
    }
}

impl FromIterator<Answer> for Answers {
    fn from_iter<I: IntoIterator<Item = Answer>>(answers: I) -> Self {
        Vec::from_iter(answers).into()
    }
}

impl<'a> IntoIterator for &'a Answers {
    type Item = &'a Answer;
    type IntoIter = slice::Iter<'a, Answer>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut Answers {
    type Item = &'a mut Answer;
    type IntoIter = slice::IterMut<'a, Answer>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
