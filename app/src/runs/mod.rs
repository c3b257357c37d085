//! Making, gating, comparing and keeping runs.

pub mod gate;
pub mod trend;
