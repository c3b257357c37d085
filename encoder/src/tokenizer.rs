//! Text to token ids, by kitoken.
//!
//! Loading all 250,000 pieces into kitoken takes longer than the rest of a search. So they stay in the mapped file,
//! sorted, and kitoken is given only those that occur in the texts at hand, which are all that it could choose.

use std::borrow::Cow;
use std::collections::BTreeSet;

use kitoken::{Definition, Kitoken, Model, Token};
use rayon::prelude::*;
use specprobe_messages::tr;

use crate::error::{EncoderError, Result, damaged};
use crate::model::MODEL;
use crate::tensors::{Draft, Tensors};

/// The length of the longest piece.
const PIECE_BYTES: usize = 48;

/// Stores the pieces of a `tokenizer.json` apart from its rules, and returns them.
pub fn convert(json: &[u8], draft: &mut Draft) -> Result<Vec<Token>> {
    let mut definition = Definition::from_tokenizers_slice(json).map_err(damaged)?;
    let Model::Unigram { vocab, scores } = &mut definition.model else {
        return Err(EncoderError::Damaged(tr!(encoder_not_unigram)));
    };
    let mut pieces: Vec<_> = vocab.drain(..).zip(scores.drain(..)).collect();
    pieces.sort_unstable_by(|(a, _), (b, _)| a.bytes.cmp(&b.bytes));
    let (mut bytes, mut entries) = (Vec::new(), Vec::new());
    for (token, score) in &pieces {
        entries.extend([bytes.len() as u32, token.bytes.len() as u32, token.id, score.to_bits()]);
        bytes.extend(&token.bytes);
    }
    draft.put_bytes("pieces.bytes", bytes);
    draft.put_numbers("pieces", &entries);
    draft.put_bytes("tokenizer", definition.to_vec());
    Ok(pieces.into_iter().map(|(token, _)| token).collect())
}

pub struct Tokenizer {
    /// The tokenizer's definition, without its pieces.
    rules: Definition,
}

impl Tokenizer {
    pub fn load(tensors: &Tensors) -> Result<Self> {
        Ok(Self { rules: Definition::from_slice(tensors.get("tokenizer")?).map_err(damaged)? })
    }

    pub fn encode(&self, tensors: &Tensors, texts: &[&str]) -> Result<Vec<Vec<u32>>> {
        let texts: Vec<_> =
            texts.iter().map(|text| text[..text.floor_char_boundary(MODEL.max_tokens * PIECE_BYTES)].trim()).collect();
        let pieces = Pieces { entries: tensors.get("pieces")?, bytes: tensors.get("pieces.bytes")? };
        // kitoken needs at least one piece.
        let mut occurring = BTreeSet::from([0]);
        occurring.par_extend(texts.par_iter().flat_map_iter(|text| {
            let (mut normal, mut found) = (Cow::from(*text), Vec::new());
            self.rules.config.normalize(&mut normal, 0..usize::MAX);
            normal.char_indices().for_each(|(start, _)| pieces.find_prefixes(&normal[start..], &mut found));
            found
        }));
        let model = pieces.model(occurring);
        let kitoken = Kitoken::from_definition(Definition { model, ..self.rules.clone() }).map_err(damaged)?;
        let encode = |text| {
            let tokens = kitoken.encode(text, false).map_err(damaged)?;
            Ok([&[MODEL.start_token], &tokens[..tokens.len().min(MODEL.max_tokens - 2)], &[MODEL.end_token]].concat())
        };
        texts.into_iter().map(encode).collect()
    }
}

struct Pieces<'a> {
    /// Each piece's start and length in `bytes`, its id and its score.
    entries: &'a [[u32; 4]],
    bytes: &'a [u8],
}

impl Pieces<'_> {
    fn spelling(&self, &[start, length, ..]: &[u32; 4]) -> &[u8] {
        self.bytes.get(start as usize..start as usize + length as usize).unwrap_or_default()
    }

    /// Adds the positions of the pieces that `text` starts with.
    fn find_prefixes(&self, text: &str, found: &mut Vec<usize>) {
        // The pieces that start with the prefix so far. Each further character narrows them.
        let mut range = 0..self.entries.len();
        for (start, last) in text.char_indices() {
            let prefix = &text.as_bytes()[..start + last.len_utf8()];
            range.start += self.entries[range.clone()].partition_point(|entry| self.spelling(entry) < prefix);
            let length = self.entries[range.clone()].partition_point(|entry| self.spelling(entry).starts_with(prefix));
            if length == 0 {
                return;
            }
            range.end = range.start + length;
            found.extend((self.spelling(&self.entries[range.start]) == prefix).then_some(range.start));
        }
    }

    fn model(&self, positions: BTreeSet<usize>) -> Model {
        let piece = |position: usize| {
            let entry @ [_, _, id, score] = &self.entries[position];
            (Token { id: *id, bytes: self.spelling(entry).into() }, f32::from_bits(*score))
        };
        let (vocab, scores) = positions.into_iter().map(piece).unzip();
        Model::Unigram { vocab, scores }
    }
}
