//! Reading runs, their trials and their samples.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use specprobe_formats::file::compactor;
use specprobe_types::Sample;
use specprobe_types::record::{Answers, Compactor, Label, ResultId, Rubric, RubricPool, Run, RunId, SampleId, Trial};

use crate::columns::{json, stamp, time};
use crate::error::Result;
use crate::library::Library;

const RUN: &str = "SELECT id, label, started, finished, setup, provenance, night FROM runs";

impl Library {
    /// Returns every run, oldest first.
    pub fn runs(&self) -> Result<Vec<Run>> {
        Ok(self
            .db
            .prepare(&format!("{RUN} ORDER BY started, id"))?
            .query_map([], run_from)?
            .collect::<Result<_, _>>()?)
    }

    /// Finds a run by baseline name, or else the newest with this label, or else by id. `#7` is always an id.
    pub fn find_run(&self, name: &str) -> Result<Option<Run>> {
        let id = name.strip_prefix('#').unwrap_or(name).parse::<RunId>().ok();
        let name = Some(name).filter(|name| id.is_none() || !name.starts_with('#'));
        let query = format!(
            "{RUN} LEFT JOIN baselines ON run = id AND name = ?1 WHERE run = id OR label = ?1 OR id = ?2
             ORDER BY run IS NULL, label IS NOT ?1, started DESC, id DESC LIMIT 1"
        );
        Ok(self.db.query_row(&query, params![name, id], run_from).optional()?)
    }

    /// Returns a run's trials in the order that they were first stored, with labels applied.
    /// They are compact: see [`Trial::with_evidence`].
    pub fn trials(&self, run: RunId) -> Result<Vec<Trial>> {
        self.trials_beside(run, RubricPool::default())
    }

    /// Like [`Self::trials`], but reuses the rubrics that are already in the pool.
    pub fn trials_beside(&self, run: RunId, rubrics: RubricPool) -> Result<Vec<Trial>> {
        read_trials(&self.db, run, rubrics)
    }

    /// Returns the trial that holds a result, with its labels.
    pub fn trial(&self, run: RunId, result: &ResultId) -> Result<Option<Trial>> {
        read_trial(&self.db, run, result.trial())
    }

    /// Returns the trials of one case sorted by repeat, with labels applied.
    pub fn trials_of_case(&self, run: RunId, (spec, case): (&str, &str)) -> Result<Vec<Trial>> {
        let condition = "(run, spec, case_id) = (?, ?, ?) ORDER BY repeat";
        let mut trials = trials_where(&self.db, condition, params![run, spec, case], None)?;
        for trial in &mut trials {
            Label::lay_all(&labels_of_trial(&self.db, run, trial)?, std::slice::from_mut(trial));
        }
        Ok(trials)
    }

    /// Finds this library's copy of a run from another library. Ids differ between libraries, so runs are matched by
    /// label, setup and exact start time.
    pub fn copy_of(&self, run: &Run) -> Result<Option<Run>> {
        let mut read = self.db.prepare_cached(&format!("{RUN} WHERE label = ? AND started = ?"))?;
        let alike: Vec<_> =
            read.query_map(params![run.label, stamp(run.started)], run_from)?.collect::<Result<_, _>>()?;
        Ok(alike.into_iter().find(|known| known.setup.without_text() == run.setup.without_text()))
    }

    /// Returns a trial's sample, if the library has it.
    pub fn sample(&self, trial: &Trial) -> Result<Option<Sample>> {
        self.sample_as(trial.sample)
    }

    /// Returns a trial's sample as its stored JSON, which is faster than parsing and reserializing it.
    pub fn sample_json(&self, trial: &Trial) -> Result<Option<Box<RawValue>>> {
        self.sample_as(trial.sample)
    }

    fn sample_as<T: DeserializeOwned>(&self, id: Option<SampleId>) -> Result<Option<T>> {
        let mut read = self.db.prepare_cached("SELECT body FROM samples WHERE id = ?")?;
        Ok(read.query_row([id], |row| json(row, 0)).optional()?)
    }
}

