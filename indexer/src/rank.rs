//! The score of a card for a query: likeness of meaning, plus matching words, plus matching translations.
//!
//! Each part is on a fixed scale, not relative to the best hit, so a weak match stays weak and scores can be added.

use std::collections::HashSet;

use specprobe_encoder::Translation;

use crate::Result;
use crate::keywords::Keywords;
use crate::terms::{is_character, phrases, terms, terms_where};

/// BM25's k1. It is high because a spec repeats the words that it is about.
const SATURATION: f32 = 6.0;
/// BM25's b.
const LENGTH_EFFECT: f32 = 0.9;
const WORDS_WEIGHT: f32 = 2.0;
const TRANSLATIONS_WEIGHT: f32 = 2.5;
const TRANSLATIONS_A_WORD: usize = 2;
const STARTS: usize = 4096;

/// The cards that a search compares, and over which a word's rarity is counted.
pub struct Field {
    /// For each card, the count at which a term earns half its weight; infinite for cards outside the field.
    halves: Vec<f32>,
    pub size: usize,
}

impl Field {
    /// `kind` is the same for cards whose lengths are comparable, and nothing for those left out.
    pub fn new(keywords: &Keywords, kind: impl Fn(usize) -> Option<bool>) -> Self {
        let cards = || keywords.cards.iter().map(|card| (kind(card.entry), card.length as f32));
        let mut totals = [(0, 0.0); 2];
        for (kind, length) in cards().filter_map(|(kind, length)| Some((kind?, length))) {
            let (count, sum) = &mut totals[usize::from(kind)];
            (*count, *sum) = (*count + 1, *sum + f64::from(length));
        }
        let means = totals.map(|(count, sum)| (sum as f32 / count as f32).max(1.0));
        let half = |kind: bool, length: f32| {
            SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length / means[usize::from(kind)])
        };
        let halves = cards().map(|(kind, length)| kind.map_or(f32::INFINITY, |kind| half(kind, length))).collect();
        Self { halves, size: totals[0].0 + totals[1].0 }
    }

    pub fn holds(&self, card: usize) -> bool {
        self.halves[card].is_finite()
    }

    fn matches(&self, keywords: &Keywords, term: &str) -> Result<Matches> {
        let mut cards = Vec::new();
        keywords.for_each_match(term, |card, count| {
            if self.holds(card) {
                cards.push((card as u32, count as f32 / (count as f32 + self.halves[card])));
            }
        })?;
        Ok(Matches { rarity: self.rarity(cards.len()), cards })
    }

    /// BM25's idf, for a term that so many cards hold.
    fn rarity(&self, holders: usize) -> f32 {
        ((self.size + 1) as f32 / (holders as f32 + 0.5)).ln()
    }
}

struct Matches {
    rarity: f32,
    /// Each with how fully it matches, from 0 to 1.
    cards: Vec<(u32, f32)>,
}

/// What the words of one query add to each card's score.
pub struct Wording {
    pub scores: Vec<f32>,
    /// The terms that occur in the field, each with what it can add.
    weights: Vec<(String, f32)>,
    /// Which [`start`]s those terms have.
    starts: Vec<bool>,
}

impl Wording {
    pub fn of(query: &str, translations: &[Vec<Translation>], keywords: &Keywords, field: &Field) -> Result<Self> {
        let mut wording =
            Self { scores: vec![0.0; keywords.cards.len()], weights: Vec::new(), starts: vec![false; STARTS] };
        let words = terms(query);
        for terms in [phrases(&words).collect(), words] {
            let mut seen = HashSet::new();
            let distinct = terms.into_iter().filter(|term| seen.insert(term.clone()));
            let found = distinct.map(|term| Ok((field.matches(keywords, &term)?, term))).collect::<Result<Vec<_>>>()?;
            let possible: f32 = found.iter().map(|(matches, _)| matches.rarity).sum();
            found.into_iter().for_each(|(matches, term)| wording.add(term, &matches, WORDS_WEIGHT / possible));
        }

        let mut found = Vec::new();
        let mut possible = 0.0;
        for word in translations {
            let mut known = Vec::<(String, Matches, f32)>::new();
            for Translation { word, confidence } in word {
                let Some(term) = terms(word).into_iter().next() else { continue };
                if known.len() < TRANSLATIONS_A_WORD && known.iter().all(|(other, ..)| *other != term) {
                    let matches = field.matches(keywords, &term)?;
                    known.extend((!matches.cards.is_empty()).then_some((term, matches, *confidence)));
                }
            }
            // A translation's own rarity would make one wrong guess look like a full match; a middling one stands in.
            possible += field.rarity(if known.is_empty() { 0 } else { field.size.isqrt() });
            found.extend(known);
        }
        for (term, matches, confidence) in found {
            wording.add(term, &matches, TRANSLATIONS_WEIGHT * confidence / possible);
        }
        Ok(wording)
    }

    fn add(&mut self, term: String, matches: &Matches, share: f32) {
        let weight = share * matches.rarity;
        matches.cards.iter().for_each(|&(card, fullness)| self.scores[card as usize] += weight * fullness);
        if !matches.cards.is_empty() && !term.contains('_') {
            self.starts[start(&term)] = true;
            self.weights.push((term, weight));
        }
    }

    /// How much of the query a text holds.
    pub fn weigh(&self, text: &str) -> f32 {
        let held = terms_where(text, |word| self.starts[start(word)]);
        let holds = |term: &String| held.contains(term) || is_character(term) && text.contains(term);
        self.weights.iter().filter(|(term, _)| holds(term)).map(|(_, weight)| weight).sum()
    }
}

/// A hash of a word's first two characters, which stemming nearly always leaves alone.
fn start(word: &str) -> usize {
    word.chars().take(2).fold(0, |hash, c| hash * 127 + c as usize) % STARTS
}
