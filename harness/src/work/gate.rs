//! The one chain of gates that every tool call passes: known tool, path inside the copy, protected files, size.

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

impl Gates<'_> {
    /// Returns the action with its path resolved, or why it is refused.
    pub fn admit(&self, call: &ToolCall) -> Result<Action, UiText> {
        Ok(match Action::from_call(call)? {
            Action::ListFiles { path } => Action::ListFiles { path: path.map(|path| self.inside(&path)).transpose()? },
            Action::ReadFile { path } => Action::ReadFile { path: self.inside(&path)? },
            Action::WriteFile { path, content } => Action::WriteFile { path: self.writable(&path, &content)?, content },
            Action::RunTests {} => Action::RunTests {},
        })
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
