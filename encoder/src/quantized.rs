//! Arithmetic on eight-bit numbers.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{Isa, SimdOp};
use rten_tensor::NdTensorView;
use rten_vecmath::MinMax;

use crate::error::{Result, damaged};
use crate::tensors::Tensors;

/// Without VNNI, x86 adds two u8 × i8 products in sixteen bits, and 2 × 255 × 64 is the most that fits.
/// Every processor gets these weights, so that all give the same vectors.
pub const WEIGHT_LIMIT: i8 = 64;

pub type Gemm = GemmExecutor<u8, i8, i32>;

/// Returns integers within ±`limit`, and the scale that turns them back into `values`.
pub fn quantize(values: &[f32], limit: i8) -> (Vec<i8>, f32) {
    let (least, most) = MinMax::new(values).dispatch();
    let scale = (most.max(-least) / f32::from(limit)).max(f32::MIN_POSITIVE);
    let mut levels = vec![0; values.len()];
    round_into(bytemuck::cast_slice_mut(&mut levels), values, scale, 0);
    (levels, scale)
}

/// Returns the dot product of two quantized vectors.
pub fn dot(a: &[i8], b: &[i8]) -> i32 {
    Vectorized(
        #[inline(always)]
        || a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum(),
    )
    .dispatch()
}

/// Writes the low byte of each `value / scale + zero`, rounded.
/// rten-vecmath's `Quantize` is not inlined on AVX2, where it took a fifth of the network's time.
fn round_into(levels: &mut [u8], values: &[f32], scale: f32, zero: u8) {
    // Floats of this size are whole numbers, so adding it rounds, and leaves the result in the low bits.
    const WHOLE: f32 = (3 << 22) as f32;
    let (factor, offset) = (scale.recip(), WHOLE + f32::from(zero));
    Vectorized(
        #[inline(always)]
        move || {
            for (level, value) in levels.iter_mut().zip(values) {
                *level = (value * factor + offset).to_bits() as u8;
            }
        },
    )
    .dispatch();
}

/// A plain loop, which the compiler vectorises once for each kind of processor.
struct Vectorized<F>(F);

impl<T, F: FnOnce() -> T> SimdOp for Vectorized<F> {
    type Output = T;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> T {
        self.0()
    }
}

/// Buffers that are reused from one matrix product to the next.
#[derive(Default)]
pub struct Scratch {
    levels: Vec<u8>,
    zeros: Vec<u8>,
    scales: Vec<f32>,
    sums: Vec<i32>,
}

/// A fully connected layer, with a scale for each output.
pub struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each output.
    pub fn new(gemm: &Gemm, weights: &[f32], inputs: usize) -> Self {
        let (levels, scales): (Vec<_>, Vec<_>) = weights.chunks(inputs).map(|row| quantize(row, WEIGHT_LIMIT)).unzip();
        let levels = levels.concat();
        let weights = gemm.prepack_b(NdTensorView::from_data([scales.len(), inputs], levels.as_slice()).transposed());
        Self { inputs, weights, bias: vec![0.0; scales.len()], scales }
    }

    pub fn load(tensors: &Tensors, gemm: &Gemm, name: &str, inputs: usize) -> Result<Self> {
        let bias: Vec<f32> = tensors.get(&format!("{name}.bias"))?.into();
        let rows = NdTensorView::try_from_data([bias.len(), inputs], tensors.get::<i8>(name)?).map_err(damaged)?;
        let scales = tensors.get(&format!("{name}.scales"))?.into();
        Ok(Self { inputs, weights: gemm.prepack_b(rows.transposed()), scales, bias })
    }

    /// Applies the layer. Each row of `input` is quantized over its own range, so one token's outliers do not cost the
    /// other tokens precision.
    pub fn apply(&self, gemm: &Gemm, input: &[f32], output: &mut Vec<f32>, scratch: &mut Scratch) {
        let Scratch { levels, zeros, scales, sums } = scratch;
        let (rows, outputs) = (input.len() / self.inputs, self.bias.len());
        levels.resize(input.len(), 0);
        zeros.clear();
        scales.clear();
        for (row, levels) in input.chunks_exact(self.inputs).zip(levels.chunks_exact_mut(self.inputs)) {
            let (least, most) = MinMax::new(row).dispatch();
            // One level is spare, because rounding the zero up shifts the whole range.
            let scale = ((most.max(0.0) - least.min(0.0)) / 254.0).max(f32::MIN_POSITIVE);
            let zero = (-least / scale).ceil() as u8;
            round_into(levels, row, scale, zero);
            zeros.push(zero);
            scales.push(scale);
        }

        sums.resize(sums.len().max(rows * outputs), 0);
        let sums = &mut sums[..rows * outputs];
        let levels = NdTensorView::from_data([rows, self.inputs], levels.as_slice());
        let packed = gemm.prepack_a_quantized(levels, QuantParams { zero_point: zeros }).expect("each row has a zero");
        gemm.gemm(sums, GemmInputA::Packed(&packed), GemmInputB::Packed(&self.weights), GemmOptions::default())
            .expect("the shapes agree");

        output.clear();
        for (row, row_scale) in sums.chunks_exact(outputs).zip(scales.iter()) {
            let columns = row.iter().zip(&self.scales).zip(&self.bias);
            output.extend(columns.map(|((&sum, scale), bias)| sum as f32 * row_scale * scale + bias));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_products_do_not_saturate() {
        let (gemm, mut output) = (Gemm::new(), Vec::new());
        for weight in [64.0, -64.0] {
            let linear = Linear::new(&gemm, &[weight; 32 * 64], 64);
            linear.apply(&gemm, &[254.0; 3 * 64], &mut output, &mut Scratch::default());
            assert_eq!(output, [254.0 * weight * 64.0; 3 * 32]);
        }
    }
}
