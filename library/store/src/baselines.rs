//! Pins runs as baselines, and removes unpinned runs.

use jiff::Timestamp;
use rusqlite::Row;
use specprobe_types::record::{RunId, SampleId};

use crate::columns::time;
use crate::error::Result;
use crate::library::Library;

/// The default baseline name.
pub const BASELINE: &str = "baseline";

/// A run that is pinned under a name.
#[derive(Clone, Debug)]
pub struct Pin {
    pub name: String,
    pub run: RunId,
    pub pinned: Timestamp,
}

impl Library {
    /// Returns the baselines sorted by name.
    pub fn baselines(&self) -> Result<Vec<Pin>> {
        let mut read = self.db.prepare_cached(
            "SELECT name, run, coalesce(pinned, started) FROM baselines JOIN runs ON run = id ORDER BY name",
        )?;
        let pin =
            |row: &Row| Ok(Pin { name: row.get(0)?, run: row.get(1)?, pinned: time(row, 2)?.unwrap_or_default() });
        Ok(read.query_map([], pin)?.collect::<Result<_, _>>()?)
    }

    /// Removes a baseline, and returns whether it existed.
    pub fn unpin(&self, name: &str) -> Result<bool> {
        Ok(self.db.execute("DELETE FROM baselines WHERE name = ?", [name])? > 0)
    }

    /// Removes these runs, except any that is a baseline, and reclaims their disk space.
    pub fn remove_runs(&self, runs: &[RunId]) -> Result<()> {
        let transaction = self.write()?;
        let mut samples = Vec::<SampleId>::new();
        for run in runs {
            let mut read = transaction.prepare_cached("SELECT sample FROM trials WHERE run = ? AND sample NOT NULL")?;
            samples.extend(read.query_map([run], |row| row.get::<_, SampleId>(0))?.collect::<Result<Vec<_>, _>>()?);
            transaction.execute("DELETE FROM runs WHERE id = ? AND id NOT IN (SELECT run FROM baselines)", [run])?;
        }
        // Any other unreferenced sample may belong to a run whose outputs are still loading, so keep it for a day.
        transaction.execute(
            "DELETE FROM samples WHERE id NOT IN (SELECT sample FROM trials WHERE sample NOT NULL)
             AND (id IN (SELECT value FROM json_each(?)) OR added < unixepoch('now', '-1 day'))",
            [serde_json::to_string(&samples)?],
        )?;
        transaction.execute("DELETE FROM rubrics WHERE id NOT IN (SELECT rubric FROM trials)", [])?;
        // Judgments are only a cache. Those older than every remaining unpinned run are the least likely to be reused.
        transaction.execute(
            "DELETE FROM judgments WHERE made <
             (SELECT coalesce(min(started), '~') FROM runs WHERE id NOT IN (SELECT run FROM baselines))",
            [],
        )?;
        transaction.commit()?;
        // New runs reuse free pages, so vacuuming is worthwhile only when much of the file is free.
        let pages = |kind| self.db.pragma_query_value(None, kind, |row| row.get::<_, i64>(0));
        if pages("freelist_count")? * 4 > pages("page_count")? {
            self.db.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?;
        }
        Ok(())
    }
}
