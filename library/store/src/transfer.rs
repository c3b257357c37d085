//! Taking whole runs out of the library, and putting them in.

use rusqlite::{Connection, Transaction, params};
use specprobe_formats::archive::PackedRun;
use specprobe_types::record::{Run, RunId};

use super::runs::{RUN, exchange_from, finish, insert_run, insert_trials, run_from, stamp};
use super::{Library, Result};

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

    /// A baseline that the library has already will stay where it is, unless `repin`.
    pub fn delivery(&self, repin: bool) -> Result<Delivery<'_>> {
        Ok(Delivery { transaction: self.write()?, repin })
    }
}

/// Runs on their way in. None is stored until [`Self::commit`].
pub struct Delivery<'a> {
    transaction: Transaction<'a>,
    repin: bool,
}

impl Delivery<'_> {
    /// Gives the run its id here, and says whether it was news to the library.
    pub fn unpack(&self, PackedRun { run, baselines, trials, exchanges }: &mut PackedRun) -> Result<bool> {
        let db = &self.transaction;
        let known = twin(db, run)?;
        // A finished run finishes anew when `--resume` makes the calls that had met an outage.
        let is_news = known.as_ref().is_none_or(|known| known.finished < run.finished);
        match known {
            Some(known) => run.id = known.id,
            None => insert_run(db, run)?,
        }
        if is_news {
            insert_trials(db, run.id, trials.iter().zip(exchanges.iter().map(Option::as_ref)))?;
            if run.finished.is_some() {
                finish(db, run, trials)?;
            }
        }
        let pin = format!("INSERT OR {} INTO baselines VALUES (?, ?)", if self.repin { "REPLACE" } else { "IGNORE" });
        for name in baselines.iter() {
            db.execute(&pin, params![name, run.id])?;
        }
        Ok(is_news)
    }

    pub fn commit(self) -> Result<()> {
        Ok(self.transaction.commit()?)
    }
}

/// Ids differ between libraries, so a run is known by its label, its set-up and the nanosecond when it started.
fn twin(db: &Connection, run: &Run) -> Result<Option<Run>> {
    let mut read = db.prepare_cached(&format!("{RUN} WHERE label = ? AND started = ?"))?;
    let alike: Vec<_> = read.query_map(params![run.label, stamp(run.started)], run_from)?.collect::<Result<_, _>>()?;
    Ok(alike.into_iter().find(|known| known.setup == run.setup))
}
