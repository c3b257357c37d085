//! From the published f32 weights to the int8 file that the encoder maps.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use kitoken::Token;
use rayon::prelude::*;

use crate::dictionary;
use crate::error::Result;
use crate::network::{ATTENTION_OUT, FFN_DOWN, FFN_UP, INNER, LAYERS, QKV, WIDTH};
use crate::quantized::{WEIGHT_LIMIT, quantize};
use crate::tensors::{Draft, Tensors};
use crate::tokenizer::{self, MAX_TOKENS};

const ROWS_AT_ONCE: usize = 4096;

/// Reads `model.safetensors` and `tokenizer.json`, and writes the file for [`crate::Encoder::open`].
pub fn convert(weights: &Path, tokenizer: &Path, target: &Path) -> Result<()> {
    let mut draft = Draft::default();
    let pieces = tokenizer::convert(&std::fs::read(tokenizer)?, &mut draft)?;
    let mut converter = Converter { published: Tensors::map(weights)?, file: File::open(weights)?, draft };
    converter.embeddings(&pieces)?;
    (0..LAYERS).try_for_each(|layer| converter.layer(layer))?;
    converter.draft.write(target)
}

struct Converter {
    published: Tensors,
    file: File,
    draft: Draft,
}

impl Converter {
    fn embeddings(&mut self, pieces: &[Token]) -> Result<()> {
        let words = self.matrix("words", &["embeddings.word_embeddings.weight".into()], WIDTH, i8::MAX)?;
        dictionary::convert(pieces, bytemuck::cast_slice(&words).as_chunks().0, &mut self.draft);
        self.draft.put_bytes("words", words);
        // Every token is of the first type, so that row is added to the positions once and for all.
        let kind = &self.published.get::<f32>("embeddings.token_type_embeddings.weight")?[..WIDTH];
        let positions = &self.published.get::<f32>("embeddings.position_embeddings.weight")?[..MAX_TOKENS * WIDTH];
        let sums: Vec<_> = positions.iter().zip(kind.iter().cycle()).map(|(position, kind)| position + kind).collect();
        self.draft.put_floats("positions", &sums);
        self.norm("norm", "embeddings.LayerNorm")
    }

    fn layer(&mut self, layer: usize) -> Result<()> {
        let published = |part: &str| format!("encoder.layer.{layer}.{part}");
        let linears: [(_, &[_], _); 4] = [
            (QKV, &["attention.self.query", "attention.self.key", "attention.self.value"], WIDTH),
            (ATTENTION_OUT, &["attention.output.dense"], WIDTH),
            (FFN_UP, &["intermediate.dense"], WIDTH),
            (FFN_DOWN, &["output.dense"], INNER),
        ];
        for (name, parts, inputs) in linears {
            let names = |field| parts.iter().map(|part| format!("{}.{field}", published(part))).collect::<Vec<_>>();
            let levels = self.matrix(&format!("{layer}.{name}"), &names("weight"), inputs, WEIGHT_LIMIT)?;
            self.draft.put_bytes(&format!("{layer}.{name}"), levels);
            let biases: Result<Vec<_>> = names("bias").iter().map(|name| self.published.get::<f32>(name)).collect();
            self.draft.put_floats(&format!("{layer}.{name}.bias"), &biases?.concat());
        }
        self.norm(&format!("{layer}.{ATTENTION_OUT}.norm"), &published("attention.output.LayerNorm"))?;
        self.norm(&format!("{layer}.{FFN_DOWN}.norm"), &published("output.LayerNorm"))
    }

    fn norm(&mut self, name: &str, published: &str) -> Result<()> {
        self.draft.put_floats(&format!("{name}.scales"), self.published.get(&format!("{published}.weight"))?);
        self.draft.put_floats(&format!("{name}.bias"), self.published.get(&format!("{published}.bias"))?);
        Ok(())
    }

    /// Stacks matrices and quantizes each row; stores the scales and returns the levels.
    /// They are read in pieces: through the map, all 470 MB would stay resident.
    fn matrix(&mut self, name: &str, parts: &[String], width: usize, limit: i8) -> Result<Vec<u8>> {
        let (mut levels, mut scales) = (Vec::<u8>::new(), Vec::new());
        let mut buffer = vec![0f32; ROWS_AT_ONCE * WIDTH];
        for part in parts {
            let place = self.published.place(part)?;
            self.file.seek(SeekFrom::Start(place.start as u64))?;
            let mut left = place.len() / size_of::<f32>();
            levels.reserve_exact(left);
            while left > 0 {
                let rows = &mut buffer[..left.min(ROWS_AT_ONCE * WIDTH)];
                self.file.read_exact(bytemuck::cast_slice_mut(rows))?;
                left -= rows.len();
                for (row, scale) in rows.par_chunks(width).map(|row| quantize(row, limit)).collect::<Vec<_>>() {
                    levels.extend_from_slice(bytemuck::cast_slice(&row));
                    scales.push(scale);
                }
            }
        }
        self.draft.put_floats(&format!("{name}.scales"), &scales);
        Ok(levels)
    }
}
