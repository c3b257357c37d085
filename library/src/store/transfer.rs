//! Taking whole runs out of the library, and putting them in.

use rusqlite::{Connection, params};

use super::runs::{RUN, exchange_from, finish, insert_run, insert_trials, run_from, stamp};
use super::{Library, Result};
use crate::archive::PackedRun;
use crate::record::{Run, RunId};

impl Library {
    /// Without `text`, the prompts and outputs are left behind.
    pub fn pack(&self, run: RunId, text: bool) -> Result<PackedRun> {
        // One view of the library throughout, since the run may still be going on.
        let _snapshot = self.db.unchecked_transaction()?;
        let trials = self.trials(run)?;
        let exchanges = if text {
            let query =
                "SELECT prompt, output, files FROM trials LEFT JOIN exchanges ON trial = id WHERE run = ? ORDER BY id";
            let exchange =
                |row: &rusqlite::Row| row.get_ref(0)?.as_str_or_null()?.map(|_| exchange_from(row)).transpose();
            self.db.prepare_cached(query)?.query_map([run], exchange)?.collect::<Result<_, _>>()?
        } else {
            vec![None; trials.len()]
        };
        let baselines =
            self.baselines()?.into_iter().filter(|&(_, pinned)| pinned == run).map(|(name, _)| name).collect();
        let run = self.db.query_row(&format!("{RUN} WHERE id = ?"), [run], run_from)?;
        Ok(PackedRun { run, baselines, trials, exchanges })
    }

    /// Stores all of the runs or none, gives each its id here, and says which ones were news to the library.
    /// A baseline that the library has already stays where it is, unless `repin`.
    pub fn unpack(&self, runs: &mut [PackedRun], repin: bool) -> Result<Vec<bool>> {
        let transaction = self.write()?;
        let pin = format!("INSERT OR {} INTO baselines VALUES (?, ?)", if repin { "REPLACE" } else { "IGNORE" });
        let mut news = Vec::new();
        for PackedRun { run, baselines, trials, exchanges } in runs {
            let known = twin(&transaction, run)?;
            // A finished run finishes anew when `--resume` makes the calls that had met an outage.
            let is_news = known.as_ref().is_none_or(|known| known.finished < run.finished);
            match known {
                Some(known) => run.id = known.id,
                None => insert_run(&transaction, run)?,
            }
            if is_news {
                insert_trials(&transaction, run.id, trials.iter().zip(exchanges.iter().map(Option::as_ref)))?;
                if run.finished.is_some() {
                    finish(&transaction, run, trials)?;
                }
            }
            for name in baselines.iter() {
                transaction.execute(&pin, params![name, run.id])?;
            }
            news.push(is_news);
        }
        transaction.commit()?;
        Ok(news)
    }
}

/// Ids differ between libraries, so a run is known by its label, its set-up and the nanosecond when it started.
fn twin(db: &Connection, run: &Run) -> Result<Option<Run>> {
    let mut read = db.prepare_cached(&format!("{RUN} WHERE label = ? AND started = ?"))?;
    let alike: Vec<_> = read.query_map(params![run.label, stamp(run.started)], run_from)?.collect::<Result<_, _>>()?;
    Ok(alike.into_iter().find(|known| known.setup == run.setup))
}
