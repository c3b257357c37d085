//! Search over a library: keywords, vectors, and the ranking that combines them.
//!
//! Everything here is a cache of the library's SQLite file, and is brought up to date whenever it is opened.

mod calibration;
mod card;
mod duplicates;
pub mod embedder;
mod error;
mod index;
mod keywords;
mod lock;
mod meaning;
mod passage;
mod progress;
mod rank;
mod terms;
mod vectors;

pub use card::likeness;
pub use duplicates::{Duplicate, LEAST_THRESHOLD, duplicates};
pub use error::IndexError;
pub use index::{Filter, Found, Hit, Index};
pub use meaning::IfBusy;
pub use passage::Passage;
pub use progress::{Progress, Stage};
