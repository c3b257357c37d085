//! The library's SQLite file, which stores specs with their versions, and runs with their samples.

mod baselines;
mod columns;
mod error;
mod judgments;
mod labels;
mod library;
mod migrations;
mod refresh;
mod roots;
mod runs;
mod specs;
mod staging;
mod stamp;
mod summaries;
mod writer;

pub use baselines::{BASELINE, Pin};
pub use error::{Result, StoreError};
pub use library::Library;
pub use migrations::FORMAT;
pub use refresh::Changes;
pub use specs::{Document, Entry, Version};
pub use staging::StagedSamples;
pub use writer::Writer;
