//! Runs and their trials.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;
use specprobe_formats::output::{Exchange, Output};
use specprobe_types::record::{Rubric, Run, RunId, Trial};
use specprobe_types::text;

use super::summaries::summarise;
use super::{Library, Result};

pub(super) const RUN: &str = "SELECT id, label, started, finished, setup FROM runs";

impl Library {
    /// Stores a run before its first trial, and gives it its id.
    pub fn start_run(&self, run: &mut Run) -> Result<()> {
        insert_run(&self.db, run)
    }

    /// Stores trials in one step. One that is there already is replaced, keeping its exchange unless given another.
    pub fn put_trials<'a>(
        &self,
        run: RunId,
        trials: impl IntoIterator<Item = (&'a Trial, Option<&'a Exchange>)>,
    ) -> Result<()> {
        let transaction = self.write()?;
        insert_trials(&transaction, run, trials)?;
        Ok(transaction.commit()?)
    }

    /// `trials` are all of the run's, already stored.
    pub fn finish_run(&self, run: &mut Run, trials: &[Trial]) -> Result<()> {
        let transaction = self.write()?;
        finish(&transaction, run, trials)?;
        Ok(transaction.commit()?)
    }

    /// Stores a complete run, wholly or not at all. `exchanges` are in the order of `trials`.
    pub fn add_run(&self, run: &mut Run, trials: &[Trial], exchanges: &[Option<Exchange>]) -> Result<()> {
        let size = exchanges.iter().flatten().map(|exchange| exchange.output.text.len()).sum();
        self.write_in_bulk(size, |transaction| {
            insert_run(transaction, run)?;
            insert_trials(transaction, run.id, trials.iter().zip(exchanges.iter().map(Option::as_ref)))?;
            finish(transaction, run, trials)
        })
    }

    /// Oldest first.
    pub fn runs(&self) -> Result<Vec<Run>> {
        Ok(self
            .db
            .prepare(&format!("{RUN} ORDER BY started, id"))?
            .query_map([], run_from)?
            .collect::<Result<_, _>>()?)
    }

    /// The baseline of this name, or the newest run with this label, or the run with this id. `#7` is always an id.
    pub fn find_run(&self, name: &str) -> Result<Option<Run>> {
        let id = name.strip_prefix('#').unwrap_or(name).parse::<RunId>().ok();
        let name = Some(name).filter(|name| id.is_none() || !name.starts_with('#'));
        let query = format!(
            "{RUN} LEFT JOIN baselines ON run = id AND name = ?1 WHERE run = id OR label = ?1 OR id = ?2
             ORDER BY run IS NULL, label IS NOT ?1, started DESC, id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&query, params![name, id], run_from).optional()?)
    }

    /// In the order in which they were first stored.
    pub fn trials(&self, run: RunId) -> Result<Vec<Trial>> {
        let mut rubrics = HashMap::<i64, Arc<Rubric>>::new();
        let mut read_rubric = self.db.prepare_cached("SELECT body FROM rubrics WHERE id = ?")?;
        let mut read = self.db.prepare_cached(
            "SELECT spec, case_id, repeat, rubric, answers, activity FROM trials WHERE run = ? ORDER BY id",
        )?;
        let trial = |row: &Row| {
            let rubric = match rubrics.entry(row.get(3)?) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let rubric = read_rubric.query_row([new.key()], |row| json(row, 0))?;
                    new.insert(rubric)
                }
            };
            let (spec, case, repeat) = (row.get(0)?, row.get(1)?, row.get(2)?);
            Ok(Trial { spec, case, repeat, rubric: rubric.clone(), answers: json(row, 4)?, activity: json(row, 5)? })
        };
        Ok(read.query_map([run], trial)?.collect::<Result<_, _>>()?)
    }

    pub fn exchange(&self, run: RunId, trial: &Trial) -> Result<Option<Exchange>> {
        let mut read = self.db.prepare_cached(
            "SELECT prompt, output, files FROM trials JOIN exchanges ON trial = id
             WHERE run = ? AND spec = ? AND case_id = ? AND repeat = ?",
        )?;
        Ok(read.query_row(params![run, trial.spec, trial.case, trial.repeat], exchange_from).optional()?)
    }
}

