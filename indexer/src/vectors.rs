//! One embedder's vectors, in a file that only grows, each filed under the hash of its text.
//!
//! So a text is embedded once, wherever it moves, and an interrupted run keeps what it finished. The file starts with
//! the vectors' width. Each record is a key, a scale, and a byte a dimension. The key has the record's checksum mixed
//! in, so a damaged record is simply one that nobody asks for.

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
/// Unused records are kept up to this number, or as many as are in use, for when a file or a branch comes back.
const SPARE_RECORDS: usize = 2000;

/// A direction, in eight bits a dimension.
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

/// A [`Vector`], wherever it is kept.
#[derive(Clone, Copy)]
pub struct View<'a>(&'a [u8]);

impl View<'_> {
    /// Vectors of different widths have nothing in common.
    pub fn cosine(self, other: Self) -> f32 {
        let parts = |view: Self| {
            let (scale, levels) = view.0.split_first_chunk().expect("a vector starts with its scale");
            (f32::from_le_bytes(*scale), bytemuck::cast_slice(levels))
        };
        let ((scale, levels), (other_scale, other_levels)) = (parts(self), parts(other));
        if levels.len() == other_levels.len() { dot(levels, other_levels) as f32 * scale * other_scale } else { 0.0 }
    }
}

/// The file as it was when it was opened. Only the holder of its lock may change it.
pub struct Vectors {
    path: PathBuf,
    map: Option<Mmap>,
    /// In bytes; 0 while the file has no valid header.
    record: usize,
    rows: HashMap<u64, u32>,
}

impl Vectors {
    /// A missing or unreadable file holds no vectors.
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

    /// With every row. Read in the file's order, they come from memory several times as fast as one by one.
    pub fn cosines(&self, query: View) -> Vec<f32> {
        let records = self.map.as_deref().and_then(|map| map.get(HEADER..)).filter(|_| self.record > 0);
        let rows = records.unwrap_or_default().par_chunks_exact(self.record.max(1)).with_min_len(ROWS_A_THREAD);
        rows.map(|record| query.cosine(View(&record[KEY..]))).collect()
    }

    /// Adds to the file; open it again to see them.
    pub fn append(&self, vectors: &[(u64, Vector)]) -> Result<()> {
        if vectors.iter().any(|(_, vector)| KEY + vector.0.len() != self.record) {
            return Err(IndexError::Mismatch(tr!(index_vector_lengths_differ)));
        }
        let mut file = File::options().append(true).open(&self.path)?;
        // A process that was killed may have left part of a record.
        let torn = file.metadata()?.len().saturating_sub(HEADER as u64) as usize % self.record;
        let mut bytes = vec![0; (self.record - torn) % self.record];
        vectors.iter().for_each(|(hash, vector)| put(&mut bytes, *hash, vector.view()));
        Ok(file.write_all(&bytes)?)
    }

    /// Replaces the file with one that holds only these.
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

    /// Whether more than a fair number of records would be unused if `used` of them were in use.
    pub fn is_wasteful(&self, used: usize) -> bool {
        self.rows.len() > used + used.max(SPARE_RECORDS)
    }
}

fn put(bytes: &mut Vec<u8>, hash: u64, vector: View) {
    bytes.extend((hash ^ checksum(vector.0)).to_le_bytes());
    bytes.extend(vector.0);
}

/// FNV-1a, four bytes at a time.
fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|word| u32::from_le_bytes(*word)).chain(rest.iter().map(|&byte| byte.into()));
    words.fold(0xcbf2_9ce4_8422_2325, |sum, word| (sum ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3))
}
