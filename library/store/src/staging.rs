//! Samples that are stored ahead of their trials.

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
}

impl StagedSamples {
    pub fn new(library: Library) -> Self {
        Self { library, ids: Vec::new() }
    }

    /// Stores samples, and returns their ids in the same order.
    pub fn add<'a>(&mut self, samples: impl IntoIterator<Item = &'a Sample>) -> Result<&[SampleId]> {
        let writer = self.library.writer()?;
        let added = samples.into_iter().map(|sample| writer.add_sample(sample)).collect::<Result<Vec<_>>>()?;
        writer.commit()?;
        let start = self.ids.len();
        self.ids.extend(added);
        // Moving the log into the file now keeps it small, and happens while the next batch is being scored.
        self.library.db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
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
        if !self.ids.is_empty() {
            // If this fails too, `prune` deletes them.
            let _ = self.discard();
        }
    }
}
