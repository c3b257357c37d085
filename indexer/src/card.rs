//! Cards, the units that are indexed: one per spec, and one per passage of a reference document.

use sha2::{Digest, Sha256};
use specprobe_store::{Document, Entry};
use specprobe_types::text::slashed;
use specprobe_types::{Format, Spec};

use crate::passage::{fields, opening, passages};

/// The version of the cards' layout. Raise it when cards are built differently, so that every index is rebuilt.
const LAYOUT: &str = "1";
/// How much of a spec is embedded: about eighty tokens. More takes longer and hardly improves the ranking.
const SUMMARY_BYTES: usize = 340;
/// How much of a spec's opening gets extra weight in keyword search.
const OPENING_BYTES: usize = 800;
const OPENING_WEIGHT: usize = 3;
const LIKENESS_BYTES: usize = 2000;

pub struct Card {
    pub keywords: String,
    /// The text that is embedded.
    pub summary: String,
}

pub fn cards(document: &Document) -> Vec<Card> {
    let Document { entry, spec, text } = document;
    if entry.reference {
        let card = |text: String| Card { summary: prose(&text), keywords: text };
        let title = opening(&entry.title, SUMMARY_BYTES / 4);
        return passages(document).iter().map(|passage| card(format!("{title}\n{}", passage.text))).collect();
    }
    let head = format!("{}\n{}\n{}\n", entry.id, entry.title, description(spec, OPENING_BYTES));
    let body = if entry.format == Format::Native { &fields(spec).map(|(text, _)| text + "\n").collect() } else { text };
    vec![Card { keywords: head.repeat(OPENING_WEIGHT) + body, summary: description(spec, SUMMARY_BYTES) }]
}

/// Returns the query that finds specs similar to this one.
pub fn likeness(spec: &Spec) -> String {
    description(spec, LIKENESS_BYTES)
}

fn description(spec: &Spec, limit: usize) -> String {
    let has_own_title = !spec.goal.starts_with(spec.title.trim_end_matches('…'));
    let parts = has_own_title.then(|| spec.title.clone()).into_iter().chain(fields(spec).map(|(text, _)| text));
    let mut description = String::new();
    for part in parts {
        if description.len() >= limit {
            break;
        }
        description += &prose(opening(&part, 2 * limit));
        description += if description.ends_with(char::is_alphanumeric) { ". " } else { " " };
    }
    opening(description.trim(), limit).into()
}

/// Strips Markdown punctuation, since each mark would cost a token.
fn prose(text: &str) -> String {
    let plain = text.replace(['`', '*', '#'], "").replace(['_', '|'], " ");
    plain.split_whitespace().filter(|word| *word != "-").collect::<Vec<_>>().join(" ")
}

/// Returns a hash of everything that an entry's cards are built from.
pub fn stamp(entry: &Entry) -> u64 {
    let Entry { key, id, title, reference, fingerprint, path, .. } = entry;
    let name = slashed(path.file_name().unwrap_or_default().as_ref());
    hash(&format!("{LAYOUT}\0{key}\0{id}\0{name}\0{title}\0{reference}\0{fingerprint}"))
}

pub fn hash(text: &str) -> u64 {
    u64::from_le_bytes(*Sha256::digest(text).first_chunk().expect("a digest has 32 bytes"))
}
