//! The one guard on the files that commands replace: reports, exports and patches.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use specprobe_formats::file::resolved;
use specprobe_formats::source::{companions, probes_path};
use specprobe_harness::{authorship, patch};
use specprobe_messages::tr;
use specprobe_running::plan::Plan;
use specprobe_store::Library;
use specprobe_types::text::slashed;

use crate::error::{Error, Result};
use crate::project::Project;
use crate::settings;

/// The line under the heading of a Markdown report, by which it is known again. Readers do not see it.
pub const MARKDOWN_MARK: &str = "[//]: # (specprobe)";
/// How much of a file is read to tell what it is.
const HEAD_SIZE: u64 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Html,
    Markdown,
    Junit,
    Csv,
    Traces,
    Metrics,
    Runs,
    Patch,
}

/// The files that a command is going to write.
#[derive(Clone, Debug, Default)]
pub struct Destinations {
    pub files: Vec<(PathBuf, FileKind)>,
    /// Also replace files that specprobe did not write.
    pub force: bool,
}

impl Destinations {
    pub fn and(mut self, path: &Path, kind: FileKind) -> Self {
        self.files.push((path.into(), kind));
        self
    }
}

impl Project {
    /// Fails if writing these files would lose something. Call it before any work is paid for.
    ///
    /// No `force` covers a library, the settings or `inputs`, which are the files and folders that the command reads.
    pub fn guard(&self, destinations: &Destinations, inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        self.guard_paths(destinations.files.iter().map(|(file, _)| file), inputs)?;
        let is_foreign = |(file, kind): &&(PathBuf, FileKind)| {
            let place = place_of(file);
            place.is_file() && !kind.may_replace(&place)
        };
        match destinations.files.iter().filter(|_| !destinations.force).find(is_foreign) {
            Some((file, _)) => {
                Err(Error::bad_input(tr!(would_replace_other, path = slashed(file)), tr!(would_replace_other_help)))
            }
            None => Ok(()),
        }
    }

    /// Applies the rules that hold whatever a file contains. It may not be a library, the settings or one of
    /// `inputs`, and may not be written twice.
    pub(crate) fn guard_paths<'a>(
        &self,
        files: impl IntoIterator<Item = &'a PathBuf>,
        inputs: impl IntoIterator<Item = PathBuf>,
    ) -> Result<()> {
        let refusal = |message| Err(Error::bad_input(message, tr!(would_replace_help)));
        let (mut places, mut existing) = (Vec::new(), Vec::new());
        for file in files {
            let (place, path) = (place_of(file), slashed(file));
            let found = place.metadata().ok();
            // A pipe or a device is written to, and not replaced.
            if found.as_ref().is_some_and(|found| !found.is_file()) {
                continue;
            } else if Library::owns(&place) {
                return refusal(tr!(would_replace_library, path));
            } else if places.contains(&place) {
                return refusal(tr!(would_write_twice, path));
            }
            places.push(place.clone());
            existing.extend(found.map(|_| (place, path)));
        }
        if existing.is_empty() {
            return Ok(());
        }
        let inputs = inputs.into_iter().chain([self.settings.folder.join(settings::FILE)]);
        for input in inputs.filter_map(|input| input.canonicalize().ok()) {
            if let Some((_, path)) = existing.iter().find(|(place, _)| place.starts_with(&input)) {
                return refusal(tr!(would_replace_input, path));
            }
        }
        Ok(())
    }
}

/// Finds where a file will be once its folders are made, which gives `..` a meaning below a folder that is missing.
fn place_of(file: &Path) -> PathBuf {
    file.components().fold(resolved(Path::new(".")), |place, part| match part {
        Component::ParentDir => place.parent().unwrap_or(&place).into(),
        part => resolved(&place.join(part)),
    })
}

/// Lists the files that a plan was read from.
pub(crate) fn files_of(Plan { spec, .. }: &Plan) -> impl Iterator<Item = PathBuf> + use<> {
    [spec.source.path.clone(), probes_path(&spec.source.path)].into_iter().chain(companions(spec))
}

impl FileKind {
    fn may_replace(self, path: &Path) -> bool {
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(HEAD_SIZE).read_to_end(&mut head)).is_ok()
            && (head.trim_ascii().is_empty() && head.len() < HEAD_SIZE as usize
                || self.begins(&String::from_utf8_lossy(&head)))
    }

    /// Tells whether a file of this kind from any version of specprobe begins so.
    fn begins(self, head: &str) -> bool {
        let mut lines = head.lines();
        let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        match self {
            Self::Html => first == "<!doctype html>" && head.contains(" · specprobe</title>"),
            Self::Markdown => second == MARKDOWN_MARK || is_first_markdown_heading(first),
            Self::Junit => first.starts_with("<?xml") && second.starts_with(r#"<testsuites name="specprobe""#),
            Self::Csv => CSV_HEADERS.iter().any(|header| first.trim_start_matches('\u{feff}').starts_with(header)),
            Self::Traces => {
                first.starts_with(r#"{"resourceSpans""#) && first.contains(r#"{"stringValue":"specprobe"}"#)
            }
            Self::Metrics => first.starts_with("# HELP specprobe_"),
            Self::Runs => first.starts_with(r#"{"specprobe":"runs""#),
            Self::Patch => authorship::author(head).is_some() && patch::is_patch(head),
        }
    }
}

const CSV_HEADERS: [&str; 3] = [
    "run,spec,case,repeat,criterion,text,must,verdict,",
    "base_run,new_run,spec,criterion,text,cases,",
    "id,run,started,spec,criterion,text,pass,fail,",
];

/// Version 0.1 wrote no mark. Its heading named a run with an escaped id, or counted the runs of a history.
fn is_first_markdown_heading(line: &str) -> bool {
    let counted = line.strip_prefix("## History of ").and_then(|rest| rest.trim_end_matches('s').strip_suffix(" run"));
    let is_count = |count: &str| count.chars().all(|c| c.is_ascii_digit() || c == ',');
    (line.starts_with("## ") && line.contains(r" (\#&#8288;")) || counted.is_some_and(is_count)
}
