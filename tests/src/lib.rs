//! What end-to-end tests and benchmarks share: scratch projects and a fake model server.

mod judge;
mod project;
mod server;

pub use judge::Opinion;
pub use project::{Finished, Project};
pub use server::{FAKE_KEY, FakeServer, Received, Response};
