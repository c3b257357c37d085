//! What end-to-end tests and benchmarks share: scratch projects and a fake model server.

mod project;
mod server;

pub use project::{Finished, Project};
pub use server::{FAKE_KEY, FakeServer, Received, Response};
