//! Jobs that run a repository's code.

mod bench;
mod sandbox;
