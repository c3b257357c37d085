//! Storing what changed files now hold.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use jiff::Timestamp;
use rayon::prelude::*;
use rusqlite::{OptionalExtension, params};
use specprobe_formats::source::{Loader, Piece, Role};
use specprobe_messages::tr;
use specprobe_types::{Cancel, Problem, text};

use super::changes::Changes;
use crate::error::Result;
use crate::library::Library;
use crate::specs::Home;
use crate::stamp::Stamps;

/// Files stored in one transaction. It bounds memory, and the work that an interruption loses.
const BATCH: usize = 256;
/// How many specs with the same content are tried as the former self of a new one.
const TWINS: u32 = 16;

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
    /// Returns `None` for a file that leads outside the loader's boundary, whose rows have to stay as they are.
    fn of(path: &'a str, role: Role, loader: &Loader, home: &Home) -> Result<Option<Self>> {
        let (file, started) = (home.real(path), SystemTime::now());
        let contents = loader.contents(&file, role);
        let files = || [&file].into_iter().chain(&contents.companions);
        if !files().all(|file| loader.boundary.holds(file)) {
            return Ok(None);
        }
        let stamps = Stamps::after_reading(files(), started, home);
        let with_json = |mut piece: Piece| {
            // The path has a column of its own, where it is relative to the project.
            let source = std::mem::take(&mut piece.spec.source.path);
            let json = serde_json::to_string(&piece.spec);
            piece.spec.source.path = source;
            json.map(|json| (piece, json))
        };
        let pieces = contents.pieces.into_iter().map(with_json).collect::<Result<_, _>>()?;
        Ok(Some(Self { path, role, stamps: serde_json::to_string(&stamps)?, pieces, problems: contents.problems }))
    }
}

impl Library {
    pub(super) fn store(
        &self,
        loader: &Loader,
        changed: &[(&str, Role)],
        gone: &[String],
        changes: &mut Changes,
        cancel: &Cancel,
    ) -> Result<()> {
        let home = self.home()?;
        let loader = home.loader(loader);
        let mut unsettled: HashSet<_> =
            changed.iter().map(|&(path, _)| path).chain(gone.iter().map(String::as_str)).collect();
        for batch in changed.chunks(BATCH) {
            cancel.check()?;
            let read = batch.par_iter().map(|&(path, role)| Reread::of(path, role, &loader, &home));
            let read = read.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
            if read.is_empty() {
                continue;
            }
            let transaction = self.write()?;
            for file in read {
                unsettled.remove(file.path);
                self.store_file(file, &unsettled, changes)?;
            }
            transaction.commit()?;
        }
        let gone: Vec<_> = gone.iter().filter(|path| self.boundary.holds(&home.real(path))).collect();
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

    /// `unsettled` files may yet give up their ids.
    fn store_file(&self, file: Reread, unsettled: &HashSet<&str>, changes: &mut Changes) -> Result<()> {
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
            let clash = match lines.insert(id, spec.source.line) {
                Some(line) => Some(tr!(store_id_taken_on_line, id, line)),
                None => {
                    rival.filter(|rival| home.real(rival).is_file()).map(|file| tr!(store_id_taken_by_file, id, file))
                }
            };
            if let Some(clash) = clash {
                let problem = Problem::new(&spec.source.path, clash);
                problems.push(problem.on_line(spec.source.line).help(tr!(store_id_taken_help)));
                continue;
            }
            let count = match (earlier.remove(id), holder) {
                (Some(fingerprint), _) => (fingerprint != piece.fingerprint).then_some(&mut changes.updated),
                (None, Some(_)) => Some(&mut changes.renamed),
                (None, None) if self.follow_rename(piece, &home)? => Some(&mut changes.renamed),
                (None, None) => Some(&mut changes.added),
            };
            if let Some(count) = count {
                *count += 1;
                self.advance_revision()?;
            }
            self.store_piece(path, piece, json)?;
            changes.warnings.extend_from_slice(&spec.source.warnings);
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
    fn follow_rename(&self, piece: &Piece, home: &Home) -> Result<bool> {
        let mut query = self.db.prepare_cached(
            "SELECT id, path FROM versions AS last
             WHERE fingerprint = ?1 AND id != ?2 AND number = (SELECT max(number) FROM versions WHERE id = last.id) LIMIT ?3",
        )?;
        let twins =
            query.query_map(params![piece.fingerprint, piece.spec.id, TWINS], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let twins: Vec<(String, String)> = twins.collect::<Result<_, _>>()?;
        let Some((old, _)) = twins.iter().find(|(_, path)| !home.real(path).exists()) else { return Ok(false) };
        self.db.prepare_cached("DELETE FROM entries WHERE id = ?1")?.execute([old])?;
        if self.latest_version(&piece.spec.id)?.is_none() {
            self.db.prepare_cached("UPDATE versions SET id = ?2 WHERE id = ?1")?.execute([old, &piece.spec.id])?;
        }
        Ok(true)
    }

    /// Fingerprints by id.
    fn entries_in(&self, path: &str) -> Result<HashMap<String, String>> {
        let mut query = self.db.prepare_cached("SELECT id, fingerprint FROM entries WHERE path = ?1")?;
        Ok(query.query_map([path], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
    }

    pub(crate) fn advance_revision(&self) -> Result<()> {
        self.db.prepare_cached("UPDATE shelf SET revision = revision + 1")?.execute([])?;
        Ok(())
    }
}
