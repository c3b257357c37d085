//! What saves a model call: judgments already made, and runs that can be taken up again.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use specprobe_types::record::Run;

use super::runs::stamp;
use super::{Library, Result};

impl Library {
    pub fn judgment(&self, request: &str) -> Result<Option<String>> {
        let mut read = self.db.prepare_cached("SELECT reply FROM judgments WHERE request = ?")?;
        Ok(read.query_row([request], |row| row.get(0)).optional()?)
    }

    pub fn put_judgment(&self, request: &str, reply: &str) -> Result<()> {
        let mut put = self.db.prepare_cached("INSERT OR REPLACE INTO judgments VALUES (?, ?, ?)")?;
        put.execute([request, reply, &stamp(Timestamp::now())])?;
        Ok(())
    }

    /// Marks a run as going on again, under the set-up that it now has.
    pub fn reopen_run(&self, run: &mut Run) -> Result<()> {
        let transaction = self.write()?;
        let values = params![serde_json::to_string(&run.setup)?, run.id];
        transaction.execute("UPDATE runs SET finished = NULL, summary = NULL, setup = ? WHERE id = ?", values)?;
        transaction.execute("DELETE FROM tallies WHERE run = ?", [run.id])?;
        run.finished = None;
        Ok(transaction.commit()?)
    }
}
