//! A model from fastembed's catalogue, run by the user's own copy of ONNX Runtime.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use fastembed::{
    EmbeddingModel, InitOptionsUserDefined, QuantizationMode, TextEmbedding, TokenizerFiles, UserDefinedEmbeddingModel,
};
use specprobe_messages::{UiText, tr};

use super::hub::Hub;
use super::interface::{Embedder, Result, Role};
use crate::error::EmbedError;
use crate::progress::Progress;

const BATCH: usize = 8;
/// The prefixes that some model families were trained with, as (part of the name, query prefix, document prefix).
const PREFIXES: [(&str, &str, &str); 3] = [
    ("E5", "query: ", "passage: "),
    ("NomicEmbed", "search_query: ", "search_document: "),
    ("ModernBertEmbed", "search_query: ", "search_document: "),
];

pub struct Catalogue {
    name: EmbeddingModel,
    batch: usize,
    model: Mutex<TextEmbedding>,
}

impl Catalogue {
    /// Opens a model by name. `runtime` is the path of ONNX Runtime's shared library; without it, the system's library
    /// path is searched.
    pub fn open(name: &str, runtime: Option<&Path>, hub: &Hub, progress: Progress) -> Result<Self> {
        let name: EmbeddingModel = name.parse().map_err(|_| unknown(name))?;
        load_runtime(runtime)?;
        let info = TextEmbedding::get_model_info(&name).map_err(unavailable)?;
        // fastembed's own downloader does not trust the system's certificates.
        let read = |file: &str| std::fs::read(hub.latest(&info.model_code, file, progress)?).map_err(unavailable);
        let tokenizer = TokenizerFiles {
            tokenizer_file: read("tokenizer.json")?,
            config_file: read("config.json")?,
            special_tokens_map_file: read("special_tokens_map.json")?,
            tokenizer_config_file: read("tokenizer_config.json")?,
        };
        let mut model = UserDefinedEmbeddingModel::new(read(&info.model_file)?, tokenizer);
        for file in &info.additional_files {
            model = model.with_external_initializer(file.rsplit('/').next().unwrap_or(file).into(), read(file)?);
        }
        model.pooling = TextEmbedding::get_default_pooling_method(&name);
        model.quantization = TextEmbedding::get_quantization_mode(&name);
        model.output_key = info.output_key.clone();
        // Dynamic quantization works on a whole batch, which would make a text's vector depend on the others in it.
        let batch = if model.quantization == QuantizationMode::Dynamic { 1 } else { BATCH };
        let model =
            TextEmbedding::try_new_from_user_defined(model, InitOptionsUserDefined::new()).map_err(|error| {
                let (name, cause) = (format!("{name:?}"), error.to_string());
                EmbedError::Unavailable(tr!(fastembed_cannot_load, name, cause))
            })?;
        Ok(Self { name, batch, model: Mutex::new(model) })
    }
}

/// Loads ONNX Runtime in advance, since fastembed would panic if the library were missing.
fn load_runtime(named: Option<&Path>) -> Result<()> {
    let path = named.map_or_else(|| format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}").into(), PathBuf::from);
    ort::init_from(path).map(drop).map_err(|error| EmbedError::Setup {
        message: tr!(fastembed_no_runtime, cause = error.to_string()),
        help: tr!(fastembed_no_runtime_help),
    })
}

/// Wraps an error from fastembed or the system.
fn unavailable(cause: impl std::fmt::Display) -> EmbedError {
    EmbedError::Unavailable(UiText::verbatim(cause))
}

fn unknown(name: &str) -> EmbedError {
    let mut names: Vec<_> =
        TextEmbedding::list_supported_models().iter().map(|info| format!("{:?}", info.model)).collect();
    names.sort();
    EmbedError::Setup {
        message: tr!(fastembed_unknown_model, name),
        help: tr!(fastembed_unknown_model_help, names = names.join(", ")),
    }
}

impl Embedder for Catalogue {
    fn identity(&self) -> String {
        format!("fastembed {:?}", self.name)
    }

    fn embed(&self, texts: &[&str], role: Role) -> Result<Vec<Vec<f32>>> {
        let family = PREFIXES.iter().find(|(part, ..)| self.identity().contains(part));
        let prefix = family.map_or("", |(_, query, document)| if role == Role::Query { query } else { document });
        let texts: Vec<_> = texts.iter().map(|text| format!("{prefix}{text}")).collect();
        let mut model = self.model.lock().unwrap_or_else(PoisonError::into_inner);
        let batches = texts.chunks(self.batch).map(|batch| model.embed(batch, None).map_err(unavailable));
        Ok(batches.collect::<Result<Vec<_>>>()?.concat())
    }
}
