//! The answers of one trial, whose evidence may be kept out of memory until it is shown.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::{fmt, slice};

use super::verdict::Answer;
use crate::shared::Shared;

/// The answers to one criterion's probes.
pub type Answers = Shared<Vec<Answer>>;

/// Storage that keeps records out of memory until it is dropped.
pub trait Spill: Send + Sync {
    /// Adds a record, and returns its place.
    fn add(&self, record: &str) -> u64;

    fn read(&self, place: u64) -> String;
}

/// A trial's answers, indexed as `answers[criterion][probe]`.
///
/// In a compact trial, only the unscored answers have their evidence and quotes. [`Self::whole`] reads back the rest,
/// and so does any mutable access.
#[derive(Clone, Default)]
pub struct TrialAnswers {
    pub(super) held: Shared<Held>,
    /// The place of the whole answers in the spill, if there is one.
    pub(super) place: u64,
}

/// The part of a trial's answers that is in memory. Compact trials with the same verdicts share it.
#[derive(Clone, Default)]
pub(super) struct Held {
    pub lists: Vec<Answers>,
    pub spill: Option<Arc<dyn Spill>>,
}

impl TrialAnswers {
    /// Returns the answers with all their evidence.
    pub fn whole(&self) -> Cow<'_, [Answers]> {
        let parse = |json: String| serde_json::from_str(&json).expect("only answers are put in a spill");
        self.spilled().map_or(Cow::Borrowed(&self.held.lists), |json| Cow::Owned(parse(json)))
    }

    pub(super) fn is_compact(&self) -> bool {
        self.held.spill.is_some()
    }

    /// Returns the JSON of a compact trial's whole answers.
    pub(super) fn spilled(&self) -> Option<String> {
        Some(self.held.spill.as_ref()?.read(self.place))
    }
}

/// The spill is ignored, since only values from the same compactor are compared.
impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        self.lists == other.lists
    }
}

impl PartialEq for TrialAnswers {
    fn eq(&self, other: &Self) -> bool {
        self.whole() == other.whole()
    }
}

impl fmt::Debug for TrialAnswers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.whole().fmt(f)
    }
}

impl Deref for TrialAnswers {
    type Target = [Answers];

    fn deref(&self) -> &[Answers] {
        &self.held.lists
    }
}

impl DerefMut for TrialAnswers {
    fn deref_mut(&mut self) -> &mut [Answers] {
        if self.is_compact() {
            *self = self.whole().into_owned().into();
        }
        &mut self.held.lists
    }
}

impl From<Vec<Answers>> for TrialAnswers {
    fn from(lists: Vec<Answers>) -> Self {
        Self { held: Held { lists, spill: None }.into(), place: 0 }
    }
}

impl FromIterator<Answers> for TrialAnswers {
    fn from_iter<I: IntoIterator<Item = Answers>>(lists: I) -> Self {
        Vec::from_iter(lists).into()
    }
}

impl<'a> IntoIterator for &'a TrialAnswers {
    type Item = &'a Answers;
    type IntoIter = slice::Iter<'a, Answers>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a> IntoIterator for &'a mut TrialAnswers {
    type Item = &'a mut Answers;
    type IntoIter = slice::IterMut<'a, Answers>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
