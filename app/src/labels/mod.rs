//! People's labels on results: adding and listing them, drawing a random sample, and carrying them over to other runs.

pub(crate) mod carrying;
pub mod giving;
pub mod listing;
pub(crate) mod population;
pub mod sampling;
