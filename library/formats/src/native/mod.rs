//! specprobe's own YAML form of a spec.

mod cases;
mod dialogue;
mod included;
pub mod keys;
pub(crate) mod messages;
mod read;
mod reader;
mod replay;
mod tools;
mod write;

pub(crate) use dialogue::is_key as is_dialogue_key;
pub use included::FILE_SCHEME;
pub(crate) use included::{attachment_of, is_in_project, locate};
pub(crate) use messages::write as message_as_json;
pub(crate) use read::outermost_keys;
pub(crate) use read::parse_for_search;
pub use read::{is_spec, parse, title_from};
pub use write::{to_json, to_yaml};

/// The JSON Schema of a spec, for editors. It is written by hand because the reader accepts more forms than any one
/// type describes.
pub const SCHEMA: &str = include_str!("schema.json");
