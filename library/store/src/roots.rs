//! Which files a library covers: those below what was added, less what was removed.

use std::path::{Path, PathBuf};

use rusqlite::params;
use specprobe_formats::file::unreadable;
use specprobe_formats::source::Loader;
use specprobe_messages::tr;
use specprobe_types::{Cancel, Problem};

use crate::error::Result;
use crate::library::Library;
use crate::refresh::Changes;

/// In SQL: `path` is `?1` or lies below it.
const BELOW: &str = "(path = ?1 OR substr(path, 1, length(?1) + 1) = ?1 || '/' OR (?1 = '' AND path NOT LIKE '/%' AND path NOT LIKE '_:/%'))";

impl Library {
    /// Covers these files and folders from now on, and refreshes them. With no path it refreshes everything.
    pub fn add(&self, loader: &Loader, paths: &[PathBuf], reference: bool, cancel: &Cancel) -> Result<Changes> {
        let mut problems = Vec::new();
        let named: Vec<_> = paths.iter().filter_map(|path| real(path).map_err(|why| problems.push(why)).ok()).collect();
        self.cover(loader, &named, reference)?;
        let mut changes = self.refresh_below(loader, (!paths.is_empty()).then_some(&named), true, cancel)?;
        changes.problems.extend(problems);
        Ok(changes)
    }

    /// Covers one spec file and stores it as it is now, without looking at any other.
    pub fn track(&self, loader: &Loader, file: &Path) -> Result<Changes> {
        let file = match real(file) {
            Ok(file) => file,
            Err(problem) => return Ok(Changes { problems: vec![problem], ..Changes::default() }),
        };
        if !self.covers(&file)? {
            self.cover(loader, std::slice::from_ref(&file), false)?;
        }
        self.refresh_files(loader, &[file])
    }

    fn covers(&self, file: &Path) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM entries WHERE path = ?1 AND NOT reference)";
        Ok(self.db.query_row(query, [self.home()?.stored(file)], |row| row.get(0))?)
    }

    fn cover(&self, loader: &Loader, roots: &[PathBuf], reference: bool) -> Result<()> {
        if roots.is_empty() {
            return Ok(());
        }
        let transaction = self.write()?;
        self.settle_home(loader)?;
        let home = self.home()?;
        for root in roots {
            let path = home.stored(root);
            let run = |statement: &str| self.db.prepare_cached(statement)?.execute([&path]);
            run("DELETE FROM exclusions WHERE path = ?1")?;
            if root.is_file() {
                run("DELETE FROM roots WHERE path = ?1")?;
                run("INSERT INTO files VALUES (?1, 0, '', 1) ON CONFLICT DO UPDATE SET stamps = ''")?;
            }
            self.db.prepare_cached("INSERT OR IGNORE INTO roots VALUES (?1, ?2)")?.execute(params![path, reference])?;
        }
        Ok(transaction.commit()?)
    }

    /// Drops an entry until its file is added by name again. The file and the versions stay.
    pub fn remove_entry(&self, id: &str) -> Result<Vec<String>> {
        let Some(entry) = self.entry_by_id(id)? else { return Ok(Vec::new()) };
        let path = self.home()?.stored(&entry.path);
        let in_file: u32 =
            self.db.query_row("SELECT count(*) FROM entries WHERE path = ?1", [&path], |row| row.get(0))?;
        if in_file == 1 {
            return Ok(self.remove_path(&entry.path)?.unwrap_or_default());
        }
        let transaction = self.write()?;
        self.db.execute("INSERT OR IGNORE INTO exclusions VALUES (?1, ?2)", [&path, id])?;
        self.db.execute("DELETE FROM entries WHERE id = ?1", [id])?;
        self.advance_revision()?;
        transaction.commit()?;
        Ok(vec![entry.id])
    }

    /// As [`Self::remove_entry`], for all in a file or below a folder: their ids, or nothing if it is not covered.
    pub fn remove_path(&self, path: &Path) -> Result<Option<Vec<String>>> {
        let transaction = self.write()?;
        let path = self.home()?.stored(path);
        let mut query = self.db.prepare(&format!("SELECT id FROM entries WHERE {BELOW} ORDER BY id"))?;
        let ids = query.query_map([&path], |row| row.get(0))?.collect::<Result<_, _>>()?;
        let delete = |table: &str| self.db.execute(&format!("DELETE FROM {table} WHERE {BELOW}"), [&path]);
        if delete("files")? + delete("roots")? == 0 {
            return Ok(None);
        }
        delete("exclusions")?;
        self.db.execute("INSERT INTO exclusions VALUES (?1, '')", [&path])?;
        self.advance_revision()?;
        transaction.commit()?;
        Ok(Some(ids))
    }
}

fn real(path: &Path) -> Result<PathBuf, Problem> {
    let real = path.canonicalize().map_err(|error| unreadable(path, &error))?;
    if real.is_file() || real.is_dir() { Ok(real) } else { Err(Problem::new(path, tr!(store_not_a_file_or_folder))) }
}
