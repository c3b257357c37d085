//! Reading the specs and reference documents that a library holds, and their versions.

use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;
use rusqlite::types::Type;
use rusqlite::{OptionalExtension, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as NameError, StrDeserializer};
use specprobe_formats::file::resolved;
use specprobe_formats::source::Loader;
use specprobe_types::text::{Language, slashed};
use specprobe_types::{Format, Spec};

use crate::error::Result;
use crate::library::Library;

/// The metadata of a spec or a reference document.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    /// A key that is stable across edits and never reused.
    pub key: i64,
    pub id: String,
    /// The absolute path of the file.
    pub path: PathBuf,
    pub title: String,
    pub format: Format,
    pub language: Language,
    pub criteria: u32,
    /// Whether this is a reference document, which is context for writing specs and never a template.
    pub reference: bool,
    /// A hash of the content, independent of the path.
    pub fingerprint: String,
}

/// An entry as it was last read. A reference document's `spec` has only its id, title and source.
#[derive(Clone, Debug)]
pub struct Document {
    pub entry: Entry,
    pub spec: Spec,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Version {
    /// The 1-based version number.
    pub number: u32,
    pub saved: Timestamp,
    /// The absolute path that the file had at the time.
    pub path: PathBuf,
    pub spec: Spec,
    /// The whole file, or just this spec's document if the file holds several.
    pub text: String,
}

/// The project's folder. Stored paths are relative to it.
pub(super) struct Home(PathBuf);

impl Home {
    pub fn stored(&self, path: &Path) -> String {
        slashed(path.strip_prefix(&self.0).unwrap_or(path))
    }

    pub fn real(&self, stored: &str) -> PathBuf {
        if stored.is_empty() { self.0.clone() } else { self.0.join(stored) }
    }

    pub fn loader(&self, loader: &Loader) -> Loader {
        Loader { root: self.0.clone(), ..loader.clone() }
    }
}

const ENTRY: &str = "SELECT key, id, path, title, format, language, criteria, reference, fingerprint FROM entries";
const LAST_PLACES: &str = "SELECT id, path, max(number) FROM versions GROUP BY id";
const VERSION: &str = "SELECT number, saved, path, spec, text FROM versions WHERE id = ?1";

impl Library {
    /// Returns a counter that increases whenever an entry is added, changed, moved or dropped.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.db.query_row("SELECT revision FROM shelf", [], |row| row.get(0))?)
    }

