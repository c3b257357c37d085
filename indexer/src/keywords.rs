//! The full-text index, built on tantivy. It also serves as the list of cards.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use specprobe_messages::tr;
use specprobe_store::{Document, Entry, Library};
use specprobe_types::text::is_han;
use tantivy::merge_policy::LogMergePolicy;
use tantivy::schema::{FAST, Field, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{IndexWriter, SegmentReader, TantivyDocument, Term};

use crate::card::{self, Card};
use crate::error::{IndexError, Result};
use crate::lock::Lock;
use crate::progress::{Progress, Stage};
use crate::terms::{is_character, phrases, terms};

const WRITER_MEMORY: usize = 64 << 20;
const FOOTER_BYTES: u64 = 8;
const DOCUMENTS_AT_ONCE: usize = 64;
/// The names of the fields, in the order of their ids.
const TEXTS: [&str; 2] = ["words", "characters"];
const NUMBERS: [&str; 4] = ["stamp", "number", "summary", "length"];
const WORDS: Field = Field::from_field_id(0);
const CHARACTERS: Field = Field::from_field_id(1);
const STAMP: Field = Field::from_field_id(2);

/// The index's record of one card.
#[derive(Clone, Copy)]
pub struct Filed {
    /// The index of its entry.
    pub entry: usize,
    /// Its index among that entry's cards.
    pub number: usize,
    /// The hash of its summary.
    pub summary: u64,
    /// Its length in terms.
    pub length: u32,
}

pub struct Keywords {
    /// Each segment, with a map from its documents to indices in `cards`. Deleted and stale documents map to `None`.
    segments: Vec<(SegmentReader, Vec<Option<u32>>)>,
    pub cards: Vec<Filed>,
}

impl Keywords {
    /// Brings the index in `folder` up to date with `entries`. If the folder cannot be written, builds an index in
    /// memory.
    pub fn open(folder: &Path, library: &Library, entries: &[Entry], progress: Progress) -> Result<Self> {
        let stamps = entries.par_iter().enumerate().map(|(position, entry)| (card::stamp(entry), position)).collect();
        let wanted = Wanted { library, entries, stamps, progress };
        let lock = Library::exists(library.folder()).then(|| Lock::take(&folder.with_extension("lock"), progress));
        let lock = lock.transpose()?.and_then(Result::ok);
        // Cancelling does not mean that the index is damaged, so it must not cause a rebuild.
        let has_failed = |updated: &Result<_>| !matches!(updated, Ok(_) | Err(IndexError::Cancelled));
        let mut updated = wanted.update(open_intact(folder));
        if has_failed(&updated) && lock.is_some() {
            updated = wanted.update(create(folder));
        }
        if has_failed(&updated) {
            updated = wanted.update(Ok(tantivy::Index::create_in_ram(schema())));
        }
        updated
    }

    /// Calls `visit` with each card that contains the term, and the term's count in it.
    pub fn for_each_match(&self, term: &str, mut visit: impl FnMut(usize, u32)) -> Result<()> {
        let term = Term::from_field_text(if is_character(term) { CHARACTERS } else { WORDS }, term);
        for (segment, cards) in &self.segments {
            let postings =
                segment.inverted_index(term.field())?.read_block_postings(&term, IndexRecordOption::WithFreqs)?;
            let Some(mut block) = postings else { continue };
            while !block.docs().is_empty() {
                for (&document, &count) in block.docs().iter().zip(block.freqs()) {
                    if let Some(card) = cards[document as usize] {
                        visit(card as usize, count);
                    }
                }
                block.advance();
            }
        }
        Ok(())
    }
}

/// What the index should hold.
struct Wanted<'a> {
    library: &'a Library,
    entries: &'a [Entry],
    /// Maps each entry's stamp to its index.
    stamps: HashMap<u64, usize>,
    progress: Progress<'a>,
}