pub(crate) fn read_trials(db: &Connection, run: RunId, rubrics: RubricPool) -> Result<Vec<Trial>> {
    let mut trials = trials_where(db, "run = ? ORDER BY id", [run], Some((compactor(), rubrics)))?;
    let labels = read_labels(db, run)?;
    if !labels.is_empty() {
        Label::lay_all(&labels, &mut trials);
    }
    Ok(trials)
}

pub(crate) fn read_trial(
    db: &Connection,
    run: RunId,
    (spec, case, repeat): (&str, &str, u32),
) -> Result<Option<Trial>> {
    let mut found =
        trials_where(db, "(run, spec, case_id, repeat) = (?, ?, ?, ?)", params![run, spec, case, repeat], None)?;
    if let Some(trial) = found.first() {
        Label::lay_all(&labels_of_trial(db, run, trial)?, &mut found);
    }
    Ok(found.pop())
}

/// Reads the trials that meet a condition. With `pools`, they are compacted.
fn trials_where(
    db: &Connection,
    condition: &str,
    values: impl Params,
    pools: Option<(Compactor, RubricPool)>,
) -> Result<Vec<Trial>> {
    let (mut compactor, mut pool) = pools.unzip();
    let mut rubrics = HashMap::<i64, Arc<Rubric>>::new();
    let mut read_rubric = db.prepare_cached("SELECT body FROM rubrics WHERE id = ?")?;
    let mut read = db.prepare_cached(&format!(
        "SELECT spec, case_id, repeat, rubric, answers, activity, sample FROM trials WHERE {condition}"
    ))?;
    let trial = |row: &Row| {
        let rubric = match rubrics.entry(row.get(3)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let rubric = read_rubric.query_row([new.key()], |row| json(row, 0))?;
                new.insert(match &mut pool {
                    Some(pool) => pool.share(rubric),
                    None => Arc::new(rubric),
                })
            }
        };
        let text = |column: usize| Ok::<_, rusqlite::Error>(row.get_ref(column)?.as_str()?);
        let mut trial = Trial {
            spec: Arc::new(row.get(0)?),
            case: text(1)?.into(),
            repeat: row.get(2)?,
            rubric: rubric.clone(),
            answers: json::<Vec<Answers>>(row, 4)?.into(),
            activity: json(row, 5)?,
            sample: row.get(6)?,
        };
        if let Some(compactor) = &mut compactor {
            compactor.compact_parsed(&mut trial, text(4)?);
        }
        Ok(trial)
    };
    Ok(read.query_map(values, trial)?.collect::<Result<_, _>>()?)
}

fn run_from(row: &Row) -> rusqlite::Result<Run> {
    let (started, finished) = (time(row, 2)?.unwrap_or_default(), time(row, 3)?);
    let (setup, provenance, night) = (json(row, 4)?, json(row, 5)?, json(row, 6)?);
    Ok(Run { id: row.get(0)?, label: row.get(1)?, started, finished, setup, provenance, night })
}

pub(crate) fn read_labels(db: &Connection, run: RunId) -> Result<Vec<Label>> {
    let mut read = db.prepare_cached("SELECT body FROM labels WHERE run = ? ORDER BY made, author")?;
    Ok(read.query_map([run], |row| json(row, 0))?.collect::<Result<_, _>>()?)
}

pub(crate) fn labels_of_trial(db: &Connection, run: RunId, trial: &Trial) -> Result<Vec<Label>> {
    let mut read = db.prepare_cached(
        "SELECT body FROM labels WHERE (run, spec, case_id, repeat) = (?, ?, ?, ?) ORDER BY made, author",
    )?;
    let labels = read.query_map(params![run, trial.spec, trial.case.as_str(), trial.repeat], |row| json(row, 0))?;
    Ok(labels.collect::<Result<_, _>>()?)
}
