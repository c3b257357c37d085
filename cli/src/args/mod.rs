//! Flags that several commands share.

pub mod reports;
pub mod sandbox;
