//! What the library has for someone who is writing: a template, or passages to draw on.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use specprobe_authoring::scenarios::Passage;
use specprobe_formats::file::resolved;
use specprobe_indexer::{Filter, Found, Index};
use specprobe_store::Library;
use specprobe_types::Spec;

use crate::error::Result;
use crate::job::Job;
use crate::specs::{index, lookup};

const PASSAGES: usize = 5;
/// The most passages that are taken for a list of texts.
const PASSAGES_FOR_ALL: usize = 12;

/// Searches the library, leaving out drafts.
pub struct Retriever {
    library: Library,
    index: Arc<Index>,
    filter: Filter,
}

pub struct PassageQuery<'a> {
    pub text: &'a str,
    /// Files whose passages are not wanted.
    pub except: &'a [PathBuf],
}

impl Retriever {
    pub fn open(job: &Job) -> Result<Self> {
        let library = job.library_to_read()?;
        let filter = Filter { confirmed: true, ..Filter::default() };
        Ok(Self { index: index::open(job, &library)?, library, filter })
    }

    /// Returns the nearest spec, if it is close.
    pub fn template(&self, request: &str) -> Result<Option<Spec>> {
        let found = self.index.search(&self.library, &[request], &self.filter, 1)?;
        let Some(hit) = found.iter().flat_map(|found| &found.hits).find(|hit| hit.close) else { return Ok(None) };
        Ok(self.library.document(hit.entry.key)?.map(|document| document.spec))
    }

    /// Returns the nearest passages for each query.
    pub fn passages(&self, queries: &[PassageQuery]) -> Result<Vec<Vec<Passage>>> {
        let texts: Vec<_> = queries.iter().map(|query| query.text).collect();
        let most_excluded = queries.iter().map(|query| query.except.len()).max().unwrap_or(0);
        let found = self.index.passages(&self.library, &texts, &self.filter, PASSAGES + most_excluded)?;
        let passages = |(Found { hits }, query): (_, &PassageQuery)| {
            let except: HashSet<_> = query.except.iter().map(|path| resolved(path)).collect();
            let wanted = hits.into_iter().filter(|hit| !except.contains(&hit.entry.path)).take(PASSAGES);
            wanted.map(|hit| Passage { source: hit.entry.id, text: hit.passage.text }).collect()
        };
        Ok(found.into_iter().zip(queries).map(passages).collect())
    }
}

/// Returns the passages of reference documents that are nearest to any of the texts, each after its source.
/// Every text gets its best passage before any gets its second.
pub fn reference_passages(job: &Job, texts: &[String]) -> Result<Vec<(String, String)>> {
    let library = job.library_to_read()?;
    let entries = lookup::current_entries(job, &library)?;
    // Without such documents there is no need to load the embedding model.
    if !entries.iter().any(|entry| entry.reference) {
        return Ok(Vec::new());
    }
    let filter = Filter { confirmed: true, references_only: true, ..Filter::default() };
    let retriever = Retriever { index: index::open_on(job, &library, entries)?, library, filter };
    let found = retriever.passages(&texts.iter().map(|text| PassageQuery { text, except: &[] }).collect::<Vec<_>>())?;
    let by_rank = (0..PASSAGES).flat_map(|rank| found.iter().filter_map(move |passages| passages.get(rank)));
    let mut seen = HashSet::new();
    let distinct = by_rank.filter(|passage| seen.insert(&passage.text)).take(PASSAGES_FOR_ALL);
    Ok(distinct.map(|passage| (passage.source.clone(), passage.text.clone())).collect())
}
