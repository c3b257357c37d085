//! Caches judges' replies for as long as the same model is served under a judge's name.

use serde_json::json;
use specprobe_models::{Model, Request};
use specprobe_types::record::Call;
use specprobe_types::text;

/// A key-value store for text. A failure of the cache only costs an extra call.
pub trait JudgmentCache: Send + Sync {
    fn get(&self, key: &str) -> Option<String>;

    fn put(&self, key: &str, text: &str);
}

/// The cache entry for one judge's reply to one request.
pub(super) struct Remembered<'a> {
    cache: &'a dyn JudgmentCache,
    judge: String,
    request: String,
    served: Option<[String; 2]>,
}

impl<'a> Remembered<'a> {
    pub fn new(cache: &'a dyn JudgmentCache, judge: &dyn Model, request: &Request) -> Self {
        let (judge, request) = (judge.identity(), text::digest(json!(request).to_string()));
        Self { cache, served: last_served(cache, &judge), judge, request }
    }

    pub fn reply(&self) -> Option<String> {
        self.cache.get(&self.key())
    }

    /// Records which model served a call, and caches `reply` if there is one. Once a different model serves the judge,
    /// the earlier model's replies are no longer found.
    pub fn keep(mut self, call: &Call, reply: Option<String>) {
        let served = call.served_model.as_ref().map(|served| [call.requested_model.to_string(), served.to_string()]);
        if served != self.served {
            self.cache.put(&served_key(&self.judge), &json!(served).to_string());
            self.served = served;
        }
        reply.inspect(|reply| self.cache.put(&self.key(), reply));
    }

    fn key(&self) -> String {
        text::digest(json!([self.judge, self.served, self.request]).to_string())
    }
}

/// Returns the `[requested, served]` model names from the last call to the judge with this identity.
pub(super) fn last_served(cache: &dyn JudgmentCache, judge: &str) -> Option<[String; 2]> {
    serde_json::from_str(&cache.get(&served_key(judge))?).ok()
}

fn served_key(judge: &str) -> String {
    text::digest(json!([judge, "served"]).to_string())
}
