//! Finding spec files and reading them, whatever their format.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use rayon::prelude::*;

use crate::text::{self, DOCUMENT_LIMIT, Encoding};
use crate::{Problem, Spec, native};

/// Reads specs, and names those that give no id after their path below `root`.
#[derive(Clone, Debug)]
pub struct Loader {
    /// The project's folder; absolute.
    pub root: PathBuf,
    /// The library's folder, which is never searched; absolute.
    pub library: PathBuf,
    pub encoding: Encoding,
}

/// `report.yaml` keeps its probes in `report.probes.yaml`.
pub fn probes_path(spec: &Path) -> PathBuf {
    spec.with_extension("probes.yaml")
}

impl Loader {
    /// The specs in a file or below a folder, each good or not on its own.
    pub fn load(&self, path: &Path) -> Vec<Result<Spec, Problem>> {
        if !path.is_dir() {
            return self.load_file(path, false);
        }
        let load = |file: Result<PathBuf, Problem>| {
            file.map_or_else(|problem| vec![Err(problem)], |file| self.load_file(&file, true))
        };
        self.files_below(path).into_par_iter().flat_map(load).collect()
    }

    /// A file that was only `met` in a folder may be something other than a spec.
    fn load_file(&self, path: &Path, met: bool) -> Vec<Result<Spec, Problem>> {
        let text = match text::read(path, self.encoding, DOCUMENT_LIMIT) {
            Ok(text) if met && !native::is_spec(&text) => return Vec::new(),
            Ok(text) => text,
            Err(problem) => return vec![Err(problem)],
        };
        let mut specs = native::parse(path, &text, self.encoding);
        self.name(path, &mut specs);
        specs
    }

    fn name(&self, path: &Path, specs: &mut [Result<Spec, Problem>]) {
        let (base, several) = (self.id_for(path), specs.len() > 1);
        let mut taken = HashSet::new();
        for spec in specs.iter_mut().flatten().filter(|spec| spec.id.is_empty()) {
            // By goal rather than position, so that inserting a spec never renames another.
            let stem = if several { format!("{base}/{}", &text::fingerprint(&spec.goal)[..6]) } else { base.clone() };
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            spec.id =
                std::iter::once(stem.clone()).chain(numbered).find(|id| taken.insert(id.clone())).unwrap_or_default();
        }
    }

    fn id_for(&self, path: &Path) -> String {
        let absolute = path.canonicalize().unwrap_or_else(|_| path.into()).with_extension("");
        let relative = absolute.strip_prefix(&self.root).unwrap_or(&absolute);
        text::slashed(&relative.components().filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
    }

    fn files_below(&self, folder: &Path) -> Vec<Result<PathBuf, Problem>> {
        let library = self.library.clone();
        let enters = move |entry: &ignore::DirEntry| {
            let is_library = || {
                entry.file_type().is_some_and(|kind| kind.is_dir())
                    && entry.path().canonicalize().is_ok_and(|real| real == library)
            };
            ![".git", ".specprobe"].iter().any(|name| entry.file_name() == *name) && !is_library()
        };
        let mut walk = ignore::WalkBuilder::new(folder);
        walk.hidden(false).require_git(false).git_global(false).sort_by_file_name(Ord::cmp).filter_entry(enters);
        let candidate = |entry: Result<ignore::DirEntry, ignore::Error>| match entry {
            Ok(entry) => {
                let is_yaml = ["yaml", "yml"].contains(&text::extension(entry.path()).as_str());
                let is_probes = entry.file_name().to_string_lossy().ends_with(".probes.yaml");
                (is_yaml && !is_probes && entry.file_type()?.is_file()).then(|| Ok(entry.into_path()))
            }
            Err(error) => Some(Err(Problem::new(folder, error))),
        };
        walk.build().filter_map(candidate).collect()
    }
}
