//! An embeddings endpoint in OpenAI's format.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::CallError;
use crate::endpoint::Endpoint;

/// The most that DashScope takes, which is the least of the presets.
const DASHSCOPE_BATCH: usize = 10;
const BATCH: usize = 64;

pub struct Embedder {
    pub(crate) identity: String,
    pub(crate) extra: Map<String, Value>,
    pub(crate) endpoint: Endpoint,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Embedder {
    /// Equal for two embedders exactly when they ask the same model in the same way. Holds no key.
    pub fn identity(&self) -> String {
        self.identity.clone()
    }

    /// A vector for each text, in order, as the server gave it.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, CallError> {
        let place = &self.endpoint.place;
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(if place.provider.name == "qwen" { DASHSCOPE_BATCH } else { BATCH }) {
            let mut body = Value::from(self.extra.clone());
            (body["model"], body["input"]) = (place.model.as_str().into(), batch.into());
            let mut call = self.endpoint.call();
            let answered = self.endpoint.post(&body, &mut call, |reply| read(reply, batch.len()));
            vectors.extend(answered.map_err(|complaint| self.endpoint.error(complaint, call))?);
        }
        Ok(vectors)
    }
}

fn read(reply: &Value, count: usize) -> Option<Vec<Vec<f32>>> {
    let mut rows = Vec::<Embedding>::deserialize(&reply["data"]).ok().filter(|rows| rows.len() == count)?;
    rows.sort_by_key(|row| row.index);
    let width = rows.first()?.embedding.len();
    let is_sound = |row: &Embedding| row.embedding.len() == width && row.embedding.iter().all(|x| x.is_finite());
    (width > 0 && rows.iter().all(is_sound)).then(|| rows.into_iter().map(|row| row.embedding).collect())
}
