//! An in-memory snapshot of a repository. The code under test cannot alter what an agent reads from it, and every
//! command can start from a clean copy.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use specprobe_messages::tr;
use specprobe_types::Problem;
use specprobe_types::text::{MIB, slashed};

use crate::secret_files::{has_secret_name, holds_private_key};

const SIZE_LIMIT: u64 = 1024 * MIB;
const FILE_LIMIT: usize = 200_000;
const LINK_LIMIT: u32 = 40;
/// Names that are never read: version history (which can hold credentials and the solution), our library, and caches that
/// would hide an edit.
const LEFT_OUT: [&str; 6] = [".git", ".hg", ".svn", ".jj", ".specprobe", "__pycache__"];

/// The new text of each changed file, by its path in the repository.
pub type Edits = BTreeMap<String, String>;

pub struct Repository {
    root: PathBuf,
    entries: BTreeMap<PathBuf, Entry>,
    dependencies: Vec<PathBuf>,
    /// The files and folders that were left out because they seem to hold secrets.
    withheld: Vec<PathBuf>,
}

enum Entry {
    Folder,
    File { bytes: Vec<u8>, permissions: fs::Permissions, modified: SystemTime },
    Link(PathBuf),
}

impl Repository {
    pub(crate) fn empty(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), entries: BTreeMap::new(), dependencies: Vec::new(), withheld: Vec::new() }
    }

    /// Reads every file that git does not ignore, except those that hold secrets. Symbolic links are stored, not followed.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let unreadable = |path: &Path, error: &dyn std::fmt::Display| {
            Problem::new(path, tr!(file_unreadable, cause = error.to_string()))
        };
        let root = folder.canonicalize().map_err(|error| unreadable(folder, &error))?;
        if !root.is_dir() {
            return Err(Problem::new(folder, tr!(repository_not_a_folder)).help(tr!(repository_not_a_folder_help)));
        }
        let in_git = root.ancestors().any(|above| above.join(".git").exists());
        let mut walk = ignore::WalkBuilder::new(&root);
        walk.standard_filters(false).git_ignore(true).git_exclude(true).parents(in_git).require_git(in_git);
        walk.filter_entry(|found| {
            let is_built = || is_installed(found.path()) || found.path().join("CACHEDIR.TAG").exists();
            !LEFT_OUT.iter().any(|name| found.file_name() == *name)
                && !found.file_type().is_some_and(|kind| kind.is_dir() && is_built())
        });

        let (mut found, mut size) = (Vec::new(), 0);
        for entry in walk.build() {
            let entry = entry.map_err(|error| unreadable(folder, &error))?;
            let metadata = entry.metadata().map_err(|error| unreadable(entry.path(), &error))?;
            size += metadata.len();
            if size > SIZE_LIMIT || found.len() > FILE_LIMIT {
                let message = tr!(repository_too_large, mib = SIZE_LIMIT / MIB, files = FILE_LIMIT);
                return Err(Problem::new(folder, message).help(tr!(repository_too_large_help)));
            }
            found.push((entry.into_path(), metadata));
        }
        let mut repository = Self::empty(root);
        for (path, metadata) in found {
            repository.add(&path, &metadata).map_err(|error| unreadable(&path, &error))?;
        }
        Ok(repository)
    }

    fn add(&mut self, path: &Path, metadata: &fs::Metadata) -> io::Result<()> {
        let name = path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        if self.withheld.iter().any(|secret| name.starts_with(secret)) {
            return Ok(());
        }
        if has_secret_name(&name) {
            self.withheld.push(name);
            return Ok(());
        }
        let entry = if metadata.is_symlink() {
            Entry::Link(fs::read_link(path)?)
        } else if metadata.is_file() {
            let bytes = fs::read(path)?;
            if holds_private_key(path, &bytes) {
                self.withheld.push(name);
                return Ok(());
            }
            Entry::File { bytes, permissions: metadata.permissions(), modified: metadata.modified()? }
        } else if metadata.is_dir() {
            for child in fs::read_dir(path)? {
                let child = child?;
                if child.file_type()?.is_dir() && is_installed(&child.path()) {
                    self.dependencies.push(child.path());
                }
            }
            Entry::Folder
        } else {
            return Ok(());
        };
        self.entries.insert(name, entry);
        Ok(())
    }

    /// Returns the repository's absolute path, with links resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the folders of installed packages. They are not copied, and commands read them in place.
    pub(crate) fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// Lists the paths that were left out because they seem to hold secrets, in sorted order.
    pub fn withheld(&self) -> BTreeSet<String> {
        self.withheld.iter().map(|path| slashed(path)).collect()
    }

    /// Converts a path on this machine to one relative to the repository. Returns `None` if the file is missing or lies
    /// outside.
    pub fn name_of(&self, file: &Path) -> Option<String> {
        Some(slashed(file.canonicalize().ok()?.strip_prefix(&self.root).ok()?))
    }

    pub fn leave_out(&mut self, path: &str) {
        if !self.is_folder(path) {
            self.entries.remove(Path::new(path));
        }
    }

    /// Lists the paths of all files and links, in sorted order.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.entries.iter().filter(|(_, entry)| !matches!(entry, Entry::Folder)).map(|(path, _)| slashed(path))
    }

    /// Lists the path and contents of every UTF-8 text file.
    pub fn texts(&self) -> impl Iterator<Item = (String, &str)> {
        self.names().filter_map(|name| self.text(&name).map(|text| (name, text)))
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        match self.entries.get(Path::new(path))? {
            Entry::File { bytes, .. } if !bytes.contains(&0) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.entries.contains_key(Path::new(path))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        matches!(self.entries.get(Path::new(path)), Some(Entry::Folder))
    }

    /// Returns whether creating `path` would collide with something in the user's folder that the snapshot left out.
    pub(crate) fn hides(&self, path: &str) -> bool {
        let first_unknown = Path::new(path).ancestors().take_while(|above| !self.entries.contains_key(*above)).last();
        first_unknown.is_some_and(|unknown| self.root.join(unknown).symlink_metadata().is_ok())
    }

    /// Resolves `..` and links in `path`. Returns `None` if it leads outside the repository.
    pub fn resolve(&self, path: &str) -> Option<String> {
        self.follow(PathBuf::new(), Path::new(path), &mut 0).map(|resolved| slashed(&resolved))
    }

    fn follow(&self, mut here: PathBuf, path: &Path, links: &mut u32) -> Option<PathBuf> {
        let mut rest = path;
        if path.has_root() {
            (here, rest) = (PathBuf::new(), path.strip_prefix(&self.root).ok()?);
        }
        for component in rest.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => here = here.parent()?.into(),
                Component::Normal(name) => match self.entries.get(&here.join(name)) {
                    Some(Entry::Link(_)) if *links == LINK_LIMIT => return None,
                    Some(Entry::Link(target)) => {
                        *links += 1;
                        here = self.follow(here, target, links)?;
                    }
                    _ => here.push(name),
                },
                Component::RootDir | Component::Prefix(_) => return None,
            }
        }
        Some(here)
    }

    /// Writes the snapshot into an empty folder with `edits` applied. The paths in `edits` must already be resolved.
    pub(crate) fn copy_to(&self, folder: &Path, edits: &Edits) -> io::Result<()> {
        for (path, entry) in &self.entries {
            let place = folder.join(path);
            match entry {
                Entry::Folder => fs::create_dir_all(place)?,
                Entry::Link(target) => link(target, &place)?,
                Entry::File { bytes, permissions, modified } => {
                    let mut file = File::create_new(place)?;
                    match path.to_str().and_then(|path| edits.get(path)) {
                        Some(text) => file.write_all(text.as_bytes())?,
                        None => file.write_all(bytes).and_then(|()| file.set_modified(*modified))?,
                    }
                    file.set_permissions(permissions.clone())?;
                }
            }
        }
        for (path, text) in edits.iter().filter(|(path, _)| !self.has(path)) {
            let place = folder.join(path);
            fs::create_dir_all(place.parent().unwrap_or(folder))?;
            File::create_new(place)?.write_all(text.as_bytes())?;
        }
        Ok(())
    }
}

fn is_installed(folder: &Path) -> bool {
    folder.ends_with("node_modules") || folder.join("pyvenv.cfg").exists() || folder.join("conda-meta").exists()
}

pub(crate) fn link(target: &Path, place: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, place);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(target, place);
}
