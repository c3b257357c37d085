//! Search over a library: keywords, vectors, and the ranking that joins them.
//!
//! Everything here is a cache of the library's SQLite file, and is brought up to date whenever it is opened.

mod card;
mod duplicates;
pub mod embedder;
mod index;
mod keywords;
mod lock;
mod meaning;
mod passage;
mod rank;
mod terms;
mod vectors;

use specprobe_store::StoreError;

pub use card::likeness;
pub use duplicates::{Duplicate, LEAST_THRESHOLD, duplicates};
pub use index::{Filter, Found, Hit, Index};
pub use meaning::IfBusy;
pub use passage::Passage;

use crate::embedder::EmbedError;

#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("the search index could not be read or written: {0}")]
    Keywords(#[from] tantivy::TantivyError),
    #[error("the search index could not be read or written: {0}")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Embed(#[from] EmbedError),
}

type Result<T, E = IndexError> = std::result::Result<T, E>;

/// Work that takes long enough to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Counted in bytes.
    Download,
    Convert,
    Index,
    Embed,
    /// For another process that is doing the same work.
    Wait,
}

/// Is told the step, how much of it is done, and its size, which is 0 where that is unknown.
pub type Progress<'a> = &'a (dyn Fn(Step, u64, u64) + Sync);
