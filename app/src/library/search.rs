//! Finds the specs nearest to a text or to another spec.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_indexer::{Filter, Found, Hit, Index, Passage, likeness};
use specprobe_messages::tr;
use specprobe_store::{Entry, Library};
use specprobe_types::text::Language;
use specprobe_types::{Cancel, Format, Problem};

use crate::error::{Error, Result};
use crate::job::Job;
use crate::project::Project;
use crate::specs::index;

/// The number of queries per batch. It bounds memory, and the wait for the first answer.
const QUERIES_AT_ONCE: usize = 256;

#[derive(Clone, Debug)]
pub enum Query {
    Text(String),
    /// A file with one query per line.
    File(PathBuf),
    /// The file or id of a spec to find similar specs for.
    Like(String),
}

/// A search. An empty list of formats or folders allows all of them.
#[derive(Clone, Debug)]
pub struct SearchRequest {
    pub query: Query,
    /// The number of hits per query.
    pub top: usize,
    pub formats: Vec<Format>,
    pub language: Option<Language>,
    pub folders: Vec<PathBuf>,
    /// Whether to search passages, including those of reference documents.
    pub reference: bool,
    /// Whether to return no hits, rather than an error, if there are no specs to search.
    pub allow_empty: bool,
}

/// The answer to one query.
#[derive(Debug, Serialize)]
pub struct SearchResult {
    pub query: String,
    /// Whether the best hit is likely to be about the same thing as the query.
    pub close: bool,
    pub by_meaning: bool,
    pub hits: Vec<SearchHit>,
}

#[derive(Debug, Serialize)]
pub struct SearchHit {
    pub id: String,
    pub path: String,
    pub title: String,
    pub format: Format,
    pub language: Language,
    #[serde(serialize_with = "rounded")]
    pub score: f32,
    pub close: bool,
    pub passage: Passage,
    /// The spec's pass rate in its latest run.
    pub pass_rate: Option<f64>,
}

/// Yields one result per query, searching in batches.
pub struct SearchResults {
    project: Arc<Project>,
    cancel: Cancel,
    library: Library,
    index: Arc<Index>,
    filter: Filter,
    request: SearchRequest,
    unasked: std::vec::IntoIter<String>,
    answered: VecDeque<(String, Found)>,
}

impl SearchRequest {
    /// Creates a request that searches all specs.
    pub fn new(query: Query, top: usize) -> Self {
        let (formats, folders) = (Vec::new(), Vec::new());
        Self { query, top, formats, language: None, folders, reference: false, allow_empty: false }
    }
}

impl Job {
    pub fn search(&self, request: SearchRequest) -> Result<SearchResults> {
        let (mut queries, except) = match &request.query {
            Query::Text(text) => (vec![text.clone()], None),
            Query::File(path) => {
                let text = file::read(&self.path(path)?, self.loader.encoding, DOCUMENT_LIMIT)?;
                (text.lines().map(String::from).collect(), None)
            }
            Query::Like(name) => self.spec(name).map(|spec| (vec![likeness(&spec)], Some(spec.id)))?,
        };
        queries.retain(|query| !query.trim().is_empty());
        if queries.is_empty() {
            return Err(Error::nothing_to_do(tr!(search_query_empty), tr!(search_query_empty_help)));
        }
        let real = |folder: &PathBuf| -> Result<_> {
            let unreadable = |cause: std::io::Error| tr!(search_folder_unreadable, cause = cause.to_string());
            Ok(self.path(folder)?.canonicalize().map_err(|cause| Problem::new(folder, unreadable(cause)))?)
        };
        let folders = request.folders.iter().map(real).collect::<Result<Vec<_>>>()?;
        let filter = Filter {
            formats: request.formats.clone(),
            language: request.language,
            folders,
            except,
            ..Filter::default()
        };

        let library = self.library_to_read()?;
        let index = index::open(self, &library)?;
        if !request.allow_empty {
            let mut searched = index.entries().iter().filter(|entry| request.reference || !entry.reference).peekable();
            searched.peek().ok_or_else(no_specs)?;
            if !searched.any(|entry| filter.allows(entry)) {
                return Err(Error::nothing_to_do(tr!(search_filters_leave_none), tr!(search_filters_leave_none_help)));
            }
        }
        let (project, cancel) = (self.project.clone(), self.cancel.clone());
        let (unasked, answered) = (queries.into_iter(), VecDeque::new());
        Ok(SearchResults { project, cancel, library, index, filter, request, unasked, answered })
    }
}

impl Iterator for SearchResults {
    type Item = Result<SearchResult>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.answered.is_empty()
            && self.unasked.len() > 0
            && let Err(error) = self.answer_batch()
        {
            return Some(Err(error));
        }
        self.answered.pop_front().map(|(query, found)| self.result(&query, found))
    }
}

impl SearchResults {
    fn answer_batch(&mut self) -> Result<()> {
        let batch: Vec<_> = self.unasked.by_ref().take(QUERIES_AT_ONCE).collect();
        self.cancel.check()?;
        let find = if self.request.reference { Index::passages } else { Index::search };
        let texts: Vec<_> = batch.iter().map(|query| query.trim()).collect();
        let found = find(&self.index, &self.library, &texts, &self.filter, self.request.top)?;
        self.answered.extend(batch.into_iter().zip(found));
        Ok(())
    }

    fn result(&self, query: &str, found: Found) -> Result<SearchResult> {
        let hit = |Hit { entry, score, close, passage }| {
            let Entry { id, path, title, format, language, .. } = entry;
            let (path, pass_rate) = (self.project.display(&path), self.library.latest_tally(&id)?.pass_rate());
            Ok(SearchHit { id, path, title, format, language, score, close, passage, pass_rate })
        };
        Ok(SearchResult {
            query: if let Query::Like(name) = &self.request.query { name } else { query.trim() }.into(),
            close: found.is_close(),
            by_meaning: self.index.embedder().is_some(),
            hits: found.hits.into_iter().map(hit).collect::<Result<_>>()?,
        })
    }
}

pub(super) fn no_specs() -> Error {
    Error::nothing_to_do(tr!(library_has_no_specs), tr!(library_has_no_specs_help))
}

/// Serialises a score rounded to four decimal places.
pub(super) fn rounded<S: Serializer>(score: &f32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((f64::from(*score) * 1e4).round() / 1e4)
}
