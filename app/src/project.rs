//! A project: its folder, its settings and its library.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use specprobe_formats::file::{Boundary, Encoding};
use specprobe_formats::source::Loader;
use specprobe_indexer::Index;
use specprobe_messages::tr;
use specprobe_models::Environment;
use specprobe_store::Library;
use specprobe_types::{Cancel, text};

use crate::error::Result;
use crate::labels::population::Population;
use crate::settings::{self, Settings};

const LIBRARY: &str = ".specprobe";

/// What the user chose for a whole project, as against one job.
#[derive(Clone, Debug, Default)]
pub struct ProjectOptions {
    /// The library's folder, in place of the nearest one.
    pub library: Option<PathBuf>,
    pub encoding: Encoding,
    /// Consent to whatever the project's files ask for. It is not remembered.
    pub trust: bool,
    /// Reads and lists nothing that lies outside the project's folder, for a front end that serves someone else.
    pub confine: bool,
    pub environment: Environment,
}

pub struct Project {
    pub settings: Settings,
    /// Reads specs. It also holds the project's root, the library's folder and the encoding.
    pub loader: Loader,
    pub environment: Environment,
    pub(crate) is_trusted: bool,
    pub(crate) is_confined: bool,
    /// The search index that was last opened, with the cancel flag of the job that opened it.
    pub(crate) last_index: Mutex<Option<(Arc<Index>, Cancel)>>,
    /// What a random sample was last drawn from, so that each label does not read its whole run again.
    pub(crate) last_population: Mutex<Option<Arc<Population>>>,
    current_folder: PathBuf,
}

impl Project {
    /// Opens the project that holds the current folder.
    pub fn open(ProjectOptions { library, encoding, trust, confine, environment }: ProjectOptions) -> Result<Self> {
        let here = Path::new(".").canonicalize().map_err(|cause| tr!(no_current_folder, cause = cause.to_string()))?;
        let nearest = |mark: &str| here.ancestors().find(|folder| folder.join(mark).exists());
        let root = [nearest(settings::FILE), nearest(LIBRARY)].into_iter().flatten().max().unwrap_or(&here).to_owned();
        let library = match library {
            Some(named) => named.canonicalize().unwrap_or_else(|_| here.join(named)),
            None => nearest(LIBRARY).unwrap_or(&root).join(LIBRARY),
        };
        let settings = Settings::read(nearest(settings::FILE).unwrap_or(&root), encoding)?;
        let boundary = if confine { Boundary::around(root.clone()) } else { Boundary::default() };
        let loader = Loader { root, library, encoding, boundary, validate: Some(specprobe_running::inline::validate) };
        Ok(Self {
            settings,
            loader,
            environment,
            is_trusted: trust,
            is_confined: confine,
            last_index: Mutex::default(),
            last_population: Mutex::default(),
            current_folder: here,
        })
    }

    /// Opens the library for a job that stores something, creating it if there is none.
    pub fn library(&self) -> Result<Library> {
        Ok(Library::open(&self.loader.library)?.within(self.loader.boundary.clone()))
    }

    /// Opens the library for a job that only reads. If there is none, an empty one stands in and nothing is created.
    pub fn library_to_read(&self) -> Result<Library> {
        let folder = &self.loader.library;
        if Library::exists(folder) { self.library() } else { Ok(Library::empty(folder)?) }
    }

    /// Writes a path as the user would type it from the current folder.
    pub fn display(&self, path: &Path) -> String {
        text::slashed(path.strip_prefix(&self.current_folder).unwrap_or(path))
    }

    /// Tells whether a path lies in the project's folder once every link is followed.
    pub fn is_inside(&self, path: &Path) -> bool {
        Boundary::around(self.loader.root.clone()).holds(path)
    }
}
