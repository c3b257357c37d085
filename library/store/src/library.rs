//! Opening a library's SQLite file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::Backup;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};
use specprobe_formats::file::Boundary;
use specprobe_types::text::slashed;

use crate::error::{Result, StoreError};
use crate::migrations::{self, FORMAT, format_of};

const FILE: &str = "library.sqlite";
const LOCK_WAIT: Duration = Duration::from_secs(120);

pub struct Library {
    pub(crate) db: Connection,
    pub(crate) folder: PathBuf,
    pub(crate) boundary: Boundary,
}

impl Library {
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE).is_file()
    }

    /// Returns whether a path is a library's database or one of SQLite's side files.
    pub fn owns(path: &Path) -> bool {
        let suffix = path.file_name().and_then(|name| name.to_str()?.strip_prefix(FILE));
        suffix.is_some_and(|suffix| ["", "-wal", "-shm", "-journal"].contains(&suffix))
    }

    /// Opens the library in `folder`, creating it if there is none.
    pub fn open(folder: &Path) -> Result<Self> {
        if !Self::exists(folder) {
            prepare_folder(folder).map_err(|reason| StoreError::Folder { path: slashed(folder), reason })?;
        }
        let file = folder.join(FILE);
        let unopened = |reason| StoreError::Open { path: slashed(&file), reason };
        let (db, found) = connect(&file).map_err(unopened)?;
        if found > FORMAT {
            return Err(StoreError::NewerFormat { path: slashed(&file), found, known: FORMAT });
        }
        let library = Self { db, folder: folder.into(), boundary: Boundary::default() };
        if found == FORMAT {
            return Ok(library);
        }
        match library.migrate() {
            Err(StoreError::Sqlite(error)) if is_read_only(&error) && found > 0 => library.migrated_copy(),
            Err(StoreError::Sqlite(error)) => Err(unopened(error)),
            migrated => migrated.map(|()| library),
        }
    }

    /// Creates an empty in-memory library, for read-only commands.
    pub fn empty(folder: &Path) -> Result<Self> {
        let library = Self { db: Connection::open_in_memory()?, folder: folder.into(), boundary: Boundary::default() };
        library.migrate()?;
        Ok(library)
    }

    /// Hides the specs whose files lie outside `boundary`. A refresh neither reads them nor drops them.
    pub fn within(self, boundary: Boundary) -> Self {
        Self { boundary, ..self }
    }

    /// Returns a number that changes when another connection writes. It is not comparable across connections.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.db.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts a transaction that takes the write lock immediately, so that writers queue instead of failing halfway.
    pub(crate) fn write(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
    }

    fn migrate(&self) -> Result<()> {
        self.db.pragma_update(None, "page_size", 16384)?;
        self.enter_wal_mode()?;
        // The format is read again under the lock, since another process may have migrated it first.
        let transaction = self.write()?;
        migrations::migrate(&transaction)?;
        Ok(transaction.commit()?)
    }

    /// Migrates a temporary copy of a read-only library. The copy is read-only too.
    fn migrated_copy(self) -> Result<Self> {
        let mut copy = Connection::open("")?;
        Backup::new(&self.db, &mut copy)?.run_to_completion(i32::MAX, Duration::ZERO, None)?;
        let transaction = copy.transaction()?;
        migrations::migrate(&transaction)?;
        transaction.commit()?;
        copy.pragma_update(None, "query_only", true)?;
        Ok(Self { db: copy, ..self })
    }

    /// Runs `read` on a consistent snapshot of the library, unaffected by concurrent writes.
    pub fn snapshot<T, E: From<StoreError>>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let _view = self.db.unchecked_transaction().map_err(StoreError::from)?;
        read()
    }

    /// Switches to write-ahead logging. It retries in a loop because SQLite does not wait for the lock that this needs.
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

/// Creates a new library's folder and makes Git ignore the library, since it will hold prompts and outputs.
fn prepare_folder(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let is_shared = std::fs::read_dir(folder)?.next().is_some();
    let ignore = folder.join(".gitignore");
    if ignore.exists() {
        return Ok(());
    }
    std::fs::write(ignore, if is_shared { format!("/{FILE}*\n") } else { "*\n".into() })
}

fn connect(file: &Path) -> rusqlite::Result<(Connection, u32)> {
    let prepare = |db: Connection| {
        db.busy_timeout(LOCK_WAIT)?;
        let format = format_of(&db)?;
        db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")?;
        Ok((db, format))
    };
    match Connection::open(file).and_then(prepare) {
        // In a read-only folder SQLite cannot create its side files. Nobody can be writing, so open it as immutable.
        Err(error) if file.is_file() && is_read_only(&error) => {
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

fn is_read_only(error: &rusqlite::Error) -> bool {
    has_code(error, ErrorCode::ReadOnly) || has_code(error, ErrorCode::CannotOpen)
}
