//! Holds the encoder to the published model: its tokens to the `tokenizers` crate's, its vectors to a plain f32 BERT's.

#![expect(clippy::disallowed_methods, reason = "the environment says where the model is cached")]

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use rayon::prelude::*;
use safetensors::SafeTensors;
use specprobe_encoder::Encoder;
use specprobe_indexer::Progress;
use specprobe_indexer::embedder::{Builtin, Hub};

struct Model {
    encoder: Encoder,
    weights: PathBuf,
    tokenizer: PathBuf,
}

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let hub = Hub::new(&std::env::home_dir().unwrap(), |name| std::env::var(name).ok());
    let silent = Progress { on_progress: &|_, _, _| (), cancel: &Default::default() };
    let (weights, tokenizer) = Builtin::published(&hub, silent).unwrap();
    Model { encoder: Builtin::open(&hub, silent).unwrap().0, weights, tokenizer }
});

const TEXTS: [&str; 10] = [
    "tax",
    "税",
    "Compare our five largest suppliers on delivery and price",
    "表格中每一行的 Source 列不得为空，并且总字数不超过三百字。",
    "WHEN the user's token expires THEN the gateway SHALL return HTTP 401 (not 403).",
    "fn main() { println!(\"{}\", 0x1F + 2.5e-3); } // C++/C# too: a[i] <= *p",
    "ＴＯＰ１０　热门景点：①西湖 ②靈隱寺 — café, naïve, ﬁnal, İstanbul…",
    "Отчёт готов; 報告書を提出する。 보고서 تقرير रिपोर्ट 😀👨‍👩‍👧 𠮷𠮷",
    "| Supplier | On-time rate |\n|---|---|\n| Acme | 97.5% |\r\n\thttps://example.com/a?b=c&d=e#f",
    "non\u{a0}breaking zero\u{200b}width e\u{301} soft\u{ad}hyphen ▁piece",
];

#[test]
fn tokens_are_those_of_the_tokenizers_crate() {
    let mut reference = tokenizers::Tokenizer::from_file(&MODEL.tokenizer).unwrap();
    reference.with_truncation(Some(tokenizers::TruncationParams { max_length: 128, ..Default::default() })).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut fragment = || {
        let text = TEXTS[random.usize(..TEXTS.len())];
        text.chars().skip(random.usize(..text.chars().count())).take(random.usize(..40)).collect::<String>()
    };
    let mixed: Vec<String> = (0..600).map(|parts| (0..parts % 24).map(|_| fragment()).collect()).collect();
    let texts: Vec<_> = TEXTS.into_iter().chain(mixed.iter().map(String::as_str)).collect();
    for (text, together) in texts.iter().zip(MODEL.encoder.tokenize(&texts).unwrap()) {
        assert_eq!(together, reference.encode(text.trim(), true).unwrap().get_ids(), "{text:?}");
        assert_eq!(MODEL.encoder.tokenize(&[text]).unwrap(), [together], "{text:?}");
    }
}

#[test]
fn vectors_are_those_of_the_f32_network() {
    let file = std::fs::read(&MODEL.weights).unwrap();
    let widen = |&[low, high]: &[u8; 2]| f32::from_le_bytes([0, 0, low, high]);
    let arrays = SafeTensors::deserialize(&file).unwrap().tensors().into_iter();
    let network =
        Plain(arrays.map(|(name, array)| (name, array.data().as_chunks().0.iter().map(widen).collect())).collect());
    let longest = TEXTS[2..5].join(" ").repeat(4);
    let texts: Vec<_> = TEXTS.into_iter().chain([longest.as_str()]).collect();
    let (tokens, vectors) = (MODEL.encoder.tokenize(&texts).unwrap(), MODEL.encoder.embed(&texts).unwrap());
    texts.par_iter().zip(tokens).zip(vectors).for_each(|((text, tokens), vector)| {
        let expected = network.embed(&tokens);
        let cosine = dot(&vector, &expected) / dot(&expected, &expected).sqrt();
        assert!((0.98..1.001).contains(&cosine), "{cosine} for {text:?}");
        assert_eq!(MODEL.encoder.embed(&[text]).unwrap(), [vector], "a vector depends on its batch");
    });
}

