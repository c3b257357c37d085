//! What end-to-end tests and benchmarks share: scratch projects and a fake model server.
