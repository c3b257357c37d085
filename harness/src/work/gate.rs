//! The one chain of gates that every tool call passes: known tool, path inside the copy, protected files, size.

use specprobe_types::ToolCall;
use specprobe_types::text::MIB;

use super::tools::Action;
use crate::Edits;
use crate::testing::Baseline;

const WRITE_LIMIT: usize = MIB as usize;
const PATH_LIMIT: usize = 1024;
const NAME_LIMIT: usize = 200;

pub struct Gates<'a> {
    pub baseline: &'a Baseline<'a>,
    pub edits: &'a Edits,
}

impl Gates<'_> {
    /// The action with its path resolved, or why it is refused.
    pub fn admit(&self, call: &ToolCall) -> Result<Action, String> {
        Ok(match Action::from_call(call)? {
            Action::ListFiles { path } => Action::ListFiles { path: path.map(|path| self.inside(&path)).transpose()? },
            Action::ReadFile { path } => Action::ReadFile { path: self.inside(&path)? },
            Action::WriteFile { path, content } => Action::WriteFile { path: self.writable(&path, &content)?, content },
            Action::RunTests {} => Action::RunTests {},
        })
    }

    fn inside(&self, path: &str) -> Result<String, String> {
        if path.len() > PATH_LIMIT || path.split('/').any(|name| name.len() > NAME_LIMIT) {
            return Err("the path is too long".into());
        }
        let resolved = self.baseline.bench.repository.resolve(path).filter(|_| !path.starts_with("~/"));
        resolved.ok_or_else(|| "the path leads outside the repository".into())
    }

    pub fn writable(&self, path: &str, content: &str) -> Result<String, String> {
        let (bench, path) = (self.baseline.bench, self.inside(path)?);
        let repository = &bench.repository;
        let is_file = |path: &str| self.edits.contains_key(path) || repository.has(path) && !repository.is_folder(path);
        let mut reports = self.baseline.before.runs.values().flat_map(|run| &run.cases).map(|case| &case.report);
        let as_folder = format!("{path}/");
        let refusal = if bench.protection.covers(&path)
            || bench.protection.covers(&path.to_lowercase()) && !repository.has(&path)
        {
            "the file is protected: tests and their settings cannot be changed"
        } else if reports.any(|report| *report == path) {
            "the file is the tests' report, which only they may write"
        } else if repository.is_folder(&path) || self.edits.keys().any(|edited| edited.starts_with(&as_folder)) {
            "the path is a folder"
        } else if path.match_indices('/').any(|(slash, _)| is_file(&path[..slash])) {
            "part of the path is a file, not a folder"
        } else if path.contains(|c: char| c.is_control() || c == '\\' || c == '"') || path.trim() != path {
            "a file's name cannot hold control characters, `\\` or `\"`, or start or end with a space"
        } else if repository.hides(&path) {
            "the path is left out of the copy, so it cannot be changed"
        } else if repository.has(&path) && repository.text(&path).is_none() || content.contains('\0') {
            "only UTF-8 text can be written or replaced"
        } else if content.len() > WRITE_LIMIT {
            "the content is larger than 1 MiB"
        } else {
            return Ok(path);
        };
        Err(refusal.into())
    }
}
