//! The library's SQLite file: opening it, and bringing its format up to date.

mod baselines;
mod judgments;
mod refresh;
mod roots;
mod runs;
mod specs;
mod stamp;
mod summaries;
mod transfer;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

pub use baselines::BASELINE;
pub use refresh::Changes;
pub use specs::{Document, Entry, Version};
pub use summaries::{CriterionTally, Summary};
pub use transfer::Delivery;

use specprobe_messages::{UiText, tr};
use specprobe_types::text::slashed;

const FILE: &str = "library.sqlite";
/// Step N takes a library from format N to N + 1. A released step never changes.
const MIGRATIONS: &[&str] = &[concat!(
    include_str!("format-1/specs.sql"),
    include_str!("format-1/runs.sql"),
    include_str!("format-1/judgments.sql")
)];
pub const FORMAT: u32 = MIGRATIONS.len() as u32;
const BULK_BYTES: usize = 2 << 20;
const LOCK_WAIT: Duration = Duration::from_secs(120);

#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
pub enum StoreError {
    NewerFormat { path: String, found: u32 },
    Folder { path: String, reason: std::io::Error },
    Open { path: String, reason: rusqlite::Error },
    Sqlite(rusqlite::Error),
    Record(serde_json::Error),
}

impl StoreError {
    pub fn message(&self) -> UiText {
        match self {
            Self::NewerFormat { path, found } => tr!(store_newer_format, path, found = *found, known = FORMAT),
            Self::Folder { path, reason } => tr!(store_uncreatable, path, cause = reason.to_string()),
            Self::Open { path, reason } => tr!(store_unopenable, path, cause = reason.to_string()),
            Self::Sqlite(cause) => tr!(store_failed, cause = cause.to_string()),
            Self::Record(cause) => tr!(store_damaged_record, cause = cause.to_string()),
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Record(error)
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

pub struct Library {
    db: Connection,
    folder: PathBuf,
}

impl Library {
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// Opens the library in `folder`, creating it if there is none.
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|reason| StoreError::Folder { path: slashed(folder), reason })?;
        let file = folder.join(FILE);
        let unopened = |reason| StoreError::Open { path: slashed(&file), reason };
        let (db, found) = connect(&file).map_err(unopened)?;
        if found > FORMAT {
            return Err(StoreError::NewerFormat { path: slashed(&file), found });
        }
        let library = Self { db, folder: folder.into() };
        if found < FORMAT {
            library.migrate().map_err(unopened)?;
        }
        Ok(library)
    }

    /// A library with nothing in it and no file, for commands that only read.
    pub fn empty(folder: &Path) -> Result<Self> {
        let library = Self { db: Connection::open_in_memory()?, folder: folder.into() };
        library.migrate()?;
        Ok(library)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Takes the write lock at once, so that writers queue instead of failing halfway.
    fn write(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
    }

    /// One transaction that adds about `size` bytes. A write-ahead log would write them twice and a rollback journal
    /// once, so a large one uses that, if SQLite allows the change: it does while nobody else has the library open.
    fn write_in_bulk(&self, size: usize, change: impl FnOnce(&Transaction) -> Result<()>) -> Result<()> {
        let is_bulk = size >= BULK_BYTES;
        if is_bulk && self.db.pragma_update(None, "journal_mode", "delete").is_ok() {
            self.db.pragma_update(None, "synchronous", "full")?;
        }
        let written = self.write().map_err(StoreError::from).and_then(|transaction| {
            change(&transaction)?;
            Ok(transaction.commit()?)
        });
        if is_bulk {
            // Either mode is sound, and the next large run tries again.
            let _ = self.enter_wal_mode().and_then(|()| self.db.pragma_update(None, "synchronous", "normal"));
        }
        written
    }

    fn migrate(&self) -> rusqlite::Result<()> {
        self.db.pragma_update(None, "page_size", 16384)?;
        self.enter_wal_mode()?;
        let transaction = self.write()?;
        // Read again under the lock: another process may have got here first.
        let found = format_of(&transaction)?;
        for (step, format) in MIGRATIONS.iter().zip(1u32..).skip(found as usize) {
            transaction.execute_batch(step)?;
            transaction.pragma_update(None, "user_version", format)?;
        }
        transaction.commit()
    }

    /// SQLite does not wait for the lock that this change needs.
    fn enter_wal_mode(&self) -> rusqlite::Result<()> {
        let deadline = std::time::Instant::now() + LOCK_WAIT;
        loop {
            match self.db.pragma_update(None, "journal_mode", "wal") {
                Err(error) if has_code(&error, ErrorCode::DatabaseBusy) && std::time::Instant::now() < deadline => {
                    std::thread::sleep(Duration::from_millis(5));
                }
                done => return done,
            }
        }
    }
}

fn connect(file: &Path) -> rusqlite::Result<(Connection, u32)> {
    let prepare = |db: Connection| {
        db.busy_timeout(LOCK_WAIT)?;
        let format = format_of(&db)?;
        db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")?;
        Ok((db, format))
    };
    match Connection::open(file).and_then(prepare) {
        // In a read-only folder SQLite cannot make its side files, and nobody can be writing.
        Err(error)
            if file.is_file()
                && [ErrorCode::ReadOnly, ErrorCode::CannotOpen].iter().any(|&code| has_code(&error, code)) =>
        {
            let escaped = slashed(file).replace('%', "%25").replace('?', "%3f").replace('#', "%23");
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags).and_then(prepare)
        }
        opened => opened,
    }
}

fn has_code(error: &rusqlite::Error, code: ErrorCode) -> bool {
    error.sqlite_error_code() == Some(code)
}

fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}
