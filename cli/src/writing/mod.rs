//! Showing drafts, grades, probes and lint findings on the terminal, and putting questions about them to the user.

pub mod grades;
pub mod interview;
pub mod origins;
pub mod probes;
pub mod snippet;
