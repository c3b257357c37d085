//! The built-in embedding network: a multilingual BERT, run in int8.
//!
//! [`convert`] turns the published weights and tokenizer into one file, once; [`Encoder`] maps that file.

mod convert;
mod dictionary;
mod error;
mod model;
mod network;
mod quantized;
mod tensors;
mod tokenizer;

use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

pub use convert::convert;
pub use dictionary::Translation;
pub use error::EncoderError;
pub use model::{MODEL, WIDTH};
pub use network::unit;
pub use quantized::{dot, quantize};

use crate::error::Result;
use crate::network::Network;
use crate::tensors::Tensors;
use crate::tokenizer::Tokenizer;

/// Raise this when the converted file or the vectors change. Files are then converted, and libraries embedded, again.
pub const FORMAT: u32 = 2;
/// A batch has enough rows to make reading the weights worthwhile, and few enough to stay in the processor's cache.
const BATCH_TOKENS: usize = 256;

pub struct Encoder {
    tensors: Tensors,
    tokenizer: Tokenizer,
    /// Loaded on first use, because loading takes most of a search's time, and an `add` may have nothing to embed.
    network: OnceLock<Network>,
}

impl Encoder {
    /// Opens a file that [`convert`] wrote.
    pub fn open(path: &Path) -> Result<Self> {
        let tensors = Tensors::map(path)?;
        Ok(Self { tokenizer: Tokenizer::load(&tensors)?, network: OnceLock::new(), tensors })
    }

    /// Returns each text's token ids, including the start and end tokens.
    pub fn tokenize(&self, texts: &[&str]) -> Result<Vec<Vec<u32>>> {
        self.tokenizer.encode(&self.tensors, texts)
    }

    /// Returns a unit vector for each text, which does not depend on the other texts.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let (tokens, network) = (self.tokenize(texts)?, self.network()?);
        let embed = |batch| network.embed(&self.tensors, batch);
        let vectors: Result<Vec<_>> = batches(&tokens).into_par_iter().with_max_len(1).map(embed).collect();
        Ok(vectors?.concat())
    }

    fn network(&self) -> Result<&Network> {
        match self.network.get() {
            Some(network) => Ok(network),
            None => Network::load(&self.tensors).map(|network| self.network.get_or_init(|| network)),
        }
    }

    /// Returns, for each text, the translations of each English or Chinese word into the other language.
    pub fn translate(&self, texts: &[&str]) -> Result<Vec<Vec<Vec<Translation>>>> {
        let words = |tokens: Vec<u32>| {
            let found = tokens.into_iter().map(|token| dictionary::look_up(&self.tensors, token));
            found.filter(|found| !found.as_ref().is_ok_and(Vec::is_empty)).collect()
        };
        self.tokenize(texts)?.into_iter().map(words).collect()
    }
}

fn batches(mut texts: &[Vec<u32>]) -> Vec<&[Vec<u32>]> {
    let mut batches = Vec::new();
    while !texts.is_empty() {
        let mut tokens = 0;
        let fitting = texts.iter().take_while(|text| {
            tokens += text.len();
            tokens <= BATCH_TOKENS
        });
        let batch;
        (batch, texts) = texts.split_at(fitting.count());
        batches.push(batch);
    }
    batches
}
