//! Finds feature files and step definitions in folders.

use std::path::PathBuf;

use specprobe_messages::UiText;
use specprobe_types::{Problem, text};

pub fn feature_files(paths: &[PathBuf]) -> Vec<Result<PathBuf, Problem>> {
    files(paths, &["feature"])
}

/// Expands `paths` into files. A file is kept as it is, and a folder is searched for files with these extensions.
pub(super) fn files(paths: &[PathBuf], extensions: &[&str]) -> Vec<Result<PathBuf, Problem>> {
    let below = |root: &PathBuf| -> Vec<_> {
        if !root.is_dir() {
            return vec![Ok(root.clone())];
        }
        let walk = ignore::WalkBuilder::new(root).require_git(false).sort_by_file_name(Ord::cmp).build();
        let is_wanted = |entry: &ignore::DirEntry| {
            entry.file_type().is_some_and(|kind| kind.is_file())
                && extensions.contains(&text::extension(entry.path()).as_str())
        };
        let found = walk.filter(|entry| entry.as_ref().map_or(true, is_wanted));
        found
            .map(|entry| {
                entry.map(ignore::DirEntry::into_path).map_err(|error| Problem::new(root, UiText::verbatim(error)))
            })
            .collect()
    };
    paths.iter().flat_map(below).collect()
}
