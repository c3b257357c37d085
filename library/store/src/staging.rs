//! Samples that are stored ahead of their trials.

use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use specprobe_types::Sample;
use specprobe_types::record::SampleId;

use crate::error::Result;
use crate::library::Library;

/// Stores a run's samples a batch at a time, so that other writers never wait for a slow source of outputs.
///
/// Those that no trial has come to name are deleted when this is dropped, or after a kill by a later `prune`.
pub struct StagedSamples {
    library: Library,
    ids: Vec<SampleId>,
    checkpointer: Option<Checkpointer>,
}

/// A thread that moves SQLite's log into the file while more is written, so that closing has little left to move.
struct Checkpointer {
    wake: SyncSender<()>,
    thread: JoinHandle<()>,
}

impl Checkpointer {
    fn start(folder: PathBuf) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let thread = std::thread::spawn(move || {
            // If this fails, SQLite moves the log later by itself.
            let Ok(library) = Library::open(&folder) else { return };
            woken.iter().for_each(|()| drop(library.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")));
        });
        Self { wake, thread }
    }
}

impl StagedSamples {
    pub fn new(library: Library) -> Self {
        Self { library, ids: Vec::new(), checkpointer: None }
    }

    /// Stores samples, and returns their ids in the same order.
    pub fn add<'a>(&mut self, samples: impl IntoIterator<Item = &'a Sample>) -> Result<&[SampleId]> {
        let writer = self.library.writer()?;
        let added = samples.into_iter().map(|sample| writer.add_sample(sample)).collect::<Result<Vec<_>>>()?;
        writer.commit()?;
        let start = self.ids.len();
        self.ids.extend(added);
        if start > 0 {
            let checkpointer =
                self.checkpointer.get_or_insert_with(|| Checkpointer::start(self.library.folder.clone()));
            // A full channel means that it will run again anyway.
            let _ = checkpointer.wake.try_send(());
        }
        Ok(&self.ids[start..])
    }

    /// Says that trials now name every sample.
    pub fn keep(&mut self) {
        self.ids.clear();
    }

    fn discard(&self) -> Result<()> {
        let ids = serde_json::to_string(&self.ids)?;
        self.library.db.execute("DELETE FROM samples WHERE id IN (SELECT value FROM json_each(?))", [ids])?;
        Ok(())
    }
}

impl Drop for StagedSamples {
    fn drop(&mut self) {
        if let Some(Checkpointer { wake, thread }) = self.checkpointer.take() {
            drop(wake);
            let _ = thread.join();
        }
        if !self.ids.is_empty() {
            // If this fails too, `prune` deletes them.
            let _ = self.discard();
        }
    }
}
