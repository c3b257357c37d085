//! Runs, comparisons and trends, as people and other programs read them.

mod grid;
pub mod screen;
pub mod wording;