impl Wanted<'_> {
    fn update(&self, index: Result<tantivy::Index>) -> Result<Keywords> {
        let index = index?;
        let (keywords, held) = self.read(&index)?;
        let stale: Vec<_> = held.iter().filter(|stamp| !self.stamps.contains_key(stamp)).collect();
        let mut missing: Vec<_> = self.stamps.iter().filter(|(stamp, _)| !held.contains(stamp)).collect();
        if stale.is_empty() && missing.is_empty() {
            return Ok(keywords);
        }
        missing.sort_unstable_by_key(|(_, position)| **position);

        let mut writer: IndexWriter = index.writer(WRITER_MEMORY)?;
        let mut merges = LogMergePolicy::default();
        merges.set_del_docs_ratio_before_merge(0.3);
        writer.set_merge_policy(Box::new(merges));
        for &stamp in stale {
            writer.delete_term(Term::from_field_u64(STAMP, stamp));
        }
        for (done, batch) in (0..).step_by(DOCUMENTS_AT_ONCE).zip(missing.chunks(DOCUMENTS_AT_ONCE)) {
            if self.progress.report(Stage::Index, done, missing.len() as u64).is_err() {
                break;
            }
            let read = batch.iter().filter_map(|&(_, &at)| self.library.document(self.entries[at].key).transpose());
            let mut documents = read.collect::<Result<Vec<_>, _>>()?;
            // Another process may have stored a newer version since the entries were read.
            documents.retain(|document| self.stamps.contains_key(&card::stamp(&document.entry)));
            documents.par_iter().try_for_each(|document| write(&writer, document))?;
        }
        // Commit even if cancelled, so that the next update continues from here.
        writer.commit()?;
        writer.wait_merging_threads()?;
        self.progress.cancel.check()?;
        Ok(self.read(&index)?.0)
    }

    /// Reads the wanted cards from an index, and the stamps of all the cards in it.
    fn read(&self, index: &tantivy::Index) -> Result<(Keywords, HashSet<u64>)> {
        let (mut keywords, mut held) = (Keywords { segments: Vec::new(), cards: Vec::new() }, HashSet::new());
        for segment in index.searchable_segments()? {
            let segment = SegmentReader::open(&segment)?;
            let columns = NUMBERS.map(|name| segment.fast_fields().column_first_or_default::<u64>(name));
            let columns = columns.into_iter().collect::<Result<Vec<_>, _>>()?;
            let mut positions = vec![None; segment.max_doc() as usize];
            for document in segment.doc_ids_alive() {
                let [stamp, number, summary, length] = std::array::from_fn(|column| columns[column].get_val(document));
                held.insert(stamp);
                if let Some(&entry) = self.stamps.get(&stamp) {
                    positions[document as usize] = Some(keywords.cards.len() as u32);
                    keywords.cards.push(Filed { entry, number: number as usize, summary, length: length as u32 });
                }
            }
            keywords.segments.push((segment, positions));
        }
        Ok((keywords, held))
    }
}

fn write(writer: &IndexWriter, document: &Document) -> Result<()> {
    let stamp = card::stamp(&document.entry);
    card::cards(document).into_par_iter().enumerate().try_for_each(|(number, Card { keywords, summary })| {
        let (terms, mut filed) = (terms(&keywords), TantivyDocument::new());
        filed.add_text(WORDS, terms.join(" "));
        filed.add_text(WORDS, phrases(&terms).map(|phrase| phrase + " ").collect::<String>());
        filed.add_text(CHARACTERS, keywords.chars().filter(|&c| is_han(c)).flat_map(|c| [c, ' ']).collect::<String>());
        let numbers = [stamp, number as u64, card::hash(&summary), terms.len() as u64];
        for (field, value) in (STAMP.field_id()..).zip(numbers) {
            filed.add_u64(Field::from_field_id(field), value);
        }
        writer.add_document(filed)?;
        Ok(())
    })
}

fn schema() -> Schema {
    let mut schema = Schema::builder();
    let counted = TextFieldIndexing::default().set_index_option(IndexRecordOption::WithFreqs).set_fieldnorms(false);
    let text = TextOptions::default().set_indexing_options(counted.set_tokenizer("whitespace"));
    for name in TEXTS {
        schema.add_text_field(name, text.clone());
    }
    schema.add_u64_field(NUMBERS[0], FAST | INDEXED);
    for name in &NUMBERS[1..] {
        schema.add_u64_field(name, FAST);
    }
    schema.build()
}

fn open_intact(folder: &Path) -> Result<tantivy::Index> {
    let index = tantivy::Index::open_in_dir(folder)?;
    // tantivy panics on a file that is too short to hold its footer's length.
    let is_stub = |file: &PathBuf| fs::metadata(folder.join(file)).is_ok_and(|file| file.len() < FOOTER_BYTES);
    let has_stub = index.directory().list_managed_files().iter().any(is_stub);
    if has_stub || index.schema() != schema() || !index.validate_checksum()?.is_empty() {
        return Err(IndexError::Mismatch(tr!(index_damaged)));
    }
    Ok(index)
}

fn create(folder: &Path) -> Result<tantivy::Index> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.with_file_name(".gitignore"), "*\n")?;
    Ok(tantivy::Index::create_in_dir(folder, schema())?)
}
