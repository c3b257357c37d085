//! From the models that are named to a stored run and the exit code that it earns.

pub mod crew;
pub mod gate;
mod interrupt;
pub mod job;
pub mod judges;

pub mod results;