    /// Returns the entries sorted by id, as of the last [`Self::refresh`].
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let home = self.home()?;
        let mut query = self.db.prepare(&format!("{ENTRY} ORDER BY id"))?;
        let mut entries: Vec<_> = query.query_map([], |row| entry_from(row, &home))?.collect::<Result<_, _>>()?;
        entries.retain(|entry| self.boundary.holds_as_written(&entry.path));
        Ok(entries)
    }

    pub fn entry(&self, key: i64) -> Result<Option<Entry>> {
        self.entry_where("key", key)
    }

    pub fn entry_by_id(&self, id: &str) -> Result<Option<Entry>> {
        self.entry_where("id", id)
    }

    fn entry_where(&self, column: &str, value: impl rusqlite::ToSql) -> Result<Option<Entry>> {
        let home = self.home()?;
        let mut query = self.db.prepare_cached(&format!("{ENTRY} WHERE {column} = ?1"))?;
        let entry = query.query_row([value], |row| entry_from(row, &home)).optional()?;
        Ok(entry.filter(|entry| self.boundary.holds(&entry.path)))
    }

    /// Returns the ids of the entries.
    pub fn ids(&self) -> Result<Vec<String>> {
        self.ids_within("SELECT id, path FROM entries ORDER BY id", [])
    }

    /// Returns the ids that have stored versions, including those of deleted files.
    pub fn versioned_ids(&self) -> Result<Vec<String>> {
        self.ids_within(&format!("{LAST_PLACES} ORDER BY id"), [])
    }

    /// Returns the [`Self::versioned_ids`] that were last seen in this file, which need not still exist.
    pub fn versioned_ids_at(&self, file: &Path) -> Result<Vec<String>> {
        let query = format!("SELECT id, path FROM ({LAST_PLACES}) WHERE path = ?1");
        self.ids_within(&query, [self.home()?.stored(&resolved(file))])
    }

    /// Returns whether this id belongs to a spec that [`Self::within`] hides.
    pub fn hides(&self, id: &str) -> Result<bool> {
        let query = "SELECT path FROM versions WHERE id = ?1 ORDER BY number DESC LIMIT 1";
        let (home, path) = (self.home()?, self.db.query_row(query, [id], |row| row.get::<_, String>(0)).optional()?);
        Ok(path.is_some_and(|path| !self.boundary.holds(&home.real(&path))))
    }

    /// Runs a query that selects ids and paths, and returns the ids that are not hidden.
    fn ids_within(&self, query: &str, params: impl rusqlite::Params) -> Result<Vec<String>> {
        let home = self.home()?;
        let id = |row: &Row| {
            self.boundary.holds_as_written(&home.real(row.get_ref(1)?.as_str()?)).then(|| row.get(0)).transpose()
        };
        Ok(self.db.prepare(query)?.query_map(params, id)?.filter_map(Result::transpose).collect::<Result<_, _>>()?)
    }

    /// Returns an entry with its latest stored version, without reading its file.
    pub fn document(&self, key: i64) -> Result<Option<Document>> {
        let Some(entry) = self.entry(key)? else { return Ok(None) };
        Ok(self.latest_version(&entry.id)?.map(|Version { spec, text, .. }| Document { entry, spec, text }))
    }

    /// Returns a spec's versions, oldest first.
    pub fn versions(&self, id: &str) -> Result<Vec<Version>> {
        let home = self.home()?;
        let mut query = self.db.prepare(&format!("{VERSION} ORDER BY number"))?;
        let mut versions =
            query.query_and_then([id], |row| version_from(row, id, &home))?.collect::<Result<Vec<_>>>()?;
        versions.retain(|version| self.boundary.holds(&version.path));
        Ok(versions)
    }

    pub fn latest_version(&self, id: &str) -> Result<Option<Version>> {
        let home = self.home()?;
        let mut query = self.db.prepare_cached(&format!("{VERSION} ORDER BY number DESC LIMIT 1"))?;
        let latest = query.query_and_then([id], |row| version_from(row, id, &home))?.next().transpose()?;
        Ok(latest.filter(|version| self.boundary.holds(&version.path)))
    }

    /// Returns a loader that gives each spec its id in this library, whichever folder the command runs in.
    pub fn loader(&self, loader: &Loader) -> Result<Loader> {
        Ok(self
            .stored_home()?
            .filter(|home| home.0.is_dir())
            .map_or_else(|| loader.clone(), |home| home.loader(loader)))
    }

    pub(super) fn home(&self) -> Result<Home> {
        Ok(self.stored_home()?.unwrap_or_else(|| Home(self.folder.clone())))
    }

    fn stored_home(&self) -> Result<Option<Home>> {
        let stored: Option<String> =
            self.db.prepare_cached("SELECT home FROM shelf")?.query_row([], |row| row.get(0))?;
        Ok(stored.map(|stored| {
            let mut home = self.folder.clone();
            for part in Path::new(&stored).components() {
                match part {
                    Component::ParentDir => drop(home.pop()),
                    part => home.push(part),
                }
            }
            Home(home)
        }))
    }

    /// Sets the library's home to the loader's project, unless it already has a home that exists.
    pub(super) fn settle_home(&self, loader: &Loader) -> Result<()> {
        if self.stored_home()?.is_some_and(|home| home.0.is_dir()) {
            return Ok(());
        }
        let home = match self.folder.strip_prefix(&loader.root) {
            Ok(within) => "../".repeat(within.components().count()),
            Err(_) => slashed(&loader.root),
        };
        self.db.execute("UPDATE shelf SET home = ?1, revision = revision + 1", [home])?;
        Ok(())
    }
}

fn entry_from(row: &Row, home: &Home) -> rusqlite::Result<Entry> {
    Ok(Entry {
        key: row.get(0)?,
        id: row.get(1)?,
        path: home.real(row.get_ref(2)?.as_str()?),
        title: row.get(3)?,
        format: named(row, 4)?,
        language: named(row, 5)?,
        criteria: row.get(6)?,
        reference: row.get(7)?,
        fingerprint: row.get(8)?,
    })
}

fn named<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    T::deserialize(StrDeserializer::<NameError>::new(row.get_ref(column)?.as_str()?))
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

fn version_from(row: &Row, id: &str, home: &Home) -> Result<Version> {
    let path = home.real(&row.get::<_, String>(2)?);
    let mut spec: Spec = serde_json::from_str(&row.get::<_, String>(3)?)?;
    (spec.id, spec.source.path) = (id.into(), path.clone());
    let saved = serde_json::from_value(row.get::<_, String>(1)?.into())?;
    Ok(Version { number: row.get(0)?, saved, path, spec, text: row.get(4)? })
}
