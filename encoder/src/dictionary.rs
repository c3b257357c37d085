//! An English-Chinese dictionary, read out of the network's token table.
//!
//! Training put a word and its translations close together in that table. Finding each word's neighbours takes
//! seconds, so it is done once, during conversion.

use kitoken::Token;
use rayon::prelude::*;

use crate::error::Result;
use crate::model::WIDTH;
use crate::network::unit;
use crate::quantized::{Gemm, Linear, Scratch};
use crate::tensors::{Draft, Tensors};

/// Below this cosine, neighbours are seldom translations.
const LEAST_SIMILARITY: f32 = 0.2;
/// From this cosine on they are as good as certain.
const SURE_SIMILARITY: f32 = 0.45;
/// The table holds dozens of languages in Latin letters, and English may not be the nearest of them.
const NEIGHBOURS: usize = 32;
const ROWS_AT_ONCE: usize = 96;

#[derive(Clone, Debug)]
pub struct Translation {
    pub word: String,
    /// From 0 to 1.
    pub confidence: f32,
}

struct Word<'a> {
    id: u32,
    spelling: &'a str,
}

/// `table` has a row of levels for each token id.
pub fn convert(pieces: &[Token], table: &[[i8; WIDTH]], draft: &mut Draft) {
    let words = |pick: fn(&str) -> Option<&str>| -> Vec<_> {
        let word = |piece| {
            let &Token { id, ref bytes } = piece;
            Some(Word { id, spelling: pick(str::from_utf8(bytes).ok()?)? }).filter(|_| (id as usize) < table.len())
        };
        pieces.iter().filter_map(word).collect()
    };
    let (latin, han) = (words(latin_word), words(han_word));
    let pairs = similar_pairs(&latin, &han, table);

    let (mut entries, mut spellings) = (Vec::new(), Vec::new());
    let mut links: Vec<_> = pairs.iter().flat_map(|&(a, b, cosine)| [(a.id, b, cosine), (b.id, a, cosine)]).collect();
    links.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)).then(a.1.id.cmp(&b.1.id)));
    for (id, word, cosine) in links.chunk_by(|a, b| a.0 == b.0).flat_map(|links| links.iter().take(NEIGHBOURS)) {
        entries.extend([*id, spellings.len() as u32, word.spelling.len() as u32, cosine.to_bits()]);
        spellings.extend(word.spelling.bytes());
    }
    draft.put_numbers("dictionary", &entries);
    draft.put_bytes("dictionary.bytes", spellings);
}

/// Returns a token's translations, best first. A token that is not a word has none.
pub fn look_up(tensors: &Tensors, token: u32) -> Result<Vec<Translation>> {
    let (entries, spellings) = (tensors.get::<[u32; 4]>("dictionary")?, tensors.get::<u8>("dictionary.bytes")?);
    let translation = |&[_, start, length, cosine]: &[u32; 4]| {
        let word = str::from_utf8(spellings.get(start as usize..)?.get(..length as usize)?).ok()?.into();
        let confidence = (f32::from_bits(cosine) - LEAST_SIMILARITY) / (SURE_SIMILARITY - LEAST_SIMILARITY);
        Some(Translation { word, confidence: confidence.min(1.0) })
    };
    let from = entries.partition_point(|entry| entry[0] < token);
    Ok(entries[from..].iter().take_while(|entry| entry[0] == token).filter_map(translation).collect())
}

fn latin_word(piece: &str) -> Option<&str> {
    piece.strip_prefix('▁').filter(|word| word.len() >= 3 && word.bytes().all(|letter| letter.is_ascii_lowercase()))
}

fn han_word(piece: &str) -> Option<&str> {
    let word = piece.trim_start_matches('▁');
    (!word.is_empty() && word.chars().all(|c| ('\u{4e00}'..='\u{9fff}').contains(&c))).then_some(word)
}

fn similar_pairs<'a>(
    latin: &'a [Word],
    han: &'a [Word],
    table: &[[i8; WIDTH]],
) -> Vec<(&'a Word<'a>, &'a Word<'a>, f32)> {
    let (latin_centre, han_centre) = (centre(latin, table), centre(han, table));
    let cosines = Linear::new(&Gemm::new(), &directions(han, &han_centre, table), WIDTH);
    let room = || (Gemm::new(), Scratch::default(), Vec::new());
    let pairs = latin.par_chunks(ROWS_AT_ONCE).map_init(room, |(gemm, scratch, output), words| {
        cosines.apply(gemm, &directions(words, &latin_centre, table), output, scratch);
        let mut pairs = Vec::new();
        for (word, row) in words.iter().zip(output.chunks_exact(han.len())) {
            let similar = han.iter().zip(row).filter(|&(_, &cosine)| cosine > LEAST_SIMILARITY);
            pairs.extend(similar.map(|(other, &cosine)| (word, other, cosine)));
        }
        pairs
    });
    pairs.flatten_iter().collect()
}

/// Returns the mean vector of one script's words. It is subtracted, because it would hide what each word means.
fn centre(words: &[Word], table: &[[i8; WIDTH]]) -> Vec<f32> {
    let mut centre = vec![0.0; WIDTH];
    for word in words {
        let row = unit(&table[word.id as usize].map(f32::from));
        centre.iter_mut().zip(row).for_each(|(mean, value)| *mean += value / words.len() as f32);
    }
    centre
}

fn directions(words: &[Word], centre: &[f32], table: &[[i8; WIDTH]]) -> Vec<f32> {
    let direction = |word: &Word| {
        let mut row = unit(&table[word.id as usize].map(f32::from));
        row.iter_mut().zip(centre).for_each(|(value, mean)| *value -= mean);
        unit(&row)
    };
    words.iter().flat_map(direction).collect()
}
