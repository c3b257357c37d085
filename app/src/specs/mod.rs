//! Resolves the user's names to specs and their probes, and holds the jobs that work on named specs.

mod confine;
pub mod context;
pub mod details;
pub(crate) mod index;
pub mod lint;
pub mod lookup;
pub mod plans;
pub mod selection;
pub mod show;
pub mod task;
