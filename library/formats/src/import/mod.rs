//! Specs written for other tools: Spec Kit, Kiro, OpenSpec, Gherkin and plain Markdown.

pub mod gherkin;
mod markdown;
mod newlines;
mod place;
mod title;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) use markdown::document_title;
pub use markdown::tasks;

use specprobe_types::{Criterion, Format, Problem, Spec, text};

use crate::file::Encoding;

pub(crate) fn is_markdown(path: &Path) -> bool {
    ["md", "markdown", "mdx"].contains(&text::extension(path).as_str())
}

pub(crate) fn is_feature(path: &Path) -> bool {
    text::extension(path) == "feature"
}

/// Parses a Markdown or Gherkin spec, leaving its id unset. `met` means that the file was found by scanning a folder,
/// in which case it may hold no spec.
pub(crate) fn parse(path: &Path, text: &str, encoding: Encoding, met: bool) -> Result<Option<Spec>, Problem> {
    let spec = if is_feature(path) { gherkin::spec(path, text)? } else { markdown::spec(path, text, encoding, met)? };
    Ok(spec.map(|mut spec| {
        distinguish(&mut spec.acceptance);
        spec
    }))
}

/// Returns the file that a spec's task line numbers refer to: its own file, or its `tasks.md`.
pub fn tasks_file(spec: &Spec) -> PathBuf {
    let beside = is_imported_markdown(spec).then(|| place::Place::of(&spec.source.path).companion(place::TASKS));
    beside.flatten().filter(|file| place::is_plain_file(file)).unwrap_or_else(|| spec.source.path.clone())
}

/// Returns the other files that an imported spec is read from, whether or not they exist yet.
pub(crate) fn companions(spec: &Spec) -> Vec<PathBuf> {
    let names = match spec.source.format {
        Format::Native | Format::Gherkin | Format::Promptfoo => return Vec::new(),
        Format::SpecKit => &[place::TASKS, place::PLAN][..],
        Format::OpenSpec => &[place::TASKS, place::PROPOSAL],
        Format::Kiro | Format::Markdown => &[place::TASKS],
    };
    let place = place::Place::of(&spec.source.path);
    names.iter().filter_map(|name| place.companion(name)).collect()
}

fn is_imported_markdown(spec: &Spec) -> bool {
    !matches!(spec.source.format, Format::Native | Format::Gherkin | Format::Promptfoo)
}

/// Adds a number to duplicate ids. Criteria with the same text are interchangeable, so this survives any reordering.
fn distinguish(criteria: &mut [Criterion]) {
    let mut seen = HashMap::new();
    for criterion in criteria {
        let count = seen.entry(criterion.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count > 1 {
            criterion.id += &format!("-{count}");
        }
    }
}
