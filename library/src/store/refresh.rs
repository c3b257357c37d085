//! Bringing a library up to date with its files.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use rayon::prelude::*;
use rusqlite::{OptionalExtension, Row, params};
use serde::Serialize;

use super::specs::Home;
use super::stamp::Stamp;
use super::{Library, Result};
use crate::source::{Loader, Piece, Role};
use crate::{Problem, text};

/// Files stored in one transaction. It bounds memory, and the work that an interruption loses.
const BATCH: usize = 256;

/// What a refresh did, in entries.
#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub added: usize,
    pub updated: usize,
    pub renamed: usize,
    pub dropped: usize,
    /// Files that hold no spec.
    pub skipped: usize,
    /// Files left out because they were removed.
    pub excluded: usize,
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl Changes {
    pub fn any(&self) -> bool {
        self.added + self.updated + self.renamed + self.dropped > 0
    }
}

/// A file as it was when last read.
struct Known {
    role: Role,
    /// Its own and those of its companions, by stored path.
    stamps: String,
    broken: bool,
}

impl Known {
    fn from(row: &Row) -> rusqlite::Result<Self> {
        let role = Role::ALL.get(usize::from(row.get::<_, u8>(0)?)).copied().unwrap_or(Role::MaybeSpec);
        Ok(Self { role, stamps: row.get(1)?, broken: row.get(2)? })
    }

    fn is_current(&self, home: &Home) -> bool {
        let stamps: Vec<(String, Stamp)> = serde_json::from_str(&self.stamps).unwrap_or_default();
        !stamps.is_empty() && stamps.iter().all(|(path, stamp)| Stamp::of(&home.real(path)) == *stamp)
    }
}

/// A file that was read again, ready to be stored.
struct Reread<'a> {
    path: &'a str,
    role: Role,
    stamps: String,
    /// Each with its spec as JSON.
    pieces: Vec<(Piece, String)>,
    problems: Vec<Problem>,
}

impl<'a> Reread<'a> {
    fn of(path: &'a str, role: Role, loader: &Loader, home: &Home) -> Result<Self> {
        let (file, started) = (home.real(path), SystemTime::now());
        let contents = loader.contents(&file, role);
        let stamp = |file: &PathBuf| (home.stored(file), Stamp::after_reading(file, started));
        let stamps: Vec<_> = [&file].into_iter().chain(&contents.companions).map(stamp).collect();
        let with_json = |piece: Piece| serde_json::to_string(&piece.spec).map(|json| (piece, json));
        let pieces = contents.pieces.into_iter().map(with_json).collect::<Result<_, _>>()?;
        Ok(Self { path, role, stamps: serde_json::to_string(&stamps)?, pieces, problems: contents.problems })
    }
}

