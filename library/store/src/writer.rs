//! Writing runs, their trials and their samples.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Transaction, params};
use specprobe_types::record::{Night, Rubric, RubricPool, Run, RunId, SampleId, Trial};
use specprobe_types::{Sample, text};

use crate::baselines::Pin;
use crate::columns::stamp;
use crate::error::Result;
use crate::library::Library;
use crate::runs::{read_labels, read_trials};
use crate::summaries::summarise;

/// A write transaction. Nothing is stored until [`Self::commit`], and other writers wait until then.
pub struct Writer<'a> {
    pub(crate) db: Transaction<'a>,
}

impl Library {
    pub fn writer(&self) -> Result<Writer<'_>> {
        Ok(Writer { db: self.write()? })
    }
}

impl Writer<'_> {
    pub fn commit(self) -> Result<()> {
        Ok(self.db.commit()?)
    }

    pub fn add_sample(&self, sample: &Sample) -> Result<SampleId> {
        let body = serde_json::to_string(sample)?;
        Ok(self.db.prepare_cached("INSERT INTO samples (body) VALUES (?)")?.insert([body])?)
    }

    /// Stores a run as unfinished. A new run is assigned its id, and an existing run has its setup updated.
    pub fn begin_run(&self, run: &mut Run) -> Result<()> {
        let (setup, provenance) = (serde_json::to_string(&run.setup)?, serde_json::to_string(&run.provenance)?);
        if run.id == 0 {
            let mut insert =
                self.db.prepare_cached("INSERT INTO runs (label, started, setup, provenance) VALUES (?, ?, ?, ?)")?;
            run.id = insert.insert(params![run.label, stamp(run.started), setup, provenance])?;
        } else {
            let reopen = "UPDATE runs SET finished = NULL, summary = NULL, setup = ?, provenance = ? WHERE id = ?";
            self.db.execute(reopen, params![setup, provenance, run.id])?;
            self.db.execute("DELETE FROM tallies WHERE run = ?", [run.id])?;
        }
        Ok(())
    }

    /// Stores trials. An existing trial is replaced, but keeps its sample unless the new one has its own.
    pub fn put_trials<'a>(&self, run: RunId, trials: impl IntoIterator<Item = &'a Trial>) -> Result<()> {
        let mut rubric_ids = HashMap::new();
        // RETURNING or OR REPLACE would make SQLite keep a journal for each statement, which doubles the time.
        let mut put = self.db.prepare_cached(
            "INSERT INTO trials (run, spec, case_id, repeat, rubric, answers, activity, sample)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO UPDATE SET rubric = excluded.rubric, answers = excluded.answers,
                 activity = excluded.activity, sample = coalesce(excluded.sample, sample)",
        )?;
        for trial in trials {
            let Trial { spec, case, repeat, rubric, activity, sample, .. } = trial;
            let rubric = match rubric_ids.entry(Arc::as_ptr(rubric)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.rubric_id(rubric)?),
            };
            let (answers, activity) = (trial.graded_json(), serde_json::to_string(activity)?);
            put.execute(params![run, spec, case.as_str(), repeat, rubric, answers, activity, sample])?;
        }
        Ok(())
    }

    /// Marks a run as finished, at the current time unless `run.finished` is set. `trials` must be all of its trials,
    /// already stored.
    pub fn finish_run(&self, run: &mut Run, trials: &[Trial]) -> Result<()> {
        match read_labels(&self.db, run.id)?.is_empty() && !trials.iter().any(Trial::has_labels) {
            true => summarise(&self.db, run, trials)?,
            // Someone may have labelled a result since `trials` were read.
            false => summarise(&self.db, run, &read_trials(&self.db, run.id, RubricPool::of(trials))?)?,
        }
        let finished = *run.finished.get_or_insert_with(Timestamp::now);
        let values = params![stamp(finished), serde_json::to_string(&run.provenance)?, run.id];
        self.db.execute("UPDATE runs SET finished = ?, provenance = ? WHERE id = ?", values)?;
        Ok(())
    }

    pub fn put_night(&self, run: RunId, night: &Night) -> Result<()> {
        self.db.execute("UPDATE runs SET night = ? WHERE id = ?", params![serde_json::to_string(night)?, run])?;
        Ok(())
    }

    /// Pins a run. An existing baseline with this name is changed only if `replace` is set. If it already pins the same
    /// run, the later pin time is kept.
    pub fn pin(&self, Pin { name, run, pinned }: &Pin, replace: bool) -> Result<()> {
        self.db.execute(
            "INSERT INTO baselines VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET run = ?2, pinned = ?3
             WHERE ?4 AND (run != ?2 OR coalesce(pinned, '') < ?3)",
            params![name, run, stamp(*pinned), replace],
        )?;
        Ok(())
    }

    fn rubric_id(&self, rubric: &Rubric) -> Result<i64> {
        let body = serde_json::to_string(rubric)?;
        let digest = text::digest(&body);
        let mut find = self.db.prepare_cached("SELECT id FROM rubrics WHERE digest = ?")?;
        Ok(match find.query_row([&digest], |row| row.get(0)).optional()? {
            Some(id) => id,
            None => {
                self.db.prepare_cached("INSERT INTO rubrics (digest, body) VALUES (?, ?)")?.insert([digest, body])?
            }
        })
    }
}
