//! Caches judges' replies, so that the same request is not paid for twice.

use jiff::Timestamp;
use rusqlite::OptionalExtension;

use crate::columns::stamp;
use crate::error::Result;
use crate::library::Library;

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
}
