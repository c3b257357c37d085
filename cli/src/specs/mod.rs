//! From what the user names or describes to specs, their probes and their versions.

pub mod plans;
pub mod retrieval;
pub mod searching;

pub mod versions;
