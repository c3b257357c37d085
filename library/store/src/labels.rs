//! Stores people's labels, separately from a run's verdicts.

use std::collections::{HashMap, HashSet};

use rusqlite::params;
use specprobe_types::record::{Label, ResultId, Run, RunId, Trial};

use crate::columns::stamp;
use crate::error::Result;
use crate::library::Library;
use crate::runs::{labels_of_trial, read_labels, read_trial};
use crate::summaries::recount;
use crate::writer::Writer;

impl Library {
    /// Returns all of a run's labels sorted by time, including replaced and withdrawn ones.
    pub fn labels(&self, run: RunId) -> Result<Vec<Label>> {
        read_labels(&self.db, run)
    }

    /// Returns the [`Self::labels`] of one trial.
    pub fn labels_of(&self, run: RunId, trial: &Trial) -> Result<Vec<Label>> {
        labels_of_trial(&self.db, run, trial)
    }

    /// Counts the [`Self::labels`] of each run that has any. A run's count grows whenever its labels change.
    pub fn label_counts(&self) -> Result<HashMap<RunId, u32>> {
        let mut read = self.db.prepare_cached("SELECT run, count(*) FROM labels GROUP BY run")?;
        Ok(read.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    /// Returns the runs that have at least one label that has not been withdrawn.
    pub fn labelled_runs(&self) -> Result<HashSet<RunId>> {
        let mut read = self.db.prepare_cached(
            "SELECT run FROM (SELECT run, body, max(made) FROM labels GROUP BY run, spec, case_id, repeat, criterion)
             WHERE body ->> 'verdict' != 'withdrawn'",
        )?;
        Ok(read.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Reapplies a run's current labels to trials in memory, which is faster than reading the trials again.
    pub fn lay_labels(&self, run: RunId, trials: &mut [Trial]) -> Result<()> {
        Label::lay_all(&self.labels(run)?, trials);
        Ok(())
    }
}

impl Writer<'_> {
    /// Adds labels to a stored run, updates its summary, and returns the number of new labels.
    ///
    /// For a label that is already stored, only a missing note is added, since an export without text omits notes.
    pub fn add_labels(&self, run: &Run, labels: &[Label]) -> Result<usize> {
        let mut add = self.db.prepare_cached("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        let mut add_note = self.db.prepare_cached(
            "UPDATE labels SET body = ?8 WHERE (run, spec, case_id, repeat, criterion, made, author) =
             (?1, ?2, ?3, ?4, ?5, ?6, ?7) AND body ->> 'note' IS NULL",
        )?;
        let mut added = 0;
        for label in labels {
            let (ResultId { spec, case, repeat, criterion }, body) = (&label.result, serde_json::to_string(label)?);
            let row = params![run.id, spec, case, repeat, criterion, stamp(label.at), label.by, body];
            let before = read_trial(&self.db, run.id, label.result.trial())?;
            if add.execute(row)? == 0 {
                add_note.execute(row)?;
                continue;
            }
            added += 1;
            if let Some((before, after)) = before.zip(read_trial(&self.db, run.id, label.result.trial())?) {
                recount(&self.db, run, &before, &after)?;
            }
        }
        Ok(added)
    }
}
