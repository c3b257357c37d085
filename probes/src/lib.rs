//! Criteria as probes, their answers, runs and statistics.

pub mod calibrate;
pub mod check;
pub mod command;
pub mod compare;
pub mod engine;
pub mod file;
pub mod grammar;
pub mod history;
pub mod judge;
pub mod lint;
pub mod mutate;
pub mod plan;
mod probe;
pub mod propose;
pub mod question;
pub mod saved;
pub mod shard;
pub mod statistics;
pub mod stored;

pub use probe::Probe;
