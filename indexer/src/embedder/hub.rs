//! Downloads model files from Hugging Face, sharing the cache that its own clients use.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use specprobe_messages::{UiText, tr};
use specprobe_models::http::{Download, HttpError};
use specprobe_types::text::MIB;

use super::interface::Result;
use crate::error::EmbedError;
use crate::lock::Lock;
use crate::progress::{Progress, Stage};

const ENDPOINT: &str = "https://huggingface.co";
const FILE_LIMIT: u64 = 16 * 1024 * MIB;

pub struct Hub {
    shared_cache: PathBuf,
    /// Our own cache, for files that no other program could use.
    pub(super) own_cache: PathBuf,
    endpoint: String,
    token: Option<String>,
    is_offline: bool,
}

/// A file at a fixed revision, with its checksum.
pub(super) struct Pinned {
    pub repository: &'static str,
    pub revision: &'static str,
    pub file: &'static str,
    pub sha256: &'static str,
}

impl Hub {
    /// Configures the hub from environment variables, which `variable` looks up.
    pub fn new(home: &Path, variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let folder =
            |name| variable(name).map(|path| path.strip_prefix("~/").map_or((&path).into(), |rest| home.join(rest)));
        let caches = folder("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
        let hugging_face = folder("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
        Self {
            shared_cache: folder("HF_HUB_CACHE").unwrap_or_else(|| hugging_face.join("hub")),
            own_cache: caches.join("specprobe"),
            endpoint: variable("HF_ENDPOINT").as_deref().unwrap_or(ENDPOINT).trim_end_matches('/').into(),
            token: variable("HF_TOKEN"),
            is_offline: variable("HF_HUB_OFFLINE").is_some_and(is_on),
        }
    }

    /// Returns the path of a pinned file, downloading it if needed. The checksum is verified even for a cached file.
    pub(super) fn pinned(&self, pinned: &Pinned, progress: Progress) -> Result<PathBuf> {
        let Pinned { repository, revision, file, sha256 } = pinned;
        let path = self.cache_of(repository).join("snapshots").join(revision).join(file);
        self.fetch(&format!("{repository}/resolve/{revision}/{file}"), &path, Some(sha256), progress)?;
        Ok(path)
    }

    /// Returns the path of a file from the main branch. Once fetched, it is not updated.
    pub(super) fn latest(&self, repository: &str, file: &str, progress: Progress) -> Result<PathBuf> {
        let cache = self.cache_of(repository);
        let commit = fs::read_to_string(cache.join("refs/main"));
        let shared = commit.map(|commit| cache.join("snapshots").join(commit.trim()).join(file));
        // The shared cache is organised by commit, which a plain download does not report, so ours go elsewhere.
        let own = self.own_cache.join(repository).join(file);
        let path = shared.ok().filter(|shared| shared.is_file() && !own.is_file()).unwrap_or(own);
        self.fetch(&format!("{repository}/resolve/main/{file}"), &path, None, progress)?;
        Ok(path)
    }

    fn cache_of(&self, repository: &str) -> PathBuf {
        self.shared_cache.join(format!("models--{}", repository.replace('/', "--")))
    }

    /// Downloads a file unless it is already there. A partial download is kept, so that the next try can resume it.
    fn fetch(&self, address: &str, path: &Path, sha256: Option<&str>, progress: Progress) -> Result<()> {
        let is_right =
            |path: &Path| sha256.map_or_else(|| path.is_file(), |sum| checksum(path).is_ok_and(|found| found == sum));
        if is_right(path) {
            return Ok(());
        }
        if self.is_offline {
            return Err(EmbedError::Unavailable(tr!(embedder_offline)));
        }
        let unsaved = |error: io::Error| unwritable(path, UiText::verbatim(error));
        let _lock = Lock::take(&self.own_cache.join("download.lock"), progress)?.map_err(unsaved)?;
        if is_right(path) {
            return Ok(());
        }
        let (url, draft) = (format!("{}/{address}", self.endpoint), path.with_added_extension("incomplete"));
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unsaved)?;
        let download =
            Download { url: &url, token: self.token.as_deref(), limit: FILE_LIMIT, is_pinned: sha256.is_some() };
        let tell = |done, total: Option<_>| (progress.on_progress)(Stage::Download, done, total.unwrap_or(0));
        if let Err(error) = download.save(&draft, progress.cancel, tell) {
            progress.cancel.check()?;
            return Err(match error {
                HttpError::Save(error) => unsaved(error),
                _ => EmbedError::Unavailable(tr!(embedder_download_failed, cause = error.message())),
            });
        }
        if !is_right(&draft) {
            let _ = fs::remove_file(&draft);
            return Err(EmbedError::Unavailable(tr!(embedder_wrong_checksum)));
        }
        fs::rename(&draft, path).map_err(unsaved)
    }
}

/// Builds the error for a model file that could not be saved.
pub(super) fn unwritable(path: &Path, cause: UiText) -> EmbedError {
    EmbedError::Unavailable(tr!(embedder_unwritable, path = path.display().to_string(), cause))
}

fn checksum(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(MIB as usize, File::open(path)?), Sha256::new());
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.update(piece);
        file.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
