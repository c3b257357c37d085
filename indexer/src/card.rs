//! What the index holds: a card for each spec, and one for each passage of a reference document.

use sha2::{Digest, Sha256};
use specprobe_store::{Document, Entry};
use specprobe_types::text::slashed;
use specprobe_types::{Format, Spec};

use crate::passage::{fields, opening, passages};

/// Raise it when cards are made differently, and every index is rebuilt.
const LAYOUT: &str = "1";
/// The part of a spec that is embedded: about eighty tokens. Time grows with it, and the ranking hardly gains.
const SUMMARY_BYTES: usize = 340;
/// The part of a spec whose words count extra.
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

/// The query that finds a spec's neighbours.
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

/// Without the marks of Markdown, each of which would cost a token.
fn prose(text: &str) -> String {
    let plain = text.replace(['`', '*', '#'], "").replace(['_', '|'], " ");
    plain.split_whitespace().filter(|word| *word != "-").collect::<Vec<_>>().join(" ")
}

/// Changes with anything that an entry's cards are made from.
pub fn stamp(entry: &Entry) -> u64 {
    let Entry { key, id, title, reference, fingerprint, path, .. } = entry;
    let name = slashed(path.file_name().unwrap_or_default().as_ref());
    hash(&format!("{LAYOUT}\0{key}\0{id}\0{name}\0{title}\0{reference}\0{fingerprint}"))
}

pub fn hash(text: &str) -> u64 {
    u64::from_le_bytes(*Sha256::digest(text).first_chunk().expect("a digest has 32 bytes"))
}
