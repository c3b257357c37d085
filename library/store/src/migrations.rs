//! Migrates a library to the current format.

use rusqlite::{Connection, params};
use serde_json::Value;
use specprobe_formats::format1::{self, Exchange, Output};
use specprobe_types::record::{Activity, Answers, Trial};
use specprobe_types::secrets::Secrets;

use crate::columns::json;
use crate::error::Result;

/// Step N migrates a library from format N to N + 1. A released step must never change.
const STEPS: [fn(&Connection) -> Result<()>; 3] = [create, to_samples, add_labels];

pub const FORMAT: u32 = STEPS.len() as u32;

pub(crate) fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Runs the remaining steps. The caller wraps them in one transaction, so a killed process leaves the old format
/// intact.
pub(crate) fn migrate(db: &Connection) -> Result<()> {
    for (step, format) in STEPS.iter().zip(1u32..).skip(format_of(db)? as usize) {
        step(db)?;
        db.pragma_update(None, "user_version", format)?;
    }
    Ok(())
}

fn create(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(concat!(
        include_str!("format-1/specs.sql"),
        include_str!("format-1/runs.sql"),
        include_str!("format-1/judgments.sql")
    ))?)
}

/// Masks the tokens that were typed into commands, wherever they appear in stored runs.
fn mask_typed_secrets(db: &Connection) -> Result<()> {
    let mut secrets = Secrets::default();
    let mut commands =
        db.prepare(r#"SELECT setup FROM runs UNION SELECT body FROM rubrics WHERE body LIKE '%"command"%'"#)?;
    for stored in commands.query_map([], |row| json(row, 0))? {
        secrets = secrets.and(&format1::typed_secrets(&stored?));
    }
    if secrets.is_empty() {
        return Ok(());
    }
    // Otherwise the replaced text would remain in the file's free pages.
    db.pragma_update(None, "secure_delete", true)?;
    let json_columns =
        ["runs.setup", "runs.summary", "rubrics.body", "trials.answers", "trials.activity", "exchanges.files"];
    let text_columns = ["exchanges.prompt", "exchanges.output"];
    for name in json_columns.iter().chain(&text_columns) {
        let (table, column) = name.split_once('.').expect("each is named with its table");
        let mut changes = Vec::<(i64, String)>::new();
        let mut read = db.prepare(&format!("SELECT rowid, {column} FROM {table} WHERE {column} IS NOT NULL"))?;
        for row in read.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))? {
            let (id, mut text): (i64, String) = row?;
            if secrets.found_in([text.as_str()].into_iter()).is_empty() {
                continue;
            } else if json_columns.contains(name) {
                let mut value = serde_json::from_str(&text)?;
                secrets.hide_within(&mut value);
                text = value.to_string();
            } else {
                secrets.hide(&mut text);
            }
            changes.push((id, text));
        }
        for change in changes {
            db.execute(&format!("UPDATE {table} SET {column} = ?2 WHERE rowid = ?1"), change)?;
        }
    }
    Ok(())
}

/// Converts each prompt and output to a sample, and adds reasons to unscored answers.
fn to_samples(db: &Connection) -> Result<()> {
    mask_typed_secrets(db)?;
    db.execute_batch(concat!(include_str!("format-2/samples.sql"), include_str!("format-2/series.sql")))?;
    let ids: Vec<i64> =
        db.prepare("SELECT id FROM trials")?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut read_trial = db.prepare("SELECT answers, activity, rubric FROM trials WHERE id = ?")?;
    let mut read_rubric = db.prepare("SELECT body FROM rubrics WHERE id = ?")?;
    // Delete each row as it is read, so that the samples reuse its pages and the file does not double in size.
    let mut take_exchange = db.prepare("DELETE FROM exchanges WHERE trial = ? RETURNING prompt, output, files")?;
    let mut add_sample = db.prepare("INSERT INTO samples (body) VALUES (?)")?;
    let mut update = db.prepare("UPDATE trials SET answers = ?, activity = ?, sample = ? WHERE id = ?")?;
    for id in ids {
        let (mut answers, mut activity, rubric): (String, Value, i64) =
            read_trial.query_row([id], |row| Ok((row.get(0)?, json(row, 1)?, row.get(2)?)))?;
        format1::upgrade_activity(&mut activity);
        let mut activity: Activity = serde_json::from_value(activity)?;
        if answers.contains("\"unscored\"") {
            let rubric = read_rubric.query_row([rubric], |row| json(row, 0))?;
            let mut trial = Trial {
                rubric,
                answers: serde_json::from_str::<Vec<Answers>>(&answers)?.into(),
                activity: activity.clone().into(),
                ..Trial::default()
            };
            format1::add_reasons(&mut trial);
            answers = trial.graded_json();
        }
        let exchange = |row: &rusqlite::Row| {
            Ok(Exchange { prompt: row.get(0)?, output: Output { text: row.get(1)?, files: json(row, 2)? } })
        };
        let mut sample = None;
        for exchange in take_exchange.query_map([id], exchange)?.collect::<Vec<_>>() {
            sample = Some(add_sample.insert([serde_json::to_string(&exchange?.into_sample(&mut activity))?])?);
        }
        update.execute(params![answers, serde_json::to_string(&activity)?, sample, id])?;
    }
    Ok(db.execute_batch("DROP TABLE exchanges")?)
}

fn add_labels(db: &Connection) -> Result<()> {
    Ok(db.execute_batch(include_str!("format-3/labels.sql"))?)
}
