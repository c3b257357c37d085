//! Scores a card for a query, as the sum of semantic similarity, matching words and matching translations.
//!
//! Each part is on a fixed scale, not relative to the best hit, so a weak match stays weak and the parts can be added.
//! The scale includes one imaginary extra word that nothing matches, since matching all of a short query proves less.

use std::collections::HashSet;
use std::ops::Range;

use specprobe_encoder::Translation;

use crate::error::Result;
use crate::keywords::Keywords;
use crate::terms::{is_character, phrases, terms, terms_where};

/// BM25's term saturation. It is high, so repeats keep counting, because a spec repeats the words that it is about.
const K1: f32 = 3.0;
/// BM25's length normalisation: how much a card's length counts against it.
const B: f32 = 0.9;
const WORDS_WEIGHT: f32 = 1.5;
const TRANSLATIONS_WEIGHT: f32 = 2.35;
/// The translation score that any sentence gets by chance from its common words. It is subtracted.
const CHANCE_TRANSLATIONS: f32 = 0.13;
const TRANSLATIONS_PER_WORD: usize = 6;
/// The query length, in terms, that the weights are set for. In longer queries, words gain weight relative to meaning.
const USUAL_TERMS: f32 = 12.0;
const LEAST_MEANING_WEIGHT: f32 = 1.0 / 3.0;
/// As the best word score rises through this range, meaning loses weight to words. So a long, chatty request that
/// matches few words is still ranked by meaning.
const STRONG_WORDS: Range<f32> = 0.2..0.7;
/// Small talk dilutes the few words that matter, so word scores are scaled up until the best reaches this value, by a
/// factor of at most `MOST_RAISED`. This is done only with vectors, which guard against a chance match.
const TELLING_WORDS: f32 = 0.3;
const MOST_RAISED: f32 = 3.0;
/// A query with fewer terms than this is probably keywords, so its own words get extra weight.
const KEYWORD_TERMS: f32 = 4.0;
const STARTS: usize = 4096;

/// The set of cards that a search compares, and over which a word's idf is computed.
pub struct Field {
    /// For each card, the term count that earns half of a term's weight. It is infinite for cards outside the field.
    halves: Vec<f32>,
    pub size: usize,
}

impl Field {
    /// Builds a field. `kind` sorts entries into two groups, each with its own mean length, or returns `None` to leave
    /// one out.
    pub fn new(keywords: &Keywords, kind: impl Fn(usize) -> Option<bool>) -> Self {
        let cards = || keywords.cards.iter().map(|card| (kind(card.entry), card.length as f32));
        let mut totals = [(0, 0.0); 2];
        for (kind, length) in cards().filter_map(|(kind, length)| Some((kind?, length))) {
            let (count, sum) = &mut totals[usize::from(kind)];
            (*count, *sum) = (*count + 1, *sum + f64::from(length));
        }
        let means = totals.map(|(count, sum)| (sum as f32 / count as f32).max(1.0));
        let half = |kind: bool, length: f32| K1 * (1.0 - B + B * length / means[usize::from(kind)]);
        let halves = cards().map(|(kind, length)| kind.map_or(f32::INFINITY, |kind| half(kind, length))).collect();
        Self { halves, size: totals[0].0 + totals[1].0 }
    }

    pub fn holds(&self, card: usize) -> bool {
        self.halves[card].is_finite()
    }

    fn matches(&self, keywords: &Keywords, term: String) -> Result<Matches> {
        let mut cards = Vec::new();
        keywords.for_each_match(&term, |card, count| {
            if self.holds(card) {
                cards.push((card as u32, count as f32 / (count as f32 + self.halves[card])));
            }
        })?;
        Ok(Matches { term, idf: self.idf(cards.len()), cards })
    }

    /// Returns the likeliest translations of one word that occur in the field, each with its confidence.
    fn translated(&self, keywords: &Keywords, word: &[Translation]) -> Result<Vec<(Matches, f32)>> {
        let mut known = Vec::<(Matches, f32)>::new();
        for Translation { word, confidence } in word {
            let Some(term) = terms(word).into_iter().next() else { continue };
            if known.len() < TRANSLATIONS_PER_WORD && known.iter().all(|(other, _)| other.term != term) {
                let matches = self.matches(keywords, term)?;
                known.extend((!matches.cards.is_empty()).then_some((matches, *confidence)));
            }
        }
        Ok(known)
    }

    /// Returns the inverse document frequency of a term that occurs in `holders` cards.
    fn idf(&self, holders: usize) -> f32 {
        ((self.size + 1) as f32 / (holders as f32 + 0.5)).ln()
    }

    fn middling_idf(&self) -> f32 {
        self.idf(self.size.isqrt())
    }
}

struct Matches {
    term: String,
    idf: f32,
    /// The cards that contain the term, each with its saturated term frequency, from 0 to 1.
    cards: Vec<(u32, f32)>,
}

