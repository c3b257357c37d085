//! Opens and searches a library's index.

use std::path::PathBuf;

use rayon::prelude::*;
use specprobe_store::{Document, Entry, Library};
use specprobe_types::Format;
use specprobe_types::text::Language;

use crate::embedder::{Embedder, Role};
use crate::error::Result;
use crate::keywords::Keywords;
use crate::meaning::{Cards, IfBusy, Meaning};
use crate::passage::{PASSAGE_BYTES, Passage, opening, passages};
use crate::progress::Progress;
use crate::rank::{Field, Wording};
use crate::vectors::Vector;

const FOLDER: &str = "index";
/// The length limit of a query. The rest of a longer one is ignored.
const QUERY_BYTES: usize = 4096;
/// The number of queries per batch. It bounds memory, since each query holds a score per card until it is ranked.
const QUERIES_AT_ONCE: usize = 64;
/// How many extra cards to rank when drafts will be filtered out afterwards.
const SPARE_FOR_DRAFTS: usize = 20;
/// The score at which a hit is close, in a library of one spec. The best of many specs scores higher by chance, so the
/// threshold rises with the logarithm of their number.
const CLOSE: f32 = 0.7;
const CLOSE_RISE: f32 = 0.03;
/// The score at which a hit is close when there are no vectors.
const CLOSE_BY_WORDS: f32 = 0.3;
/// The similarity assumed for a card that has no vector yet. It is typical of a query's hits.
const UNKNOWN_SIMILARITY: f32 = 0.6;

/// Narrows a search. An empty list allows everything.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub formats: Vec<Format>,
    pub language: Option<Language>,
    /// The folders to search, as absolute paths.
    pub folders: Vec<PathBuf>,
    /// The id of an entry to leave out.
    pub except: Option<String>,
    /// Whether to leave out drafts.
    pub confirmed: bool,
    /// Whether to search only reference documents.
    pub references_only: bool,
}

impl Filter {
    pub fn allows(&self, entry: &Entry) -> bool {
        (self.formats.is_empty() || self.formats.contains(&entry.format))
            && self.language.is_none_or(|language| language == entry.language)
            && (self.folders.is_empty() || self.folders.iter().any(|folder| entry.path.starts_with(folder)))
            && (entry.reference || !self.references_only)
            && self.except.as_ref().is_none_or(|id| *id != entry.id)
    }
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub entry: Entry,
    pub score: f32,
    /// Whether it is likely to be about the same thing as the query.
    pub close: bool,
    pub passage: Passage,
}

/// The answer to one query.
#[derive(Clone, Debug)]
pub struct Found {
    /// The hits, best first.
    pub hits: Vec<Hit>,
}

impl Found {
    pub fn is_close(&self) -> bool {
        self.hits.first().is_some_and(|hit| hit.close)
    }
}

pub struct Index {
    folder: PathBuf,
    entries: Vec<Entry>,
    keywords: Keywords,
    specs: Field,
    everything: Field,
    meaning: Option<Meaning>,
}

impl Index {
    /// Opens the index and updates it to hold exactly these entries. It searches by keyword until it is given an
    /// embedder.
    pub fn open(library: &Library, entries: Vec<Entry>, progress: Progress) -> Result<Self> {
        let folder = library.folder().join(FOLDER);
        let keywords = Keywords::open(&folder.join("keywords"), library, &entries, progress)?;
        let specs = Field::new(&keywords, |entry| (!entries[entry].reference).then_some(false));
        let everything = Field::new(&keywords, |entry| Some(entries[entry].reference));
        Ok(Self { folder, entries, keywords, specs, everything, meaning: None })
    }

