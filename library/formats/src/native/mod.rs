//! specprobe's own YAML form of a spec.

mod cases;
pub mod keys;
mod read;
mod reader;
mod write;

pub use read::{is_spec, parse};
pub use write::to_yaml;

/// For editors. Written by hand, since the reader takes more forms than any one type describes.
pub const SCHEMA: &str = include_str!("schema.json");
