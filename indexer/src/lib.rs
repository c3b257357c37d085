//! Full-text index, embeddings and ranking.
