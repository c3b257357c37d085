//! The library's search index as jobs see it: up to date, and with the embedder that the user chose.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use specprobe_indexer::embedder::{Builtin, Catalogue, EmbedError, Embedder, Hub};
use specprobe_indexer::{IfBusy, Index, IndexError, Progress, Stage};
use specprobe_messages::tr;
use specprobe_store::{Entry, Library};
use specprobe_types::Cancelled;

use super::lookup;
use crate::error::{Error, Result};
use crate::host::Unit;
use crate::job::{Job, Tracker};
use crate::models::NamedBy;

/// Opens the index of the library's files as they are now. Without a model it goes by keyword, and says so.
///
/// The project keeps it for later jobs, which saves a server from loading the embedding model for each search.
pub fn open(job: &Job, library: &Library) -> Result<Arc<Index>> {
    open_on(job, library, lookup::current_entries(job, library)?)
}

/// Does what [`open`] does, for a caller that has the library's current entries already.
pub fn open_on(job: &Job, library: &Library, entries: Vec<Entry>) -> Result<Arc<Index>> {
    let kept = || job.last_index.lock().unwrap_or_else(PoisonError::into_inner);
    let is_whole = |index: &Index| index.embedder().is_none() || index.without_vectors() == 0;
    // An embedder stops working once the job that opened it is cancelled.
    let current =
        kept().take().filter(|(index, opener)| index.entries() == entries && is_whole(index) && !opener.is_cancelled());
    let current = match current {
        Some(current) => current,
        None => (Arc::new(update(job, library, entries, IfBusy::GoOn)?.0), job.cancel.clone()),
    };
    Ok(kept().insert(current).0.clone())
}

/// Returns the index of these entries, and the number of texts that had to be embedded.
pub fn update(job: &Job, library: &Library, entries: Vec<Entry>, if_busy: IfBusy) -> Result<(Index, usize)> {
    let stages = StageTracker { job, current: Mutex::default() };
    let progress = Progress { on_progress: &|stage, done, total| stages.show(stage, done, total), cancel: &job.cancel };
    let mut index = Index::open(library, entries, progress)?;
    if index.entries().is_empty() {
        return Ok((index, 0));
    }
    if index.left_out() > 0 {
        job.warn(tr!(index_leaves_out_specs, count = index.left_out()));
    }
    let Some(embedder) = embedder(job, progress)? else { return Ok((index, 0)) };
    let embedded = embedder.map_err(IndexError::from).and_then(|it| index.use_embedder(library, it, if_busy, progress));
    drop(stages);
    match embedded {
        Ok(embedded) => {
            if index.without_vectors() > 0 {
                job.note(tr!(index_lacks_some_vectors, count = index.without_vectors()));
            }
            Ok((index, embedded))
        }
        Err(IndexError::Embed(EmbedError::Setup { message, help })) => Err(Error::bad_input(message, help)),
        Err(cancelled @ IndexError::Cancelled) => Err(cancelled.into()),
        Err(cause) => {
            job.note(tr!(index_lacks_all_vectors, cause = cause.message()));
            Ok((index, 0))
        }
    }
}

/// Opens the chosen embedder. Returns `None` if the user wants none.
fn embedder(job: &Job, progress: Progress) -> Result<Option<Result<Box<dyn Embedder>, EmbedError>>> {
    let variable = |name: &str| job.environment.get(name).filter(|value| !value.is_empty()).cloned();
    let (name, named_by) = match variable("SPECPROBE_EMBEDDER") {
        Some(name) => (name, NamedBy::User),
        None => (job.settings.embedder.clone().unwrap_or("builtin".into()), NamedBy::Project),
    };
    let hub = Hub::new(&etcetera::home_dir().unwrap_or_else(|_| job.loader.library.clone()), variable);
    Ok(Some(match (name.as_str(), name.strip_prefix("fastembed:")) {
        ("none", _) => return Ok(None),
        ("builtin", _) => Builtin::open(&hub, progress).map(|it| Box::new(it) as _),
        (_, Some(model)) => {
            let runtime = variable("ORT_DYLIB_PATH").map(PathBuf::from);
            Catalogue::open(model, runtime.as_deref(), &hub, progress).map(|it| Box::new(it) as _)
        }
        _ if name.contains(':') || job.settings.models.contains_key(&name) => {
            Ok(Box::new(job.choose_model(&name, named_by)?.embedder(job)?))
        }
        _ => return Err(Error::bad_input(tr!(embedder_unknown, name), tr!(embedder_unknown_help))),
    }))
}

impl From<IndexError> for Error {
    fn from(error: IndexError) -> Self {
        match error {
            IndexError::Cancelled => Cancelled.into(),
            other => other.message().into(),
        }
    }
}

/// Reports the indexer's stages to the host, one at a time.
struct StageTracker<'a> {
    job: &'a Job,
    current: Mutex<Option<(Stage, Tracker<'a>)>>,
}

impl StageTracker<'_> {
    fn show(&self, stage: Stage, done: u64, total: u64) {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|(shown, _)| *shown != stage);
        let (_, tracker) = current.get_or_insert_with(|| {
            let (name, unit) = match stage {
                Stage::Download => (tr!(stage_downloading_embedder), Unit::Bytes),
                Stage::Convert => (tr!(stage_preparing_embedder), Unit::Unknown),
                Stage::Wait => (tr!(stage_waiting_for_index), Unit::Unknown),
                Stage::Index => (tr!(stage_indexing), Unit::Items),
                Stage::Embed => (tr!(stage_embedding), Unit::Items),
            };
            (stage, self.job.track(name, unit, total))
        });
        tracker.update(|progress| (progress.done, progress.total) = (done, total));
    }
}
