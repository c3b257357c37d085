//! Stores samples before their trials exist.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use specprobe_types::Sample;
use specprobe_types::record::SampleId;

use crate::error::Result;
use crate::library::Library;

/// Stores a run's samples in batches, so that other writers never wait for a slow source of outputs.
///
/// Unless [`Self::keep`] is called, the samples are deleted on drop. If the process is killed, a later `prune` deletes
/// them.
pub struct StagedSamples {
    library: Library,
    /// The ids of each batch. They are consecutive, because a batch is stored under the write lock.
    batches: Vec<Range<SampleId>>,
    checkpointer: Option<Checkpointer>,
}

/// A thread that checkpoints SQLite's write-ahead log during writing, so that little is left to do on close.
struct Checkpointer {
    wake: SyncSender<()>,
    thread: JoinHandle<()>,
}

impl Checkpointer {
    fn start(folder: PathBuf) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        let thread = std::thread::spawn(move || {
            // If this fails, SQLite checkpoints the log later by itself.
            let Ok(library) = Library::open(&folder) else { return };
            woken.iter().for_each(|()| drop(library.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")));
        });
        Self { wake, thread }
    }
}

impl StagedSamples {
    pub fn new(library: Library) -> Self {
        Self { library, batches: Vec::new(), checkpointer: None }
    }

    /// Stores samples, and returns their ids in the same order.
    pub fn add<'a>(&mut self, samples: impl IntoIterator<Item = &'a Sample>) -> Result<Vec<SampleId>> {
        let writer = self.library.writer()?;
        let added = samples.into_iter().map(|sample| writer.add_sample(sample)).collect::<Result<Vec<_>>>()?;
        writer.commit()?;
        self.batches.extend(added.first().zip(added.last()).map(|(&first, &last)| first..last + 1));
        if self.batches.len() > 1 {
            let checkpointer =
                self.checkpointer.get_or_insert_with(|| Checkpointer::start(self.library.folder.clone()));
            // A full channel means that a checkpoint is already queued.
            let _ = checkpointer.wake.try_send(());
        }
        Ok(added)
    }

    /// Keeps the samples. Call it once trials refer to all of them.
    pub fn keep(&mut self) {
        self.batches.clear();
    }

    fn discard(&self) -> Result<()> {
        let writer = self.library.writer()?;
        for ids in &self.batches {
            writer.db.execute("DELETE FROM samples WHERE id >= ? AND id < ?", [ids.start, ids.end])?;
        }
        writer.commit()
    }
}

impl Drop for StagedSamples {
    fn drop(&mut self) {
        if let Some(Checkpointer { wake, thread }) = self.checkpointer.take() {
            drop(wake);
            let _ = thread.join();
        }
        if !self.batches.is_empty() {
            // If this fails too, `prune` deletes them.
            let _ = self.discard();
        }
    }
}
