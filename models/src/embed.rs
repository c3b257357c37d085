//! An embeddings endpoint in OpenAI's format.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::CallError;
use crate::cause::Cause;
use crate::endpoint::{Endpoint, Service};

const LARGEST_BATCH: usize = 64;

pub struct Embedder {
    identity: String,
    extra: Map<String, Value>,
    endpoint: Endpoint,
    /// The number of texts per request. It shrinks when the server refuses a batch.
    batch_size: AtomicUsize,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Embedder {
    pub(crate) fn new(identity: String, extra: Map<String, Value>, endpoint: Endpoint) -> Self {
        Self { identity, extra, endpoint, batch_size: LARGEST_BATCH.into() }
    }

    /// Returns a fingerprint of the model, its address and its settings. It never includes a key.
    pub fn identity(&self) -> String {
        self.identity.clone()
    }

    /// Returns one vector per text, in order, as the server gave it. A refused batch is halved and tried again, since
    /// servers limit texts and tokens in many ways and word their errors differently.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, CallError> {
        let (mut vectors, mut size) = (Vec::with_capacity(texts.len()), self.batch_size.load(Ordering::Relaxed));
        while let Some(batch) = texts[vectors.len()..].chunks(size).next() {
            let mut body = Value::from(self.extra.clone());
            (body["model"], body["input"]) = (self.endpoint.place.model.as_str().into(), batch.into());
            let mut call = self.endpoint.call();
            match self.endpoint.post(Service::Embeddings, &body, &mut call, |reply| read(reply, batch.len())) {
                Ok(embedded) => vectors.extend(embedded),
                Err(complaint) if batch.len() > 1 && matches!(complaint.cause, Cause::TooLong | Cause::Rejected) => {
                    size = batch.len().div_ceil(2);
                }
                Err(complaint) => return Err(self.endpoint.error(complaint, call)),
            }
        }
        self.batch_size.fetch_min(size, Ordering::Relaxed);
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
