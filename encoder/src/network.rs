//! BERT's forward pass. Texts lie end to end in one matrix, with one row per token, so nothing is padded.

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::NdTensorView;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquare, SumSquareSub};
use specprobe_messages::tr;

use crate::error::{EncoderError, Result};
use crate::model::{MODEL, WIDTH};
use crate::quantized::{Gemm, Linear, Scratch};
use crate::tensors::Tensors;

const HEAD: usize = WIDTH / MODEL.heads;

// The names of a layer's linear maps in the converted file.
pub const QKV: &str = "qkv";
pub const ATTENTION_OUT: &str = "attention_out";
pub const FFN_UP: &str = "ffn_up";
pub const FFN_DOWN: &str = "ffn_down";

pub struct Network {
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Computes queries, keys and values in one product.
    qkv: Linear,
    attention_out: Linear,
    attention_norm: Norm,
    ffn_up: Linear,
    ffn_down: Linear,
    ffn_norm: Norm,
}

impl Network {
    pub fn load(tensors: &Tensors) -> Result<Self> {
        let layer = |layer: usize| {
            let gemm = Gemm::new();
            let linear = |name: &str, inputs| Linear::load(tensors, &gemm, &format!("{layer}.{name}"), inputs);
            Ok(Layer {
                qkv: linear(QKV, WIDTH)?,
                attention_out: linear(ATTENTION_OUT, WIDTH)?,
                attention_norm: Norm::load(tensors, &format!("{layer}.{ATTENTION_OUT}.norm"))?,
                ffn_up: linear(FFN_UP, WIDTH)?,
                ffn_down: linear(FFN_DOWN, MODEL.inner_width)?,
                ffn_norm: Norm::load(tensors, &format!("{layer}.{FFN_DOWN}.norm"))?,
            })
        };
        let layers = (0..MODEL.layers).into_par_iter().map(layer).collect::<Result<_>>()?;
        Ok(Self { norm: Norm::load(tensors, "norm")?, layers })
    }

    pub fn embed(&self, tensors: &Tensors, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let mut states = self.look_up(tensors, texts)?;
        let (gemm, mut scratch) = (Gemm::new(), Scratch::default());
        let (mut wide, mut narrow) = (Vec::new(), Vec::new());
        for (layer, number) in self.layers.iter().zip(1..) {
            layer.qkv.apply(&gemm, &states, &mut wide, &mut scratch);
            // Only each text's first token is read at the end, so the last layer computes no other.
            let is_last = number == self.layers.len();
            if is_last {
                states = by_text(&states, texts, WIDTH).flat_map(|rows| &rows[..WIDTH]).copied().collect();
            }
            narrow.resize(states.len(), 0.0);
            let mut context = narrow.as_mut_slice();
            for projections in by_text(&wide, texts, 3 * WIDTH) {
                let length = if is_last { WIDTH } else { projections.len() / 3 };
                self_attention(projections, context.split_off_mut(..length).expect("there is a row for each"));
            }
            layer.attention_out.apply(&gemm, &narrow, &mut wide, &mut scratch);
            layer.attention_norm.add(&wide, &mut states);
            layer.ffn_up.apply(&gemm, &states, &mut wide, &mut scratch);
            Gelu {}.map_mut(&mut wide);
            layer.ffn_down.apply(&gemm, &wide, &mut narrow, &mut scratch);
            layer.ffn_norm.add(&narrow, &mut states);
        }
        Ok(states.chunks_exact(WIDTH).map(unit).collect())
    }

    fn look_up(&self, tensors: &Tensors, texts: &[Vec<u32>]) -> Result<Vec<f32>> {
        let (words, _) = tensors.get::<i8>("words")?.as_chunks::<WIDTH>();
        let (scales, positions) = (tensors.get::<f32>("words.scales")?, tensors.get::<f32>("positions")?);
        let (mut states, mut places) = (Vec::new(), Vec::new());
        for text in texts {
            for &token in text {
                let found = words.get(token as usize).zip(scales.get(token as usize));
                let (word, scale) = found.ok_or_else(|| EncoderError::Damaged(tr!(encoder_token_without_vector)))?;
                states.extend(word.iter().map(|&level| f32::from(level) * scale));
            }
            places.extend_from_slice(&positions[..text.len() * WIDTH]);
        }
        self.norm.add(&places, &mut states);
        Ok(states)
    }
}

fn by_text<'a>(mut rows: &'a [f32], texts: &'a [Vec<u32>], width: usize) -> impl Iterator<Item = &'a [f32]> {
    texts.iter().map(move |text| rows.split_off(..text.len() * width).expect("there is a row per token"))
}

/// Computes self-attention within one text, whose rows each hold a query, a key and a value. It does so for as many of
/// the first tokens as `context` has rows for.
fn self_attention(projections: &[f32], context: &mut [f32]) {
    let (gemm, tokens, rows) = (GemmExecutor::<f32>::new(), projections.len() / (3 * WIDTH), context.len() / WIDTH);
    let projections = NdTensorView::from_data([tokens, 3 * WIDTH], projections);
    let (mut weights, mut head_context) = (vec![0.0; rows * tokens], vec![0.0; rows * HEAD]);
    let multiply = |product: &mut [f32], a: NdTensorView<f32, 2>, b: NdTensorView<f32, 2>, alpha| {
        let options = GemmOptions { alpha, ..GemmOptions::default() };
        gemm.gemm(product, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options).expect("the shapes agree");
    };
    for head in (0..WIDTH).step_by(HEAD) {
        let [queries, keys, values] =
            [0, WIDTH, 2 * WIDTH].map(|part| projections.slice((.., part + head..part + head + HEAD)));
        multiply(&mut weights, queries.slice(..rows), keys.transposed(), (HEAD as f32).sqrt().recip());
        for row in weights.chunks_exact_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        multiply(&mut head_context, NdTensorView::from_data([rows, tokens], weights.as_slice()), values, 1.0);
        for (row, part) in context.chunks_exact_mut(WIDTH).zip(head_context.chunks_exact(HEAD)) {
            row[head..head + HEAD].copy_from_slice(part);
        }
    }
}

/// Returns the vector of length 1 with the same direction.
pub fn unit(vector: &[f32]) -> Vec<f32> {
    let length = SumSquare::new(vector).dispatch().sqrt().max(f32::MIN_POSITIVE);
    vector.iter().map(|value| value / length).collect()
}

fn add(addend: &[f32], sum: &mut [f32]) {
    sum.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += addend);
}

struct Norm {
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    fn load(tensors: &Tensors, name: &str) -> Result<Self> {
        let [scales, bias] = ["scales", "bias"].map(|field| tensors.get::<f32>(&format!("{name}.{field}")));
        Ok(Self { scales: scales?.into(), bias: bias?.into() })
    }

    /// Adds `change` to `states`, then normalises each row.
    fn add(&self, change: &[f32], states: &mut [f32]) {
        for (row, change) in states.chunks_exact_mut(WIDTH).zip(change.chunks_exact(WIDTH)) {
            add(change, row);
            let mean = Sum::new(row).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + MODEL.norm_epsilon).sqrt().recip(),
                element_scale: Some(&self.scales),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}
