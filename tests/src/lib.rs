//! What end-to-end tests and benchmarks share: scratch projects and a fake model server.

mod project;

pub use project::{Finished, Project};
