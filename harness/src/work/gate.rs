//! The gates that every tool call must pass: the tool exists, the path is inside the repository, a file to be written
//! is not protected, and the size is within limits.

use regex::Regex;
use specprobe_messages::{UiText, tr};
use specprobe_types::ToolCall;
use specprobe_types::text::MIB;

use super::tools::Action;
use crate::repository::Edits;
use crate::testing::Baseline;

const WRITE_LIMIT: usize = MIB as usize;
const PATH_LIMIT: usize = 1024;
const NAME_LIMIT: usize = 200;

pub struct Gates<'a> {
    pub baseline: &'a Baseline<'a>,
    pub edits: &'a Edits,
}

/// An action that has passed the gates, with its path resolved. A text replacement becomes a `Write` of the whole file.
pub enum Admitted {
    List { folder: String },
    Read { path: String },
    Search { pattern: Regex, below: String },
    Write { path: String, content: String },
    RunTests,
}

impl Gates<'_> {
    /// Checks a tool call. Returns the action to perform, or the reason for refusing it.
    pub fn admit(&self, call: &ToolCall) -> Result<Admitted, UiText> {
        let below = |path: Option<String>| path.map_or(Ok(String::new()), |path| self.inside(&path));
        let write = |path: &str, content: String| Ok(Admitted::Write { path: self.writable(path, &content)?, content });
        match Action::from_call(call)? {
            Action::ListFiles { path } => Ok(Admitted::List { folder: below(path)? }),
            Action::ReadFile { path } => Ok(Admitted::Read { path: self.inside(&path)? }),
            Action::SearchFiles { pattern, path } => {
                let invalid = |error| tr!(refusal_invalid_arguments, cause = format!("{error:.400}"));
                Ok(Admitted::Search {
                    pattern: Regex::new(&pattern).map_err(|it| invalid(it.to_string()))?,
                    below: below(path)?,
                })
            }
            Action::ReplaceText { path, old, new } => {
                write(&path, self.replaced(&self.writable(&path, "")?, &old, &new)?)
            }
            Action::WriteFile { path, content } => write(&path, content),
            Action::RunTests {} => Ok(Admitted::RunTests),
        }
    }

    /// Returns a file's text with its single occurrence of `old` replaced. If `old` is not found, it is tried with CRLF
    /// line endings, since models write LF.
    fn replaced(&self, path: &str, old: &str, new: &str) -> Result<String, UiText> {
        let text = self.edits.get(path).map(String::as_str).or(self.baseline.bench.repository.text(path));
        let text = text.ok_or_else(|| tr!(refusal_no_such_file))?;
        let (old, new) = if text.contains(old) { (old.into(), new.into()) } else { (with_crlf(old), with_crlf(new)) };
        match (text.find::<&str>(&old), text.rfind::<&str>(&old)) {
            (Some(first), Some(last)) if first == last => Ok(text.replacen::<&str>(&old, &new, 1)),
            (None, _) => Err(tr!(refusal_passage_missing)),
            _ => Err(tr!(refusal_passage_repeated)),
        }
    }

    fn inside(&self, path: &str) -> Result<String, UiText> {
        if path.len() > PATH_LIMIT || path.split('/').any(|name| name.len() > NAME_LIMIT) {
            return Err(tr!(refusal_path_too_long));
        }
        let resolved = self.baseline.bench.repository.resolve(path).filter(|_| !path.starts_with("~/"));
        resolved.ok_or_else(|| tr!(refusal_outside_repository))
    }

    pub fn writable(&self, path: &str, content: &str) -> Result<String, UiText> {
        let (bench, path) = (self.baseline.bench, self.inside(path)?);
        let repository = &bench.repository;
        let is_file = |path: &str| self.edits.contains_key(path) || repository.has(path) && !repository.is_folder(path);
        let mut reports = self.baseline.before.runs.values().flat_map(|run| &run.cases).map(|case| &case.report);
        let as_folder = format!("{path}/");
        let refusal = if bench.protection.covers(&path)
            || bench.protection.covers(&path.to_lowercase()) && !repository.has(&path)
        {
            tr!(refusal_protected)
        } else if reports.any(|report| *report == path) {
            tr!(refusal_test_report)
        } else if repository.is_folder(&path) || self.edits.keys().any(|edited| edited.starts_with(&as_folder)) {
            tr!(refusal_is_folder)
        } else if path.match_indices('/').any(|(slash, _)| is_file(&path[..slash])) {
            tr!(refusal_file_in_path)
        } else if path.contains(|c: char| c.is_control() || c == '\\' || c == '"') || path.trim() != path {
            tr!(refusal_bad_name)
        } else if repository.hides(&path) {
            tr!(refusal_left_out)
        } else if repository.has(&path) && repository.text(&path).is_none() || content.contains('\0') {
            tr!(refusal_not_text)
        } else if content.len() > WRITE_LIMIT {
            tr!(refusal_content_too_large, mib = WRITE_LIMIT as u64 / MIB)
        } else {
            return Ok(path);
        };
        Err(refusal)
    }
}

/// Converts every line ending to CRLF.
pub(super) fn with_crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', "\r\n")
}