impl Library {
    /// Finds new, edited, renamed and deleted files. Writes nothing if there are none.
    pub fn refresh(&self, loader: &Loader) -> Result<Changes> {
        let mut changes = self.refresh_all(loader, |_| false)?;
        changes.problems.clear();
        Ok(changes)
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
        Ok(query.query_map([], |row| Ok(home.real(row.get_ref(0)?.as_str()?)))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn refresh_files(&self, loader: &Loader, files: &[PathBuf]) -> Result<Changes> {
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
        self.store(loader, &changed, &gone, &mut changes)?;
        Ok(changes)
    }

    /// Only files that were `asked` for are tried again when broken, reported, and counted when skipped.
    pub(super) fn refresh_all(&self, loader: &Loader, asked: impl Fn(&Path) -> bool + Sync) -> Result<Changes> {
        if !self.home()?.real("").is_dir() {
            self.settle_home(loader)?;
        }
        let (home, mut changes) = (self.home()?, Changes::default());
        let mut query = self.db.prepare("SELECT role, stamps, broken, path FROM files")?;
        let known = query.query_map([], |row| Ok((row.get(3)?, Known::from(row)?)))?;
        let known: HashMap<String, Known> = known.collect::<Result<_, _>>()?;
        let covered = self.survey(loader, &home, &mut changes)?;
        changes.problems.retain(|problem| asked(&problem.path));

        let gone: Vec<_> = known.keys().filter(|path| !covered.contains_key(*path)).cloned().collect();
        let covered: Vec<_> = covered.iter().map(|(path, &role)| (path.as_str(), role)).collect();
        let (unchanged, mut changed): (Vec<_>, Vec<_>) = covered.par_iter().copied().partition(|&(path, role)| {
            known.get(path).is_some_and(|known| known.role == role && known.is_current(&home))
        });
        // A change elsewhere may have freed the id that a broken file was waiting for.
        let stirred = !gone.is_empty() || !changed.is_empty();
        changed
            .extend(unchanged.iter().filter(|(path, _)| known[*path].broken && (stirred || asked(&home.real(path)))));
        // A file that held an id keeps it against a newcomer.
        changed.sort_by_key(|(path, _)| known.get(*path).is_none_or(|known| known.broken));

        let mut stored = Changes::default();
        self.store(loader, &changed, &gone, &mut stored)?;
        let mut query =
            self.db.prepare("SELECT path FROM files WHERE NOT broken AND path NOT IN (SELECT path FROM entries)")?;
        for file in query.query_map([], |row| Ok(home.real(row.get_ref(0)?.as_str()?)))? {
            stored.skipped += usize::from(asked(&file?));
        }
        let is_asked = |problem: &Problem| asked(&problem.path) || !known.contains_key(&home.stored(&problem.path));
        changes.problems.extend(stored.problems.into_iter().filter(is_asked));
        Ok(Changes { problems: changes.problems, excluded: changes.excluded, ..stored })
    }

    fn store(&self, loader: &Loader, changed: &[(&str, Role)], gone: &[String], changes: &mut Changes) -> Result<()> {
        let home = self.home()?;
        let loader = home.loader(loader);
        let mut unsettled: HashSet<_> =
            changed.iter().map(|&(path, _)| path).chain(gone.iter().map(String::as_str)).collect();
        let mut vanished = HashMap::new();
        for path in gone {
            vanished.extend(self.entries_in(path)?.into_iter().map(|(id, fingerprint)| (fingerprint, id)));
        }
        for batch in changed.chunks(BATCH) {
            let read = batch.par_iter().map(|&(path, role)| Reread::of(path, role, &loader, &home));
            let read = read.collect::<Result<Vec<_>>>()?;
            let transaction = self.write()?;
            for file in read {
                unsettled.remove(file.path);
                self.store_file(file, &unsettled, &mut vanished, changes)?;
            }
            transaction.commit()?;
        }
        if !gone.is_empty() {
            let transaction = self.write()?;
            for path in gone {
                changes.dropped += self.entries_in(path)?.len();
                self.db.prepare_cached("DELETE FROM files WHERE path = ?1")?.execute([path])?;
            }
            self.advance_revision()?;
            transaction.commit()?;
        }
        Ok(())
    }

    /// `unsettled` files may yet give up their ids. `vanished` has the ids of deleted files' entries, by fingerprint.
    fn store_file(
        &self,
        file: Reread,
        unsettled: &HashSet<&str>,
        vanished: &mut HashMap<String, String>,
        changes: &mut Changes,
    ) -> Result<()> {
        let Reread { path, role, stamps, pieces, mut problems } = file;
        let (home, mut earlier) = (self.home()?, self.entries_in(path)?);
        self.db
            .prepare_cached(
                "INSERT INTO files VALUES (?1, ?2, ?3, 0) ON CONFLICT DO UPDATE SET role = ?2, stamps = ?3, broken = 0",
            )?
            .execute(params![path, role as u8, stamps])?;
        let mut lines = HashMap::new();
        for (piece, json) in &pieces {
            let (spec, id) = (&piece.spec, piece.spec.id.as_str());
            if self.db.prepare_cached("SELECT 1 FROM exclusions WHERE path = ?1 AND id = ?2")?.exists([path, id])? {
                continue;
            }
            let mut query = self.db.prepare_cached("SELECT path FROM entries WHERE id = ?1")?;
            let holder: Option<String> = query.query_row([id], |row| row.get(0)).optional()?;
            let rival = holder.as_deref().filter(|&holder| holder != path && !unsettled.contains(holder));
            let taken_by = match lines.insert(id, spec.source.line) {
                Some(line) => Some(format!("the spec on line {line}")),
                None => rival.filter(|rival| home.real(rival).is_file()).map(String::from),
            };
            if let Some(taken_by) = taken_by {
                let problem = Problem::new(&spec.source.path, format!("the id `{id}` is taken by {taken_by}"));
                problems
                    .push(problem.on_line(spec.source.line).help("give each spec an `id` or a file name of its own"));
                continue;
            }
            let count = match (earlier.remove(id), holder) {
                (Some(fingerprint), _) => (fingerprint != piece.fingerprint).then_some(&mut changes.updated),
                (None, Some(_)) => Some(&mut changes.renamed),
                (None, None) => match vanished.remove(&piece.fingerprint) {
                    Some(old) => self.rename(&old, id).map(|()| Some(&mut changes.renamed))?,
                    None => Some(&mut changes.added),
                },
            };
            if let Some(count) = count {
                *count += 1;
                self.advance_revision()?;
            }
            self.store_piece(path, piece, json)?;
        }
        for id in earlier.keys() {
            self.db.prepare_cached("DELETE FROM entries WHERE id = ?1")?.execute([id])?;
            self.advance_revision()?;
            changes.dropped += 1;
        }
        if !problems.is_empty() {
            self.db.execute("UPDATE files SET broken = 1 WHERE path = ?1", [path])?;
        }
        changes.problems.extend(problems);
        Ok(())
    }

    fn store_piece(&self, path: &str, piece: &Piece, json: &str) -> Result<()> {
        let Piece { spec, text, fingerprint, reference } = piece;
        let language = if *reference { text::Language::of(text) } else { spec.language() };
        let (format, language) = (spec.source.format.name(), language.pick("en", "zh"));
        let criteria = spec.criteria().count() as u32;
        self.db
            .prepare_cached(
                "INSERT INTO entries VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE
                 SET path = ?2, title = ?3, format = ?4, language = ?5, criteria = ?6, reference = ?7, fingerprint = ?8",
            )?
            .execute(params![spec.id, path, spec.title, format, language, criteria, reference, fingerprint])?;
        // The same content at another place or on other lines is not a new version.
        let is_same = self
            .db
            .prepare_cached(
                "UPDATE versions SET path = ?2, spec = ?4
                 WHERE id = ?1 AND fingerprint = ?3 AND number = (SELECT max(number) FROM versions WHERE id = ?1)",
            )?
            .execute([&spec.id, path, fingerprint, json])?;
        if is_same == 0 {
            self.db
                .prepare_cached(
                    "INSERT INTO versions
                     VALUES (?1, (SELECT coalesce(max(number), 0) + 1 FROM versions WHERE id = ?1), ?2, ?3, ?4, ?5, ?6)",
                )?
                .execute([&spec.id, &Timestamp::now().to_string(), path, fingerprint, json, text])?;
        }
        Ok(())
    }

    /// A spec whose id comes from its path takes its history along, unless the new id has one.
    fn rename(&self, old: &str, new: &str) -> Result<()> {
        self.db.execute("DELETE FROM entries WHERE id = ?1", [old])?;
        if self.latest_version(new)?.is_none() {
            self.db.execute("UPDATE versions SET id = ?2 WHERE id = ?1", [old, new])?;
        }
        Ok(())
    }

    /// Fingerprints by id.
    fn entries_in(&self, path: &str) -> Result<HashMap<String, String>> {
        let mut query = self.db.prepare_cached("SELECT id, fingerprint FROM entries WHERE path = ?1")?;
        Ok(query.query_map([path], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn advance_revision(&self) -> Result<()> {
        self.db.prepare_cached("UPDATE shelf SET revision = revision + 1")?.execute([])?;
        Ok(())
    }
}
