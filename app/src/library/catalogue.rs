//! A snapshot of the library's specs, which can be listed and searched repeatedly without reading their files.

use std::sync::Arc;

use specprobe_indexer::{Filter, Index};
use specprobe_store::Entry;
use specprobe_types::text::fold;

use crate::error::Result;
use crate::job::Job;
use crate::specs::{index, lookup};

/// The most hits to take from the search index. They are listed after the specs that match by name.
const NEAREST: usize = 12;

pub struct SpecCatalogue {
    /// The specs in order of id, each with its id and title folded for matching.
    specs: Vec<(Entry, String)>,
    index: Option<Arc<Index>>,
}

#[derive(Clone, Debug)]
pub struct FindRequest {
    /// The words typed so far. An empty query matches every spec.
    pub query: String,
    pub skip: usize,
    pub take: usize,
}

#[derive(Debug)]
pub struct FoundSpecs {
    pub specs: Vec<FoundSpec>,
    /// The total number found, including those outside `skip` and `take`.
    pub all: usize,
}

#[derive(Debug)]
pub struct FoundSpec {
    pub entry: Entry,
    /// The spec's passage that is nearest to the query.
    pub passage: Option<String>,
    /// Whether its name contains the query's words, or it is likely to be about the same thing.
    pub is_close: bool,
    /// The pass rate in its latest run.
    pub pass_rate: Option<f64>,
}

impl SpecCatalogue {
    fn of(entries: impl IntoIterator<Item = Entry>, index: Option<Arc<Index>>) -> Self {
        let named = |entry: Entry| {
            let name = fold(&format!("{} {}", entry.id, entry.title));
            (entry, name)
        };
        Self { specs: entries.into_iter().filter(|entry| !entry.reference).map(named).collect(), index }
    }

    pub fn is_empty(&self) -> bool {
        self.specs.is_empty()
    }
}

impl Job {
    /// Builds a catalogue that finds specs only by name. It needs no index, so it is ready at once.
    pub fn catalogue_of_names(&self) -> Result<SpecCatalogue> {
        Ok(SpecCatalogue::of(lookup::current_entries(self, &self.library_to_read()?)?, None))
    }

    /// Builds a catalogue that also searches the specs' text. It may first have to download a model and embed them.
    pub fn catalogue(&self) -> Result<SpecCatalogue> {
        let index = index::open(self, &self.library_to_read()?)?;
        Ok(SpecCatalogue::of(index.entries().iter().cloned(), Some(index.clone())))
    }

    /// Finds the specs whose id or title contains every word of the query, followed by the nearest other specs.
    pub fn find_specs(&self, catalogue: &SpecCatalogue, request: FindRequest) -> Result<FoundSpecs> {
        let (library, query) = (self.library_to_read()?, request.query.trim());
        let folded = fold(query);
        let has_words = |name: &str| folded.split_whitespace().all(|word| name.contains(word));
        let named: Vec<_> =
            catalogue.specs.iter().filter(|(_, name)| has_words(name)).map(|(entry, _)| entry).collect();
        let hits = match &catalogue.index {
            Some(index) if !query.is_empty() && !catalogue.is_empty() => {
                index.search(&library, &[query], &Filter::default(), NEAREST)?.remove(0).hits
            }
            _ => Vec::new(),
        };
        let hit_of = |entry: &Entry| hits.iter().find(|hit| hit.entry.key == entry.key);
        let is_named = |entry: &Entry| named.iter().any(|other| other.key == entry.key);
        let (named_hits, other_hits): (Vec<_>, Vec<_>) = hits.iter().map(|hit| &hit.entry).partition(|it| is_named(it));
        let only_named = named.iter().copied().filter(|entry| hit_of(entry).is_none());
        let all = named.len() + other_hits.len();
        let found = |(position, entry): (usize, &Entry)| {
            Ok(FoundSpec {
                passage: hit_of(entry).map(|hit| hit.passage.text.clone()),
                is_close: position < named.len() || hit_of(entry).is_some_and(|hit| hit.close),
                pass_rate: library.latest_tally(&entry.id)?.pass_rate(),
                entry: entry.clone(),
            })
        };
        let ranked = named_hits.into_iter().chain(only_named).chain(other_hits).enumerate();
        Ok(FoundSpecs { specs: ranked.skip(request.skip).take(request.take).map(found).collect::<Result<_>>()?, all })
    }
}
