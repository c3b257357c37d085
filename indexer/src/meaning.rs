//! Semantic search: embeds an index's cards, and compares a query with them.

use std::collections::HashSet;
use std::path::Path;

use specprobe_store::{Entry, Library};
use specprobe_types::text::fingerprint;

use crate::calibration::{self, Calibration};
use crate::card::{self, hash};
use crate::embedder::{Embedder, Role};
use crate::error::Result;
use crate::keywords::Filed;
use crate::lock::Lock;
use crate::progress::{Progress, Stage};
use crate::vectors::{Vector, Vectors};

/// The lowest cosine between two vectors of the same text at which they count as coming from the same model.
const SAME_MODEL: f32 = 0.98;
/// The number of texts per batch, per thread. It bounds the work that an interruption loses.
const TEXTS_AT_ONCE: usize = 64;

/// What to do when another process is embedding the library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfBusy {
    Wait,
    GoOn,
}

pub struct Meaning {
    pub embedder: Box<dyn Embedder>,
    vectors: Vectors,
    /// Each card's row, if it has a vector yet.
    rows: Vec<Option<u32>>,
    /// `None` while the file has no vectors from this embedder.
    calibration: Option<Calibration>,
}

/// The cards to embed, with the library and entries that hold their text.
pub struct Cards<'a> {
    pub library: &'a Library,
    pub entries: &'a [Entry],
    pub filed: &'a [Filed],
}

impl Meaning {
    /// Opens the vectors and embeds the cards that have none, unless the folder is read-only or busy. Also returns the
    /// number of texts embedded.
    pub fn open(
        folder: &Path,
        embedder: Box<dyn Embedder>,
        cards: &Cards,
        if_busy: IfBusy,
        progress: Progress,
    ) -> Result<(Self, usize)> {
        let path = folder.join(format!("{}.vectors", fingerprint(embedder.identity())));
        let lock = match if_busy {
            IfBusy::Wait => Lock::take(&path.with_extension("lock"), progress)?.ok(),
            IfBusy::GoOn => Lock::try_take(&path.with_extension("lock")).ok().flatten(),
        };
        let (mut vectors, mut embedded) = (Vectors::open(&path), 0);
        let is_usable = is_from(&vectors, &*embedder)?;
        if lock.is_some() {
            if !is_usable {
                let mut marks = Vec::new();
                for role in [Role::Document, Role::Query] {
                    marks.extend(embed(&*embedder, &calibration::texts(role), role)?);
                }
                vectors = vectors.replace(marks.iter().map(|(hash, vector)| (*hash, vector.view())))?;
            }
            embedded = fill(&vectors, &*embedder, cards, progress)?;
            if embedded > 0 {
                vectors = compact(Vectors::open(&path), cards.filed)?;
            }
        }
        let is_usable = is_usable || lock.is_some();
        let rows = cards.filed.iter().map(|card| vectors.row(card.summary).filter(|_| is_usable)).collect();
        Ok((Self { calibration: Calibration::of(&vectors), embedder, vectors, rows }, embedded))
    }

    /// Counts the cards that have no vector.
    pub fn missing(&self) -> usize {
        self.rows.iter().filter(|row| row.is_none()).count()
    }

    /// Returns a function from a card to its similarity: about 1 if it fits the query, about 0 if it is unrelated, and
    /// `None` if it has no vector.
    pub fn similarities(&self, query: &Vector) -> impl Fn(usize) -> Option<f32> {
        let cosines = self.vectors.cosines(query.view());
        move |card| Some(self.calibration?.similarity(cosines[self.rows[card]? as usize]))
    }
}

/// Returns whether the stored vectors came from this embedder. A server can swap the model behind a name, so one text
/// is embedded again and compared.
fn is_from(vectors: &Vectors, embedder: &dyn Embedder) -> Result<bool> {
    let [text, ..] = calibration::texts(Role::Document);
    let Some(row) = Calibration::of(vectors).and(vectors.row(hash(text))) else { return Ok(false) };
    let is_same = |(_, vector): &(_, Vector)| vector.view().cosine(vectors.get(row)) > SAME_MODEL;
    Ok(embedder.is_pinned() || embed(embedder, &[text], Role::Document)?.iter().all(is_same))
}

fn fill(vectors: &Vectors, embedder: &dyn Embedder, cards: &Cards, progress: Progress) -> Result<usize> {
    let lacking = cards.filed.iter().filter(|card| vectors.row(card.summary).is_none());
    let (mut wanted, mut entries): (HashSet<_>, Vec<_>) = lacking.map(|card| (card.summary, card.entry)).unzip();
    entries.sort_unstable();
    entries.dedup();
    let (total, at_once) = (wanted.len(), TEXTS_AT_ONCE * rayon::current_num_threads());
    let (mut waiting, mut done) = (Vec::new(), 0);
    for (position, &entry) in entries.iter().enumerate() {
        let made = cards
            .library
            .document(cards.entries[entry].key)?
            .map(|document| card::cards(&document))
            .unwrap_or_default();
        waiting.extend(made.into_iter().map(|card| card.summary).filter(|summary| wanted.remove(&hash(summary))));
        if waiting.len() >= at_once || position + 1 == entries.len() {
            for batch in std::mem::take(&mut waiting).chunks(at_once) {
                progress.report(Stage::Embed, done as u64, total as u64)?;
                vectors.append(&embed(
                    embedder,
                    &batch.iter().map(String::as_str).collect::<Vec<_>>(),
                    Role::Document,
                )?)?;
                done += batch.len();
            }
        }
    }
    Ok(done)
}

fn embed(embedder: &dyn Embedder, texts: &[&str], role: Role) -> Result<Vec<(u64, Vector)>> {
    Ok(texts
        .iter()
        .zip(embedder.embed(texts, role)?)
        .map(|(text, values)| (hash(text), Vector::new(&values)))
        .collect())
}

fn compact(vectors: Vectors, cards: &[Filed]) -> Result<Vectors> {
    if !vectors.is_wasteful(cards.len()) {
        return Ok(vectors);
    }
    let used = calibration::keys().chain(cards.iter().map(|card| card.summary));
    Ok(vectors.replace(used.filter_map(|hash| Some((hash, vectors.get(vectors.row(hash)?)))))?)
}
