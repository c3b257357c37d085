//! Working on a spec or its probes with the user: questions, proposals and findings.

pub mod asking;
pub mod grades;
pub mod interviewing;
pub mod origins;
pub mod proposals;
pub mod snippet;
