//! One embedder's vectors, in an append-only file, keyed by the hash of their text.
//!
//! A text is therefore embedded only once, even if it moves, and an interrupted run keeps what it finished. The file
//! starts with the vectors' width. Each record is a key, a scale, and one byte per dimension. The key is mixed with the
//! record's checksum, so a damaged record is never looked up.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use rayon::prelude::*;
use specprobe_encoder::{dot, quantize, unit};
use specprobe_messages::tr;

use crate::error::{IndexError, Result};

const HEADER: usize = size_of::<u64>();
const KEY: usize = size_of::<u64>();
const SCALE: usize = size_of::<f32>();
const ROWS_A_THREAD: usize = 4096;
const WIDEST: u64 = 1 << 16;
/// Unused records are kept up to this number, or up to the number in use if that is larger, in case a file or a branch
/// comes back.
const SPARE_RECORDS: usize = 2000;

/// A unit vector, quantized to eight bits per dimension.
pub struct Vector(Vec<u8>);

impl Vector {
    pub fn new(values: &[f32]) -> Self {
        let (levels, scale) = quantize(&unit(values), i8::MAX);
        Self([&scale.to_le_bytes(), bytemuck::cast_slice(&levels)].concat())
    }

    pub fn view(&self) -> View<'_> {
        View(&self.0)
    }
}

/// A borrowed [`Vector`], in memory or in the mapped file.
#[derive(Clone, Copy)]
pub struct View<'a>(&'a [u8]);

impl View<'_> {
    /// Returns the cosine of two vectors, or 0 if their widths differ.
    pub fn cosine(self, other: Self) -> f32 {
        let parts = |view: Self| {
            let (scale, levels) = view.0.split_first_chunk().expect("a vector starts with its scale");
            (f32::from_le_bytes(*scale), bytemuck::cast_slice(levels))
        };
        let ((scale, levels), (other_scale, other_levels)) = (parts(self), parts(other));
        if levels.len() == other_levels.len() { dot(levels, other_levels) as f32 * scale * other_scale } else { 0.0 }
    }
}

/// A snapshot of the vector file from when it was opened. Only the holder of its lock may change the file.
pub struct Vectors {
    path: PathBuf,
    map: Option<Mmap>,
    /// The size of a record in bytes, or 0 if the file has no valid header.
    record: usize,
    rows: HashMap<u64, u32>,
}

impl Vectors {
    /// Opens the file. One that is missing or unreadable counts as empty.
    pub fn open(path: &Path) -> Self {
        #[expect(unsafe_code, reason = "whole records are never changed or cut off; the file is replaced instead")]
        let map = File::open(path).and_then(|file| unsafe { Mmap::map(&file) }).ok();
        let header = map.as_ref().and_then(|map| map.split_first_chunk());
        let (record, rows) = match header.map(|(width, records)| (u64::from_le_bytes(*width), records)) {
            Some((width @ 1..=WIDEST, records)) => {
                let record = KEY + SCALE + width as usize;
                let rows = records.par_chunks_exact(record).enumerate().map(|(row, record)| {
                    let (key, vector) = record.split_first_chunk().expect("a record starts with its key");
                    (u64::from_le_bytes(*key) ^ checksum(vector), row as u32)
                });
                (record, rows.collect())
            }
            _ => Default::default(),
        };
        Self { path: path.into(), map, record, rows }
    }

    pub fn row(&self, hash: u64) -> Option<u32> {
        self.rows.get(&hash).copied()
    }

    pub fn get(&self, row: u32) -> View<'_> {
        let start = HEADER + row as usize * self.record;
        View(&self.map.as_deref().unwrap_or_default()[start + KEY..start + self.record])
    }

    /// Returns the query's cosine with every row. Reading rows in file order is several times as fast as looking them
    /// up one by one.
    pub fn cosines(&self, query: View) -> Vec<f32> {
        let records = self.map.as_deref().and_then(|map| map.get(HEADER..)).filter(|_| self.record > 0);
        let rows = records.unwrap_or_default().par_chunks_exact(self.record.max(1)).with_min_len(ROWS_A_THREAD);
        rows.map(|record| query.cosine(View(&record[KEY..]))).collect()
    }

    /// Appends vectors to the file. It must be opened again to see them.
    pub fn append(&self, vectors: &[(u64, Vector)]) -> Result<()> {
        if vectors.iter().any(|(_, vector)| KEY + vector.0.len() != self.record) {
            return Err(IndexError::Mismatch(tr!(index_vector_lengths_differ)));
        }
        let mut file = File::options().append(true).open(&self.path)?;
        // A killed process may have left a partial record, which is padded out.
        let torn = file.metadata()?.len().saturating_sub(HEADER as u64) as usize % self.record;
        let mut bytes = vec![0; (self.record - torn) % self.record];
        vectors.iter().for_each(|(hash, vector)| put(&mut bytes, *hash, vector.view()));
        Ok(file.write_all(&bytes)?)
    }

    /// Replaces the file with one that holds only these vectors.
    pub fn replace<'a>(&self, vectors: impl IntoIterator<Item = (u64, View<'a>)>) -> io::Result<Self> {
        let mut bytes = Vec::new();
        for (hash, vector) in vectors {
            if bytes.is_empty() {
                bytes.extend(((vector.0.len() - SCALE) as u64).to_le_bytes());
            }
            put(&mut bytes, hash, vector);
        }
        let draft = self.path.with_extension("draft");
        fs::write(&draft, bytes)?;
        fs::rename(draft, &self.path)?;
        Ok(Self::open(&self.path))
    }

    /// Returns whether the file should be compacted, given that `used` of its records are in use.
    pub fn is_wasteful(&self, used: usize) -> bool {
        self.rows.len() > used + used.max(SPARE_RECORDS)
    }
}

fn put(bytes: &mut Vec<u8>, hash: u64, vector: View) {
    bytes.extend((hash ^ checksum(vector.0)).to_le_bytes());
    bytes.extend(vector.0);
}

/// Computes FNV-1a, four bytes at a time.
fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|word| u32::from_le_bytes(*word)).chain(rest.iter().map(|&byte| byte.into()));
    words.fold(0xcbf2_9ce4_8422_2325, |sum, word| (sum ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3))
}
