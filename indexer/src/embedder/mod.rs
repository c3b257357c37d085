//! What turns text into vectors: the built-in model, one from fastembed's catalogue, or a server.

mod builtin;
mod catalogue;
mod hub;

pub use builtin::Builtin;
pub use catalogue::Catalogue;
pub use hub::Hub;
pub use specprobe_encoder::Translation;

#[derive(Debug, thiserror::Error)]
pub enum EmbedError {
    /// It may work later, and keywords will do until then.
    #[error("{0}")]
    Unavailable(String),
    /// It will not work until the user does something.
    #[error("{message}")]
    Setup { message: String, help: String },
}

fn unavailable(reason: impl ToString) -> EmbedError {
    EmbedError::Unavailable(reason.to_string())
}

type Result<T> = std::result::Result<T, EmbedError>;

pub trait Embedder: Send + Sync {
    /// Vectors are kept apart by this.
    fn identity(&self) -> String;

    /// Whether the same identity always means the same weights.
    fn is_pinned(&self) -> bool {
        false
    }

    /// A vector for each text.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;

    /// For each text, the translations of each word, if the embedder has a dictionary.
    fn translate(&self, _texts: &[&str]) -> Result<Vec<Vec<Vec<Translation>>>> {
        Ok(Vec::new())
    }
}

impl Embedder for specprobe_models::Embedder {
    fn identity(&self) -> String {
        format!("server {}", self.identity())
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed(texts).map_err(|error| unavailable(format!("the embeddings server failed: {error}")))
    }
}
