//! The portable file of runs: JSON Lines, with a header and then each run followed by its trials.
//!
//! The header counts the runs and each run its trials, so a file that was cut short is never taken for a whole one.
//! It is written and read a line at a time, so its size is not limited by memory.

mod lines;
mod read;
mod write;

pub use lines::RunHeader;
pub use read::ArchiveReader;
pub use write::ArchiveWriter;
