//! The default embedder: a multilingual model that is downloaded and converted on first use.

use std::path::PathBuf;

use specprobe_encoder::{Encoder, EncoderError, FORMAT, MODEL, Translation, convert};
use specprobe_messages::UiText;

use super::hub::{Hub, Pinned, unwritable};
use super::interface::{Embedder, Result, Role};
use crate::error::EmbedError;
use crate::lock::Lock;
use crate::progress::{Progress, Stage};

const WEIGHTS: Pinned = Pinned {
    repository: MODEL.repository,
    revision: MODEL.revision,
    file: "model.safetensors",
    sha256: MODEL.weights_sha256,
};
const TOKENIZER: Pinned = Pinned { file: "tokenizer.json", sha256: MODEL.tokenizer_sha256, ..WEIGHTS };

pub struct Builtin(pub Encoder);

impl Builtin {
    /// Needs no network once the converted file exists.
    pub fn open(hub: &Hub, progress: Progress) -> Result<Self> {
        let path = hub.own_cache.join(format!("{}-{}-{FORMAT}.int8", MODEL.name, &MODEL.revision[..8]));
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
        format!("builtin {} {FORMAT}", MODEL.revision)
    }

    fn is_pinned(&self) -> bool {
        true
    }

    fn embed(&self, texts: &[&str], _: Role) -> Result<Vec<Vec<f32>>> {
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
