//! Writes and applies unified diffs.
//!
//! Our patches have no `diff --git` line. With one, `git apply` in a subfolder of a work tree silently skips every
//! file.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use specprobe_messages::{UiText, tr};
use specprobe_types::Problem;

use crate::authorship;
use crate::repository::{Edits, Repository};

const CONTEXT: usize = 3;
const NO_NEWLINE: &str = "\n\\ No newline at end of file\n";
const NO_FILE: &str = "/dev/null";

/// Splits text into lines, keeping their endings. As in `patch` and git, only a line feed ends a line.
pub(crate) fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Returns whether the text starts like a patch from this crate, git or `diff`.
pub fn is_patch(text: &str) -> bool {
    authorship::author(text).is_some_and(|_| text.contains("\n--- "))
        || ["--- ", "diff "].iter().any(|start| text.starts_with(start))
}

pub fn write(repository: &Repository, edits: &Edits) -> String {
    let mut patch = String::new();
    for (path, text) in edits {
        let before = repository.text(path);
        let old_name = if before.is_some() { file_name("a", path) } else { NO_FILE.into() };
        let _ = writeln!(patch, "--- {old_name}\n+++ {}", file_name("b", path));
        let (old, new) = (lines(before.unwrap_or_default()), lines(text));
        let deadline = Some(Instant::now() + Duration::from_secs(1));
        for hunk in similar::group_diff_ops(
            similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline),
            CONTEXT,
        ) {
            let (mut body, mut old_count, mut new_count) = (String::new(), 0, 0);
            for (tag, old_range, new_range) in hunk.iter().map(|operation| operation.as_tag_tuple()) {
                (old_count, new_count) = (old_count + old_range.len(), new_count + new_range.len());
                let (sign, added) = if tag == DiffTag::Equal { (' ', &[][..]) } else { ('-', &new[new_range]) };
                for (sign, line) in
                    old[old_range].iter().map(|line| (sign, line)).chain(added.iter().map(|line| ('+', line)))
                {
                    let _ = write!(body, "{sign}{line}{}", if line.ends_with('\n') { "" } else { NO_NEWLINE });
                }
            }
            let span = |start: usize, count: usize| format!("{},{count}", start + usize::from(count > 0));
            let (old_start, new_start) = (hunk[0].old_range().start, hunk[0].new_range().start);
            let _ = write!(patch, "@@ -{} +{} @@\n{body}", span(old_start, old_count), span(new_start, new_count));
        }
    }
    patch
}

/// Formats a file name for a diff header. A name with spaces needs a tab to mark its end.
fn file_name(side: &str, path: &str) -> String {
    format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" })
}

/// The result of applying a patch.
#[derive(Debug, Default)]
pub struct Applied {
    pub edits: Edits,
    pub removed: Vec<String>,
    /// The path and zero-based line index of each added line.
    pub added: Vec<(String, usize)>,
}

#[derive(Default)]
struct Hunk {
    start: usize,
    old: Vec<String>,
    new: Vec<String>,
    /// The indices in `new` of the added lines.
    added: Vec<usize>,
}

/// Applies a unified diff that was read from `source`. It also succeeds if the repository already has the changes.
pub fn apply(repository: &Repository, source: &Path, patch: &str) -> Result<Applied, Problem> {
    let all = lines(patch);
    let (mut applied, mut position) = (Applied::default(), 0);
    while let Some(pair) = all.get(position..position + 2) {
        position += 1;
        let (Some(old_name), Some(new_name)) = (pair[0].strip_prefix("--- "), pair[1].strip_prefix("+++ ")) else {
            continue;
        };
        position += 1;
        let line = position as u32;
        let problem = |message: UiText| Problem::new(source, message).on_line(line);
        let mut hunks = Vec::new();
        while all.get(position).is_some_and(|line| line.starts_with("@@ ")) {
            hunks.push(read_hunk(&all, &mut position).ok_or_else(|| problem(tr!(patch_hunk_cut_short)))?);
        }
        let resolve = |name: &str| match path_in(name) {
            Some(path) => {
                repository.resolve(&path).map(Some).ok_or_else(|| problem(tr!(patch_outside_repository, path)))
            }
            None => Ok(None),
        };
        let (old_path, new_path) = (resolve(old_name)?, resolve(new_name)?);
        applied.removed.extend(old_path.clone().filter(|old| Some(old) != new_path.as_ref()));
        let Some(path) = new_path else { continue };
        let text = repository.text(&path).or_else(|| repository.text(old_path.as_deref()?)).unwrap_or_default();
        let (text, added) = apply_hunks(text, &hunks)
            .ok_or_else(|| problem(tr!(patch_does_not_fit, path = &path)).help(tr!(patch_does_not_fit_help)))?;
        applied.added.extend(added.into_iter().map(|line| (path.clone(), line)));
        applied.edits.insert(path, text);
    }
    Ok(applied)
}

