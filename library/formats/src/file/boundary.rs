//! Confines file reads to one folder.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use specprobe_messages::tr;
use specprobe_types::Problem;

thread_local! {
    /// The boundary in force on this thread. Every format opens files through one function that checks it, so no reader
    /// can forget to.
    static ENFORCED: RefCell<Boundary> = const { RefCell::new(Boundary(None)) };
}

/// The folder outside of which nothing may be read. The default allows everything.
#[derive(Clone, Debug, Default)]
pub struct Boundary(Option<PathBuf>);

impl Boundary {
    /// Creates a boundary. `folder` must be absolute and free of symbolic links.
    pub fn around(folder: PathBuf) -> Self {
        Self(Some(folder))
    }

    /// Returns whether a path is inside the boundary after following every link.
    pub fn holds(&self, path: &Path) -> bool {
        self.0.is_none() || self.holds_as_written(&resolved(path))
    }

    /// Returns whether an absolute path is inside the boundary, without accessing the disk.
    pub fn holds_as_written(&self, path: &Path) -> bool {
        let climbs = || path.components().any(|part| part == Component::ParentDir);
        self.0.as_ref().is_none_or(|folder| path.starts_with(folder) && !climbs())
    }

    /// Returns the boundary's folder if `folder` contains it, or else `folder` unchanged.
    pub fn clip(&self, folder: PathBuf) -> PathBuf {
        self.0.clone().filter(|inner| inner.starts_with(&folder)).unwrap_or(folder)
    }

    /// Runs `read` with this thread unable to open any file outside the boundary.
    pub(crate) fn enforce<T>(&self, read: impl FnOnce() -> T) -> T {
        let outer = ENFORCED.replace(self.clone());
        let result = read();
        ENFORCED.set(outer);
        result
    }

    /// Returns an error for a path outside the boundary.
    pub(crate) fn admit(&self, path: &Path) -> Result<(), Problem> {
        self.holds(path).then_some(()).ok_or_else(|| Problem::new(path, tr!(file_outside_project)))
    }
}

/// Returns an error for a path outside the boundary in force on this thread, if there is one.
pub(super) fn admit(path: &Path) -> Result<(), Problem> {
    ENFORCED.with_borrow(|boundary| boundary.admit(path))
}

/// Makes a path absolute, and resolves the links in the part of it that exists.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |known: &Path| {
        Some(known.canonicalize().ok()?.components().chain(absolute.strip_prefix(known).ok()?.components()).collect())
    };
    absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone())
}
