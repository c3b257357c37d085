//! The portable run archive: JSON Lines, with a header and then each run followed by its trials.
//!
//! The header counts the runs and each run counts its trials, so a truncated file is always detected. It is written and
//! read line by line, so its size is not limited by memory.

mod lines;
mod read;
mod write;

pub use lines::RunHeader;
pub use read::ArchiveReader;
pub use write::ArchiveWriter;
