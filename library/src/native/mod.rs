//! specprobe's own YAML form of a spec.

mod cases;
pub mod keys;
mod read;
mod write;

pub use read::{is_spec, parse};
pub use write::to_yaml;
