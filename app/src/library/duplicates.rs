//! Finding the library's specs that are nearly identical.

use std::str::FromStr;

use serde::Serialize;
use specprobe_indexer::{Duplicate, LEAST_THRESHOLD, duplicates};
use specprobe_messages::{UiText, tr};

use super::search::{no_specs, rounded};
use crate::error::Result;
use crate::job::Job;
use crate::specs::lookup;

#[derive(Clone, Copy, Debug)]
pub struct DuplicatesRequest {
    pub threshold: Threshold,
}

/// The share of their wording that two specs must have in common. It is never too low for all pairs to be found.
#[derive(Clone, Copy, Debug)]
pub struct Threshold(f32);

#[derive(Debug)]
pub struct DuplicatesOutcome {
    /// The most alike come first.
    pub groups: Vec<DuplicateGroup>,
    /// How many specs were compared.
    pub specs: usize,
}

#[derive(Debug, Serialize)]
pub struct DuplicateGroup {
    pub specs: Vec<DuplicateSpec>,
}

#[derive(Debug, Serialize)]
pub struct DuplicateSpec {
    pub id: String,
    pub path: String,
    pub title: String,
    /// The share of wording that it has in common with the nearest other spec of its group.
    #[serde(serialize_with = "rounded")]
    pub similarity: f32,
}

impl FromStr for Threshold {
    type Err = UiText;

    fn from_str(text: &str) -> Result<Self, UiText> {
        let share = text.parse().ok().filter(|share| (LEAST_THRESHOLD..=1.0).contains(share));
        share.map(Self).ok_or_else(|| tr!(duplicates_bad_threshold, least = LEAST_THRESHOLD.to_string()))
    }
}

impl Job {
    pub fn duplicates(&self, request: DuplicatesRequest) -> Result<DuplicatesOutcome> {
        let library = self.library_to_read()?;
        let mut specs = lookup::current_entries(self, &library)?;
        specs.retain(|entry| !entry.reference);
        if specs.is_empty() {
            return Err(no_specs());
        }
        let member = |Duplicate { entry, similarity }| DuplicateSpec {
            id: entry.id.clone(),
            path: self.display(&entry.path),
            title: entry.title.clone(),
            similarity,
        };
        let groups = duplicates(&library, &specs, request.threshold.0, &self.cancel)?.into_iter();
        let groups = groups.map(|group| DuplicateGroup { specs: group.into_iter().map(member).collect() }).collect();
        Ok(DuplicatesOutcome { groups, specs: specs.len() })
    }
}
