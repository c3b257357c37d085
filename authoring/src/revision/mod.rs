//! Revises a spec from a one-sentence request: a model proposes edits, and code applies them to the user's file.

mod applying;
mod edit;
mod proposing;

pub use applying::{apply, preview};
pub use edit::{Edit, Field, Revision};
pub use proposing::propose;