#[test]
fn the_dictionary_knows_common_words() {
    for (word, translation) in [("删除", "delete"), ("密码", "password"), ("files", "文件"), ("refuse", "拒绝")]
    {
        let found = MODEL.encoder.translate(&[word]).unwrap().concat().concat();
        assert!(found.iter().any(|found| found.word == translation), "{word}: {found:?}");
    }
}

/// BERT as the paper has it, sharing no code with the encoder.
struct Plain(HashMap<String, Vec<f32>>);

type Rows = Vec<Vec<f32>>;

impl Plain {
    fn embed(&self, tokens: &[u32]) -> Vec<f32> {
        let row = |table, row: usize| &self.get(&format!("embeddings.{table}_embeddings.weight"))[row * 384..][..384];
        let start = |(at, &token): (_, &u32)| {
            sum(&sum(row("word", token as usize), row("position", at + 2)), row("token_type", 0))
        };
        let mut states: Rows = tokens.iter().enumerate().map(start).map(|row| self.norm("embeddings", &row)).collect();
        for layer in (0..6).map(|layer| format!("encoder.layer.{layer}")) {
            let [queries, keys, values] =
                ["query", "key", "value"].map(|part| self.linear(&format!("{layer}.attention.self.{part}"), &states));
            let mixed: Rows = queries.iter().map(|query| attend(query, &keys, &values)).collect();
            states = self.output(&format!("{layer}.attention.output"), &mixed, &states);
            let mut inner = self.linear(&format!("{layer}.intermediate.dense"), &states);
            inner
                .iter_mut()
                .flatten()
                .for_each(|x| *x *= 0.5 + 0.5 * (0.797_884_6 * (*x + 0.044_715 * x.powi(3))).tanh());
            states = self.output(&format!("{layer}.output"), &inner, &states);
        }
        states.swap_remove(0)
    }

    fn get(&self, name: &str) -> &[f32] {
        &self.0[name]
    }

    fn linear(&self, name: &str, rows: &Rows) -> Rows {
        let (weights, bias) = (self.get(&format!("{name}.weight")), self.get(&format!("{name}.bias")));
        let apply = |row: &Vec<f32>| weights.chunks(row.len()).zip(bias).map(|(w, bias)| dot(w, row) + bias).collect();
        rows.iter().map(apply).collect()
    }

    fn output(&self, name: &str, rows: &Rows, residual: &Rows) -> Rows {
        self.linear(&format!("{name}.dense"), rows)
            .iter()
            .zip(residual)
            .map(|(a, b)| self.norm(name, &sum(a, b)))
            .collect()
    }

    fn norm(&self, name: &str, row: &[f32]) -> Vec<f32> {
        let [scales, bias] = ["weight", "bias"].map(|part| self.get(&format!("{name}.LayerNorm.{part}")));
        let mean = row.iter().sum::<f32>() / 384.0;
        let deviation = (row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / 384.0 + 1e-12).sqrt();
        (0..384).map(|at| (row[at] - mean) / deviation * scales[at] + bias[at]).collect()
    }
}

fn attend(query: &[f32], keys: &Rows, values: &Rows) -> Vec<f32> {
    let head = |start: usize| {
        let part = start..start + 32;
        let scores: Vec<_> =
            keys.iter().map(|key| dot(&query[part.clone()], &key[part.clone()]) / 32f32.sqrt()).collect();
        let most = scores.iter().copied().fold(f32::MIN, f32::max);
        let shares: Vec<_> = scores.iter().map(|score| (score - most).exp()).collect();
        let total: f32 = shares.iter().sum();
        part.map(move |at| values.iter().zip(&shares).map(|(value, share)| value[at] * share).sum::<f32>() / total)
    };
    (0..384).step_by(32).flat_map(head).collect()
}

/// Sixteen running sums, which the compiler can keep in vectors.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        (0..16).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

fn sum(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