    /// Attaches an embedder, and embeds whatever has no vector from it yet. Returns the number of texts embedded.
    pub fn use_embedder(
        &mut self,
        library: &Library,
        embedder: Box<dyn Embedder>,
        if_busy: IfBusy,
        progress: Progress,
    ) -> Result<usize> {
        let cards = Cards { library, entries: &self.entries, filed: &self.keywords.cards };
        let (meaning, embedded) = Meaning::open(&self.folder, embedder, &cards, if_busy, progress)?;
        self.meaning = Some(meaning);
        Ok(embedded)
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn embedder(&self) -> Option<&dyn Embedder> {
        self.meaning.as_ref().map(|meaning| &*meaning.embedder)
    }

    /// Counts the specs that are missing from the index because the library's copy of them is out of date.
    pub fn left_out(&self) -> usize {
        self.entries.iter().filter(|entry| !entry.reference).count() - self.specs.size
    }

    /// Counts the specs and passages that can be found only by keyword.
    pub fn without_vectors(&self) -> usize {
        self.meaning.as_ref().map_or(self.keywords.cards.len(), Meaning::missing)
    }

    /// Returns the nearest specs for each query.
    pub fn search(&self, library: &Library, queries: &[&str], filter: &Filter, top: usize) -> Result<Vec<Found>> {
        self.find(library, queries, &self.specs, filter, top)
    }

    /// Returns the nearest passages for each query. A reference document can give several, and a spec only its best.
    pub fn passages(&self, library: &Library, queries: &[&str], filter: &Filter, top: usize) -> Result<Vec<Found>> {
        self.find(library, queries, &self.everything, filter, top)
    }

    fn find(
        &self,
        library: &Library,
        texts: &[&str],
        field: &Field,
        filter: &Filter,
        top: usize,
    ) -> Result<Vec<Found>> {
        let mut found = Vec::new();
        for texts in texts.chunks(QUERIES_AT_ONCE) {
            let texts: Vec<_> = texts.iter().map(|text| opening(text.trim(), QUERY_BYTES)).collect();
            let (vectors, wordings) = rayon::join(|| self.vectors(&texts), || self.wordings(&texts, field));
            let (vectors, wordings) = (vectors?, wordings?);
            let depth = top.saturating_add(if filter.confirmed { SPARE_FOR_DRAFTS } else { 0 });
            let rank = |(vector, wording): (&Option<_>, _)| self.rank(vector.as_ref(), wording, field, filter, depth);
            let rankings: Vec<_> = vectors.par_iter().zip(&wordings).map(rank).collect();
            for (ranked, wording) in rankings.into_iter().zip(&wordings) {
                let hit = |(card, score, document)| self.hit(card, score, document, wording);
                let hits = self.read(library, ranked, filter, top)?.into_par_iter().filter_map(hit).collect();
                found.push(Found { hits });
            }
        }
        Ok(found)
    }

    /// Loads the documents of the best `top` cards, skipping unwanted drafts and any that changed since the index was
    /// opened.
    fn read(
        &self,
        library: &Library,
        ranked: Vec<(usize, f32)>,
        filter: &Filter,
        top: usize,
    ) -> Result<Vec<(usize, f32, Document)>> {
        let read = |(card, score)| {
            let is_wanted =
                |found: &Document| found.entry == *self.entry(card) && !(filter.confirmed && found.spec.draft);
            Ok(library.document(self.entry(card).key)?.filter(is_wanted).map(|document| (card, score, document)))
        };
        ranked.into_iter().map(read).filter_map(Result::transpose).take(top).collect()
    }

    /// Embeds the queries. A query gets `None` if it is empty or there is no embedder.
    fn vectors(&self, texts: &[&str]) -> Result<Vec<Option<Vector>>> {
        let said: Vec<_> = texts.iter().copied().filter(|text| !text.is_empty()).collect();
        let embedded =
            self.embedder().map(|embedder| embedder.embed(&said, Role::Query)).transpose()?.unwrap_or_default();
        let mut vectors = embedded.iter().map(|values| Vector::new(values));
        Ok(texts.iter().map(|text| if text.is_empty() { None } else { vectors.next() }).collect())
    }

    fn wordings(&self, texts: &[&str], field: &Field) -> Result<Vec<Wording>> {
        let translations = self.embedder().map(|embedder| embedder.translate(texts)).transpose()?.unwrap_or_default();
        let wording = |(position, text): (usize, &&str)| {
            let translations = translations.get(position).map_or(&[][..], Vec::as_slice);
            Wording::of(text, translations, self.meaning.is_some(), &self.keywords, field)
        };
        texts.par_iter().enumerate().map(wording).collect()
    }

    /// Returns the best `top` cards with their scores.
    fn rank(
        &self,
        vector: Option<&Vector>,
        wording: &Wording,
        field: &Field,
        filter: &Filter,
        top: usize,
    ) -> Vec<(usize, f32)> {
        let similarities = self.meaning.as_ref().zip(vector).map(|(meaning, vector)| meaning.similarities(vector));
        let score = |card: usize| {
            let words = wording.scores[card];
            match similarities.as_ref().map(|similarity| similarity(card)) {
                Some(Some(similarity)) => Some(wording.meaning_weight * similarity + words),
                Some(None) => (words > 0.0).then_some(wording.meaning_weight * UNKNOWN_SIMILARITY + words),
                None => (words > 0.0).then_some(words),
            }
        };
        let place = |card: usize| (self.keywords.cards[card].entry, self.keywords.cards[card].number);
        let better = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then_with(|| place(a.0).cmp(&place(b.0)));
        let (mut best, mut bar) = (Vec::new(), f32::NEG_INFINITY);
        for card in (0..self.keywords.cards.len()).filter(|&card| field.holds(card)) {
            let Some(score) = score(card).filter(|&score| score >= bar && filter.allows(self.entry(card))) else {
                continue;
            };
            best.push((card, score));
            if best.len() / 2 > top {
                bar = best.select_nth_unstable_by(top, better).1.1;
                best.truncate(top);
            }
        }
        best.sort_unstable_by(better);
        best.truncate(top);
        best
    }

    fn entry(&self, card: usize) -> &Entry {
        &self.entries[self.keywords.cards[card].entry]
    }

    fn hit(&self, card: usize, score: f32, document: Document, wording: &Wording) -> Option<Hit> {
        let mut passages = passages(&document).into_iter();
        let passage = if document.entry.reference {
            passages.nth(self.keywords.cards[card].number)
        } else {
            let weighed = passages.map(|passage| (wording.weigh(&passage.text), passage));
            let best = weighed.filter(|(weight, _)| *weight > 0.0).min_by(|a, b| b.0.total_cmp(&a.0));
            let goal = || Passage {
                text: opening(&document.spec.goal, PASSAGE_BYTES).into(),
                line: document.spec.source.line,
            };
            Some(best.map_or_else(goal, |(_, passage)| passage))
        };
        Some(Hit { passage: passage?, entry: document.entry, score, close: score >= self.least_close() })
    }

    fn least_close(&self) -> f32 {
        if self.meaning.is_some() { CLOSE + CLOSE_RISE * (self.entries.len() as f32).ln() } else { CLOSE_BY_WORDS }
    }
}