/// What the words of one query add to each card's score.
pub struct Wording {
    pub scores: Vec<f32>,
    /// The weight of semantic similarity beside these scores.
    pub meaning_weight: f32,
    /// The query's terms that occur in the field, each with the most that it can add.
    weights: Vec<(String, f32)>,
    /// A filter on those terms, indexed by [`start`].
    starts: Vec<bool>,
}

impl Wording {
    pub fn of(
        query: &str,
        translations: &[Vec<Translation>],
        has_meaning: bool,
        keywords: &Keywords,
        field: &Field,
    ) -> Result<Self> {
        let words = terms(query);
        let count = HashSet::<&String>::from_iter(&words).len().max(1) as f32;
        let meaning_weight = (USUAL_TERMS / count).clamp(LEAST_MEANING_WEIGHT, 1.0);
        let weight = (count / USUAL_TERMS).sqrt().min(1.0);
        let (scores, starts) = (vec![0.0; keywords.cards.len()], vec![false; STARTS]);
        let mut wording = Self { scores, meaning_weight, weights: Vec::new(), starts };
        let own_weight = weight.max(KEYWORD_TERMS / count);
        wording.add_terms(phrases(&words).collect(), WORDS_WEIGHT * own_weight, keywords, field)?;
        wording.add_terms(words, WORDS_WEIGHT * own_weight, keywords, field)?;
        let best = wording.scores.iter().copied().fold(0.0, f32::max);
        let weakness = (STRONG_WORDS.end - best) / (STRONG_WORDS.end - STRONG_WORDS.start);
        wording.meaning_weight = weakness.clamp(meaning_weight, 1.0);
        let raised = if has_meaning { (TELLING_WORDS / best).clamp(1.0, MOST_RAISED) } else { 1.0 };
        wording.scores.iter_mut().for_each(|score| *score *= raised);
        wording.add_translations(translations, TRANSLATIONS_WEIGHT * weight, keywords, field)?;
        Ok(wording)
    }

    fn add_terms(&mut self, terms: Vec<String>, worth: f32, keywords: &Keywords, field: &Field) -> Result<()> {
        let mut seen = HashSet::new();
        let distinct = terms.into_iter().filter(|term| seen.insert(term.clone()));
        let found = distinct.map(|term| field.matches(keywords, term)).collect::<Result<Vec<_>>>()?;
        let possible = field.middling_idf() + found.iter().map(|matches| matches.idf).sum::<f32>();
        for Matches { term, idf, cards } in found.into_iter().filter(|matches| !matches.cards.is_empty()) {
            let weight = worth * idf / possible;
            cards.iter().for_each(|&(card, fullness)| self.scores[card as usize] += weight * fullness);
            self.remember(term, weight);
        }
        Ok(())
    }

    /// Adds the scores of translations. Each word counts once per card, through its best translation in that card.
    fn add_translations(
        &mut self,
        words: &[Vec<Translation>],
        worth: f32,
        keywords: &Keywords,
        field: &Field,
    ) -> Result<()> {
        // Cap the idf, or one rare wrong translation would look like a full match.
        let middling = field.middling_idf();
        let words = words.iter().map(|word| field.translated(keywords, word)).collect::<Result<Vec<_>>>()?;
        let idf_of = |known: &Vec<_>| if known.is_empty() { field.idf(0) } else { middling };
        let possible = middling + words.iter().map(idf_of).sum::<f32>();
        let (mut best, mut totals) = (vec![0.0; self.scores.len()], vec![0.0; self.scores.len()]);
        for known in words {
            for (Matches { term, idf, cards }, confidence) in &known {
                let weight = worth * confidence * idf.min(middling) / possible;
                for &(card, fullness) in cards {
                    best[card as usize] = f32::max(best[card as usize], weight * fullness);
                }
                self.remember(term.clone(), weight);
            }
            for &(card, _) in known.iter().flat_map(|(matches, _)| &matches.cards) {
                totals[card as usize] += std::mem::take(&mut best[card as usize]);
            }
        }
        for (score, total) in self.scores.iter_mut().zip(totals) {
            *score += f32::max(total - CHANCE_TRANSLATIONS, 0.0);
        }
        Ok(())
    }

    /// Records a term for [`Self::weigh`], which ignores two-term phrases.
    fn remember(&mut self, term: String, weight: f32) {
        if !term.contains('_') {
            self.starts[start(&term)] = true;
            self.weights.push((term, weight));
        }
    }

    /// Returns the total weight of the query's terms that a text contains.
    pub fn weigh(&self, text: &str) -> f32 {
        let held = terms_where(text, |word| self.starts[start(word)]);
        let holds = |term: &String| held.contains(term) || is_character(term) && text.contains(term);
        self.weights.iter().filter(|(term, _)| holds(term)).map(|(_, weight)| weight).sum()
    }
}

/// Hashes a word's first two characters, which stemming almost never changes.
fn start(word: &str) -> usize {
    word.chars().take(2).fold(0, |hash, c| hash * 127 + c as usize) % STARTS
}
