//! The `Embedder` trait, and its implementation for a server.

use specprobe_encoder::Translation;
use specprobe_messages::tr;
use specprobe_models::Failure;

use crate::error::EmbedError;

pub type Result<T> = std::result::Result<T, EmbedError>;

/// Whether a text is a query or a document. Some models need a different prefix for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Query,
    Document,
}

pub trait Embedder: Send + Sync {
    /// Returns the name under which this embedder's vectors are stored.
    fn identity(&self) -> String;

    /// Returns whether the same identity always means the same weights.
    fn is_pinned(&self) -> bool {
        false
    }

    /// Returns one vector per text.
    fn embed(&self, texts: &[&str], role: Role) -> Result<Vec<Vec<f32>>>;

    /// Returns the translations of each word in each text, or an empty list if the embedder has no dictionary.
    fn translate(&self, _texts: &[&str]) -> Result<Vec<Vec<Vec<Translation>>>> {
        Ok(Vec::new())
    }
}

impl Embedder for specprobe_models::Embedder {
    fn identity(&self) -> String {
        format!("server {}", self.identity())
    }

    fn embed(&self, texts: &[&str], _: Role) -> Result<Vec<Vec<f32>>> {
        self.embed(texts).map_err(|error| match error.failure {
            Failure::Cancelled => EmbedError::Cancelled,
            _ => EmbedError::Unavailable(tr!(embedder_server_failed, cause = error.message())),
        })
    }
}
