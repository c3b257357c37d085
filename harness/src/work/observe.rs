//! What the tools return to the model.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;
use std::path::Path;

use regex::Regex;
use specprobe_checks::Command;
use specprobe_messages::{UiText, tr};

use crate::repository::Edits;
use crate::testing::{TestBench, Verification, log};

const LISTING_LIMIT: usize = 400;
const READ_LIMIT: usize = 128 * 1024;
const MATCH_LIMIT: usize = 100;
/// The most characters to show of each matching line.
const LINE_LIMIT: usize = 300;
const LOG_LIMIT: usize = 12 * 1024;

/// Lists the files below a folder. If there are too many, lists only the folder's direct children.
pub fn listing(bench: &TestBench, edits: &Edits, folder: &str) -> String {
    let names = bench.repository.names().chain(edits.keys().cloned());
    let mut names: BTreeSet<_> = names.filter(|name| Path::new(name).starts_with(folder)).collect();
    if names.len() > LISTING_LIMIT {
        let end = |name: &str| name.match_indices('/').map(|(slash, _)| slash + 1).find(|end| *end > folder.len() + 1);
        names = names.iter().map(|name| name[..end(name).unwrap_or(name.len())].to_owned()).collect();
    }
    let mark = |name: &str| if bench.protection.covers(name.trim_end_matches('/')) { "  (protected)" } else { "" };
    let mut listing: String = names.iter().take(LISTING_LIMIT).map(|name| format!("{name}{}\n", mark(name))).collect();
    match names.len() {
        0 => listing += "There are no files here.",
        count if count > LISTING_LIMIT => listing += &format!("[{} more]", count - LISTING_LIMIT),
        _ => {}
    }
    listing
}

/// Reads a whole file. A large file is refused rather than cut, since the model could write the part back in place of
/// the whole.
pub fn file(bench: &TestBench, edits: &Edits, path: &str) -> Result<String, UiText> {
    match edits.get(path).map(String::as_str).or(bench.repository.text(path)) {
        Some(text) if text.len() > READ_LIMIT => Err(tr!(refusal_file_too_large, kib = READ_LIMIT / 1024)),
        Some(text) => Ok(text.into()),
        None if bench.repository.is_folder(path) => Ok("That is a folder; use list_files.".into()),
        None if bench.repository.has(path) => Ok("That file is not UTF-8 text.".into()),
        None => Ok("There is no such file.".into()),
    }
}

/// Lists the lines that match `pattern`, with the edits applied.
pub fn matches(bench: &TestBench, edits: &Edits, pattern: &Regex, below: &str) -> String {
    let edited = edits.iter().map(|(path, text)| (path.clone(), text.as_str()));
    let mut files = BTreeMap::new();
    files.extend(bench.repository.texts().chain(edited).filter(|(path, _)| Path::new(path).starts_with(below)));
    let lines =
        files.iter().flat_map(|(path, text)| text.lines().zip(1..).map(move |(line, number)| (path, number, line)));
    let mut found = lines.filter(|(.., line)| pattern.is_match(line));
    let shown = found.by_ref().take(MATCH_LIMIT);
    let shown: String = shown.map(|(path, number, line)| format!("{path}:{number}:{line:.LINE_LIMIT$}\n")).collect();
    match found.count() {
        0 if shown.is_empty() => "No line matches.".into(),
        0 => shown,
        more => format!("{shown}[{more} more]"),
    }
}

/// Reports each failure, followed by the log of each failed command.
pub fn failures(commands: &[Command], verification: &Verification) -> String {
    let failing = || commands.iter().zip(&verification.outcomes).filter(|(_, outcome)| !outcome.is_pass());
    let mut report = String::new();
    for (command, outcome) in failing() {
        let _ = writeln!(report, "FAILED `{}`: {}", command.run, outcome.evidence().in_english());
    }
    let mut seen = HashSet::new();
    let lines: Vec<_> = failing().map(|(command, _)| &command.run).filter(|line| seen.insert(*line)).collect();
    for line in &lines {
        let _ =
            write!(report, "\n$ {line}\n{}", log::shortened(&verification.runs[*line].log, LOG_LIMIT / lines.len()));
    }
    report
}
