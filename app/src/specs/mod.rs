//! From what the user names to specs and their probes.

pub mod lookup;
pub mod plans;
pub mod selection;
