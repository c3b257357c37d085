//! Self-attention within one text.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::{Layout, NdTensorView};
use rten_vecmath::Softmax;

use crate::model::{MODEL, WIDTH};

const HEAD: usize = WIDTH / MODEL.heads;

type Matrix<'a> = NdTensorView<'a, f32, 2>;

pub struct Attention<'a> {
    gemm: GemmExecutor<f32>,
    /// One row per token, holding its query, key and value.
    projections: &'a [[f32; 3 * WIDTH]],
}

impl<'a> Attention<'a> {
    pub fn new(projections: &'a [[f32; 3 * WIDTH]]) -> Self {
        Self { gemm: GemmExecutor::new(), projections }
    }

    /// Returns at most `limit` token positions: the first token, and those that it attends to most.
    pub fn most_attended(&self, limit: usize) -> Vec<usize> {
        let mut tokens = Vec::from_iter(0..self.projections.len());
        if tokens.len() > limit {
            let heads = Vec::from_iter((0..MODEL.heads).map(|head| self.weights(&self.projections[0][..WIDTH], head)));
            let totals = Vec::from_iter(tokens.iter().map(|&token| heads.iter().map(|head| head[token]).sum::<f32>()));
            tokens[1..].sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
            tokens.truncate(limit);
        }
        tokens
    }

    /// Returns the attention output for each of these tokens. They attend to every token of the text.
    pub fn context(&self, tokens: &[usize]) -> Vec<f32> {
        let queries = Vec::from_iter(tokens.iter().map(|&token| &self.projections[token][..WIDTH])).concat();
        let mut context = vec![0.0; queries.len()];
        for head in 0..MODEL.heads {
            let weights = self.weights(&queries, head);
            let values = columns(self.projections.as_flattened(), 3 * WIDTH, 2 * MODEL.heads + head);
            let mixed = self.multiply(
                Matrix::from_data([tokens.len(), self.projections.len()], weights.as_slice()),
                values,
                1.0,
            );
            for (row, part) in context.chunks_exact_mut(WIDTH).zip(mixed.chunks_exact(HEAD)) {
                row[head * HEAD..][..HEAD].copy_from_slice(part);
            }
        }
        context
    }

    /// Returns one head's weights, with a row per query and a column per token.
    fn weights(&self, queries: &[f32], head: usize) -> Vec<f32> {
        let keys = columns(self.projections.as_flattened(), 3 * WIDTH, MODEL.heads + head);
        let mut weights = self.multiply(columns(queries, WIDTH, head), keys.transposed(), (HEAD as f32).sqrt().recip());
        for row in weights.chunks_exact_mut(self.projections.len()) {
            Softmax::new_mut(row).dispatch();
        }
        weights
    }

    fn multiply(&self, a: Matrix, b: Matrix, alpha: f32) -> Vec<f32> {
        let mut product = vec![0.0; a.shape()[0] * b.shape()[1]];
        let options = GemmOptions { alpha, ..GemmOptions::default() };
        self.gemm
            .gemm(&mut product, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options)
            .expect("the shapes agree");
        product
    }
}

/// Returns one head's columns of a matrix whose rows are `width` long.
fn columns(rows: &[f32], width: usize, head: usize) -> Matrix<'_> {
    Matrix::from_data([rows.len() / width, width], rows).slice((.., head * HEAD..(head + 1) * HEAD))
}