pub(super) fn insert_run(db: &Connection, run: &mut Run) -> Result<()> {
    let values = params![run.label, stamp(run.started), serde_json::to_string(&run.setup)?];
    db.execute("INSERT INTO runs (label, started, setup) VALUES (?, ?, ?)", values)?;
    run.id = db.last_insert_rowid();
    Ok(())
}

pub(super) fn insert_trials<'a>(
    db: &Connection,
    run: RunId,
    trials: impl IntoIterator<Item = (&'a Trial, Option<&'a Exchange>)>,
) -> Result<()> {
    let mut rubric_ids = HashMap::new();
    // RETURNING or OR REPLACE would make SQLite keep a journal for each statement, which doubles the time.
    let mut put_trial = db.prepare_cached(
        "INSERT INTO trials (run, spec, case_id, repeat, rubric, answers, activity) VALUES (?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET rubric = excluded.rubric, answers = excluded.answers, activity = excluded.activity",
    )?;
    let mut put_exchange = db.prepare_cached(
        "INSERT INTO exchanges
         VALUES ((SELECT id FROM trials WHERE run = ? AND spec = ? AND case_id = ? AND repeat = ?), ?, ?, ?)
         ON CONFLICT DO UPDATE SET prompt = excluded.prompt, output = excluded.output, files = excluded.files",
    )?;
    for (trial, exchange) in trials {
        let rubric = match rubric_ids.entry(Arc::as_ptr(&trial.rubric)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(rubric_id(db, &trial.rubric)?),
        };
        let (answers, activity) = (serde_json::to_string(&trial.answers)?, serde_json::to_string(&trial.activity)?);
        let Trial { spec, case, repeat, .. } = trial;
        put_trial.execute(params![run, spec, case, repeat, rubric, answers, activity])?;
        if let Some(Exchange { prompt, output }) = exchange {
            let files = serde_json::to_string(&output.files)?;
            put_exchange.execute(params![run, spec, case, repeat, prompt, output.text, files])?;
        }
    }
    Ok(())
}

fn rubric_id(db: &Connection, rubric: &Rubric) -> Result<i64> {
    let body = serde_json::to_string(rubric)?;
    let digest = text::digest(&body);
    let known = db.prepare_cached("SELECT id FROM rubrics WHERE digest = ?")?.query_row([&digest], |row| row.get(0));
    Ok(match known.optional()? {
        Some(id) => id,
        None => db.prepare_cached("INSERT INTO rubrics (digest, body) VALUES (?, ?)")?.insert([digest, body])?,
    })
}

pub(super) fn finish(db: &Connection, run: &mut Run, trials: &[Trial]) -> Result<()> {
    summarise(db, run, trials)?;
    let finished = *run.finished.get_or_insert_with(Timestamp::now);
    db.execute("UPDATE runs SET finished = ? WHERE id = ?", params![stamp(finished), run.id])?;
    Ok(())
}

/// Fixed in width, so that times sort as text.
pub(super) fn stamp(time: Timestamp) -> String {
    format!("{time:.9}")
}

fn damaged(column: usize, error: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
}

pub(super) fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| damaged(column, error))
}

pub(super) fn time(row: &Row, column: usize) -> rusqlite::Result<Option<Timestamp>> {
    row.get_ref(column)?
        .as_str_or_null()?
        .map(str::parse)
        .transpose()
        .map_err(|error: jiff::Error| damaged(column, error))
}

pub(super) fn run_from(row: &Row) -> rusqlite::Result<Run> {
    let started = time(row, 2)?.unwrap_or_default();
    Ok(Run { id: row.get(0)?, label: row.get(1)?, started, finished: time(row, 3)?, setup: json(row, 4)? })
}

pub(super) fn exchange_from(row: &Row) -> rusqlite::Result<Exchange> {
    Ok(Exchange { prompt: row.get(0)?, output: Output { text: row.get(1)?, files: json(row, 2)? } })
}
