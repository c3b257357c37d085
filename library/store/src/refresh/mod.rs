//! Bringing a library up to date with its files.

mod changes;
mod intake;
mod survey;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rusqlite::{OptionalExtension, Row};
use specprobe_formats::source::{Loader, Role};
use specprobe_types::Cancel;

pub use self::changes::Changes;
use super::specs::Home;
use super::stamp::Stamps;
use super::{Library, Result};

/// A file as it was when last read.
struct Known {
    role: Role,
    stamps: String,
    broken: bool,
}

impl Known {
    fn from(row: &Row) -> rusqlite::Result<Self> {
        let role = Role::ALL.get(usize::from(row.get::<_, u8>(0)?)).copied().unwrap_or(Role::MaybeSpec);
        Ok(Self { role, stamps: row.get(1)?, broken: row.get(2)? })
    }

    fn is_current(&self, home: &Home) -> bool {
        serde_json::from_str(&self.stamps).is_ok_and(|stamps: Stamps| stamps.are_current(home))
    }
}

impl Library {
    /// Finds new, edited, renamed and deleted files. Writes nothing if there are none.
    pub fn refresh(&self, loader: &Loader, cancel: &Cancel) -> Result<Changes> {
        self.refresh_below(loader, None, false, cancel)
    }

    /// What a library that cannot be written would list after a refresh. The copy is in memory, without the old versions.
    pub fn refreshed_copy(&self, loader: &Loader, cancel: &Cancel) -> Result<Self> {
        let copy = Self::empty(&self.folder)?.within(self.boundary.clone());
        copy.db.execute("DELETE FROM shelf", [])?;
        for table in ["shelf", "roots", "exclusions", "files", "entries"] {
            let mut query = self.db.prepare(&format!("SELECT * FROM {table}"))?;
            let columns = query.column_count();
            let mut insert =
                copy.db.prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(",")))?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let values = (0..columns).map(|column| row.get::<_, rusqlite::types::Value>(column));
                insert.execute(rusqlite::params_from_iter(values.collect::<Result<Vec<_>, _>>()?))?;
            }
        }
        copy.refresh(loader, cancel)?;
        Ok(copy)
    }

    /// Reads again, or drops, those of these entries whose files have changed.
    pub fn refresh_entries(&self, loader: &Loader, keys: &[i64]) -> Result<Changes> {
        let entries = self.stale(keys)?.into_iter().filter_map(|key| self.entry(key).transpose());
        self.refresh_files(loader, &entries.map(|entry| Ok(entry?.path)).collect::<Result<Vec<_>>>()?)
    }

    /// Those of these entries that are gone, or whose files may have changed. Writes nothing.
    pub fn stale(&self, keys: &[i64]) -> Result<Vec<i64>> {
        let home = self.home()?;
        let mut query = self
            .db
            .prepare_cached("SELECT role, stamps, broken FROM files JOIN entries USING (path) WHERE key = ?1")?;
        let mut stale = Vec::new();
        for &key in keys {
            if !query.query_row([key], Known::from).optional()?.is_some_and(|known| known.is_current(&home)) {
                stale.push(key);
            }
        }
        Ok(stale)
    }

    /// Files that could not be read in full when they were last tried.
    pub fn broken_files(&self) -> Result<Vec<PathBuf>> {
        let home = self.home()?;
        let mut query = self.db.prepare("SELECT path FROM files WHERE broken")?;
        let files = query.query_map([], |row| Ok(home.real(row.get_ref(0)?.as_str()?)))?;
        let mut files: Vec<_> = files.collect::<Result<_, _>>()?;
        files.retain(|file| self.boundary.holds(file));
        Ok(files)
    }

    /// Reads again, or drops, those of these files that have changed or were broken.
    pub fn refresh_files(&self, loader: &Loader, files: &[PathBuf]) -> Result<Changes> {
        let (home, mut changes) = (self.home()?, Changes::default());
        let (mut changed, mut gone) = (BTreeMap::new(), Vec::new());
        let mut query = self.db.prepare_cached("SELECT role, stamps, broken FROM files WHERE path = ?1")?;
        for file in files {
            let path = home.stored(file);
            match query.query_row([&path], Known::from).optional()? {
                Some(_) if !file.is_file() => gone.push(path),
                Some(known) if known.broken || !known.is_current(&home) => drop(changed.insert(path, known.role)),
                _ => {}
            }
        }
        let changed: Vec<_> = changed.iter().map(|(path, &role)| (path.as_str(), role)).collect();
        self.store(loader, &changed, &gone, &mut changes, &Cancel::default())?;
        Ok(changes)
    }

    /// Looks only below the `named` paths, if there are any. A broken file is read again on a `retry`.
    pub(super) fn refresh_below(
        &self,
        loader: &Loader,
        named: Option<&[PathBuf]>,
        retry: bool,
        cancel: &Cancel,
    ) -> Result<Changes> {
        if !self.home()?.real("").is_dir() {
            self.settle_home(loader)?;
        }
        let (home, mut changes) = (self.home()?, Changes::default());
        let named = named.map(|paths| paths.iter().map(PathBuf::as_path).collect::<HashSet<_>>());
        let is_named = |path: &Path| named.as_ref().is_none_or(|named| path.ancestors().any(|up| named.contains(up)));
        let is_asked = |path: &Path| is_named(path) && self.boundary.holds_as_written(path);
        let mut query = self.db.prepare("SELECT role, stamps, broken, path FROM files")?;
        let known = query.query_map([], |row| Ok((row.get(3)?, Known::from(row)?)))?;
        let known: HashMap<String, Known> = known.collect::<Result<_, _>>()?;
        let covered = self.survey(loader, &home, is_asked, &mut changes, cancel)?;

        let is_gone = |path: &&String| !covered.contains_key(*path) && is_asked(&home.real(path));
        let gone: Vec<_> = known.keys().filter(is_gone).cloned().collect();
        let covered: Vec<_> = covered.iter().map(|(path, &role)| (path.as_str(), role)).collect();
        let (unchanged, mut changed): (Vec<_>, Vec<_>) = covered.into_par_iter().partition(|&(path, role)| {
            known.get(path).is_some_and(|known| known.role == role && known.is_current(&home))
        });
        // A change elsewhere may have freed the id that a broken file was waiting for.
        if retry || !gone.is_empty() || !changed.is_empty() {
            changed.extend(unchanged.iter().filter(|(path, _)| known[*path].broken));
        }
        // A file that held an id keeps it against a newcomer.
        changed.sort_by_key(|(path, _)| known.get(*path).is_none_or(|known| known.broken));
        self.store(loader, &changed, &gone, &mut changes, cancel)?;

        let mut query =
            self.db.prepare("SELECT path FROM files WHERE NOT broken AND path NOT IN (SELECT path FROM entries)")?;
        for file in query.query_map([], |row| Ok(home.real(row.get_ref(0)?.as_str()?)))? {
            changes.skipped += usize::from(is_asked(&file?));
        }
        Ok(changes)
    }
}