/// Extracts the path from a diff header, dropping the first folder (`a/` or `b/`) and decoding git's octal escapes.
fn path_in(header: &str) -> Option<String> {
    let name = header.split(['\t', '\r', '\n']).next().filter(|name| *name != NO_FILE)?;
    let mut parts = name.trim_matches('"').split('\\');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let octal = part.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.extend(octal.into_iter().chain(part.bytes().skip(if octal.is_some() { 3 } else { 0 })));
    }
    let name = String::from_utf8_lossy(&bytes);
    Some(name.split_once('/').map_or(&*name, |(_, path)| path).into())
}

fn read_hunk(all: &[&str], position: &mut usize) -> Option<Hunk> {
    let mut spans = all[*position].split(' ').skip(1).map(|span| {
        let (start, count) = span.get(1..)?.split_once(',').unwrap_or((&span[1..], "1"));
        Some((start.parse::<usize>().ok()?, count.parse::<usize>().ok()?))
    });
    let ((_, old_count), (start, new_count)) = (spans.next()??, spans.next()??);
    let mut hunk = Hunk { start: start.saturating_sub(usize::from(new_count > 0)), ..Hunk::default() };
    *position += 1;
    while hunk.old.len() < old_count || hunk.new.len() < new_count {
        // Editors strip the leading space from an empty context line.
        let line = *all.get(*position)?;
        let (sign, mut text) = if line.starts_with(['\r', '\n']) { (" ", line) } else { line.split_at_checked(1)? };
        *position += 1;
        if all.get(*position).is_some_and(|next| next.starts_with('\\')) {
            text = text.strip_suffix('\n').unwrap_or(text);
            *position += 1;
        }
        match sign {
            "+" => hunk.added.push(hunk.new.len()),
            "-" | " " => hunk.old.push(text.into()),
            _ => return None,
        }
        if sign != "-" {
            hunk.new.push(text.into());
        }
    }
    Some(hunk)
}

fn apply_hunks(text: &str, hunks: &[Hunk]) -> Option<(String, Vec<usize>)> {
    let (mut result, mut added) = (lines(text), Vec::new());
    for hunk in hunks {
        let nearest = |wanted: &[String]| -> Option<Range<usize>> {
            let places = (0..=result.len().checked_sub(wanted.len())?).map(|start| start..start + wanted.len());
            places.filter(|place| result[place.clone()] == *wanted).min_by_key(|place| place.start.abs_diff(hunk.start))
        };
        // If the old and new lines match equally near, one contains the other, and the longer is what the file has.
        let places = [nearest(&hunk.old), nearest(&hunk.new)].into_iter().flatten();
        let place = places
            .min_by_key(|place| (place.is_empty(), place.start.abs_diff(hunk.start), std::cmp::Reverse(place.len())))?;
        added.extend(hunk.added.iter().map(|line| place.start + line));
        result.splice(place, hunk.new.iter().map(String::as_str));
    }
    Some((result.concat(), added))
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::process::Command;

    use super::*;

    fn random_text(random: &mut fastrand::Rng) -> String {
        let pieces = ["a\n", "b\n", "\n", "c\r\n", "d\re\n", "中文\n", "-- x\n", "++ y\n", "\\ z\n", " ", "end"];
        (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect()
    }

    #[test]
    fn git_patch_and_our_reader_all_give_the_edited_files() {
        let mut random = fastrand::Rng::with_seed(8);
        let (mut files, mut edits) = (Edits::new(), Edits::new());
        for number in 0..200 {
            let path = ["plain", "with space", "目录/文 件", "new/deep/it's"][number % 4].to_owned()
                + &format!("{number}.txt");
            let (old, new) = (random_text(&mut random), random_text(&mut random));
            let new = if random.bool() { new } else { old.replacen("a\n", &new, 1) };
            let is_new = number % 3 == 0;
            if old != new && !(is_new && new.is_empty()) {
                files.extend((!is_new).then(|| (path.clone(), old)));
                edits.insert(path, new);
            }
        }
        for tool in ["git init -q .. && git apply --whitespace=nowarn ../p", "patch -s -p1 < ../p"] {
            let scratch = tempfile::tempdir().unwrap();
            let root = scratch.path().join("repo");
            for (path, text) in &files {
                fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
                fs::write(root.join(path), text).unwrap();
            }
            let repository = Repository::read(&root).unwrap();
            let patch = write(&repository, &edits);
            assert_eq!(apply(&repository, Path::new("p"), &patch).unwrap().edits, edits);
            fs::write(scratch.path().join("p"), format!("A note that both skip.\n\n{patch}")).unwrap();
            assert!(Command::new("sh").args(["-c", tool]).current_dir(&root).status().unwrap().success(), "{tool}");
            for (path, text) in &edits {
                assert_eq!(fs::read_to_string(root.join(path)).ok().as_ref(), Some(text), "{tool}: {path}");
            }
        }
    }
}
