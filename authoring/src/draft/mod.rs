//! Drafts a spec from a request, using a past spec as the template.

mod choice;
mod document;
mod interview;
pub(crate) mod origin;
mod template;
mod worth;
mod writing;

pub use document::Draft;
pub use interview::{Answers, Interview, InterviewQuestion, UnknownOption};
pub use worth::ComplexitySignals;
pub use writing::write;
