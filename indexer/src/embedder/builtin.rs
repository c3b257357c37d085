//! The default embedder: a multilingual model that is downloaded and converted on first use.

use std::path::PathBuf;

use specprobe_encoder::{Encoder, EncoderError, FORMAT, Translation, convert};
use specprobe_messages::UiText;

use super::hub::{Hub, Pinned, unwritable};
use super::interface::{Embedder, Result};
use crate::error::EmbedError;
use crate::lock::Lock;
use crate::progress::{Progress, Stage};

const REPOSITORY: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const REVISION: &str = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42";
const WEIGHTS: Pinned = Pinned {
    repository: REPOSITORY,
    revision: REVISION,
    file: "model.safetensors",
    sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
};
const TOKENIZER: Pinned = Pinned {
    file: "tokenizer.json",
    sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    ..WEIGHTS
};

pub struct Builtin(pub Encoder);

impl Builtin {
    /// Needs no network once the converted file exists.
    pub fn open(hub: &Hub, progress: Progress) -> Result<Self> {
        let path = hub.own_cache.join(format!("multilingual-minilm-{}-{FORMAT}.int8", &REVISION[..8]));
        if let Ok(encoder) = Encoder::open(&path) {
            return Ok(Self(encoder));
        }
        let (weights, tokenizer) = Self::published(hub, progress)?;
        let _lock = Lock::take(&path.with_extension("lock"), progress)?
            .map_err(|error| unwritable(&path, UiText::verbatim(error)))?;
        // Another process may have converted it meanwhile.
        if let Ok(encoder) = Encoder::open(&path) {
            return Ok(Self(encoder));
        }
        progress.report(Stage::Convert, 0, 0)?;
        let converted = convert(&weights, &tokenizer, &path).and_then(|()| Encoder::open(&path));
        converted.map(Self).map_err(|error| unwritable(&path, error.message()))
    }

    /// The weights and the tokenizer as they were published.
    pub fn published(hub: &Hub, progress: Progress) -> Result<(PathBuf, PathBuf)> {
        let tokenizer = hub.pinned(&TOKENIZER, progress)?;
        Ok((hub.pinned(&WEIGHTS, progress)?, tokenizer))
    }
}

impl Embedder for Builtin {
    fn identity(&self) -> String {
        format!("builtin {REVISION} {FORMAT}")
    }

    fn is_pinned(&self) -> bool {
        true
    }

    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.0.embed(texts).map_err(unavailable)
    }

    fn translate(&self, texts: &[&str]) -> Result<Vec<Vec<Vec<Translation>>>> {
        let lowered: Vec<_> = texts.iter().map(|text| text.to_lowercase()).collect();
        self.0.translate(&lowered.iter().map(String::as_str).collect::<Vec<_>>()).map_err(unavailable)
    }
}

fn unavailable(error: EncoderError) -> EmbedError {
    EmbedError::Unavailable(error.message())
}
