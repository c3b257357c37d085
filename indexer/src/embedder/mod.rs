//! Embedders, which turn text into vectors: the built-in model, one from fastembed's catalogue, or a server.

mod builtin;
mod catalogue;
mod hub;
mod interface;

pub use builtin::Builtin;
pub use catalogue::Catalogue;
pub use hub::Hub;
pub use interface::{Embedder, Role};
pub use specprobe_encoder::Translation;

pub use crate::error::EmbedError;
