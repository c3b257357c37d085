//! Lists, compares and restores a spec's stored versions.

use std::time::Duration;

use jiff::Timestamp;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use specprobe_authoring::versions::{self, FieldChange, Replaced, RestoreError, changes};
use specprobe_formats::file::resolved;
use specprobe_formats::native::FILE_SCHEME;
use specprobe_messages::tr;
use specprobe_store::Version;

use super::history::VersionHistory;
use crate::consent::Approval;
use crate::error::{Error, Result};
use crate::job::Job;

/// The time limit for a diff. If it is reached, the diff is still correct but may not be the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub struct LogRequest {
    /// A spec file, or an id in the library. The file may be gone.
    pub spec: String,
}

#[derive(Debug, Serialize)]
pub struct LoggedVersion {
    pub spec: String,
    pub version: u32,
    pub saved: Timestamp,
    pub path: String,
    /// A fingerprint of what the spec asks for, as `context` shows it.
    pub contract: String,
    pub draft: bool,
    /// What changed since the previous version.
    pub changes: Vec<FieldChange>,
    #[serde(skip)]
    pub is_first: bool,
}

#[derive(Clone, Debug)]
pub struct DiffRequest {
    pub spec: String,
    /// The earlier version; by default, the one before `to`.
    pub from: Option<u32>,
    /// The later version; by default, the latest.
    pub to: Option<u32>,
}

#[derive(Debug, Serialize)]
pub struct DiffOutcome {
    pub spec: String,
    pub from: u32,
    pub to: u32,
    pub changes: Vec<FieldChange>,
    /// The two texts as a unified diff.
    pub diff: String,
    /// The differences to show. There are none if the versions are the same.
    #[serde(skip)]
    pub hunks: Vec<Hunk>,
    /// How many versions the spec has.
    #[serde(skip)]
    pub versions: usize,
}

#[derive(Debug)]
pub struct Hunk {
    pub header: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Debug)]
pub enum DiffLine {
    Kept(String),
    Removed(String),
    Added(String),
}

#[derive(Clone, Debug)]
pub struct RestoreRequest {
    pub spec: String,
    pub version: u32,
}

#[derive(Debug, Serialize)]
pub struct RestoreOutcome {
    pub spec: String,
    pub path: String,
    pub restored: u32,
    pub replaced: ReplacedText,
}

/// Where the text that was replaced can still be found. At most one of the fields is set.
#[derive(Debug, Default, Serialize)]
pub struct ReplacedText {
    pub version: Option<u32>,
    pub copy: Option<String>,
}

impl Job {
    /// Lists a spec's versions, newest first.
    pub fn log(&self, request: LogRequest) -> Result<Vec<LoggedVersion>> {
        let VersionHistory(versions) = VersionHistory::of(self, &self.library_to_read()?, &request.spec)?;
        let logged = |(index, version): (usize, &Version)| LoggedVersion {
            spec: version.spec.id.clone(),
            version: version.number,
            saved: version.saved,
            path: self.display(&version.path),
            contract: specprobe_authoring::context::version(&version.spec),
            draft: version.spec.draft,
            changes: versions[..index].last().map(|before| changes(&before.spec, &version.spec)).unwrap_or_default(),
            is_first: index == 0,
        };
        Ok(versions.iter().enumerate().rev().map(logged).collect())
    }

    pub fn diff(&self, request: DiffRequest) -> Result<DiffOutcome> {
        let history = VersionHistory::of(self, &self.library_to_read()?, &request.spec)?;
        let new = history.version(request.to.unwrap_or(history.latest().number))?;
        let old = history.version(request.from.unwrap_or(new.number.max(2) - 1))?;
        let text_diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(&old.text, &new.text);
        let (changes, spec) = (changes(&old.spec, &new.spec), new.spec.id.clone());
        let hunks = if old.text == new.text || (new.text.contains(FILE_SCHEME) && !changes.is_empty()) {
            // Tasks, cases and any text may come from other files, whose own text is not stored.
            changes.iter().map(field_hunk).collect()
        } else {
            let unified = text_diff.unified_diff();
            let hunks = unified.iter_hunks().map(|hunk| Hunk {
                header: hunk.header().to_string(),
                lines: hunk.iter_changes().map(|change| diff_line(change.tag(), change.value())).collect(),
            });
            hunks.collect()
        };
        let [old_name, new_name] = [old, new].map(|it| tr!(version_name, id = &spec, number = it.number).to_string());
        let diff = text_diff.unified_diff().header(&old_name, &new_name).to_string();
        Ok(DiffOutcome { spec, from: old.number, to: new.number, changes, diff, hunks, versions: history.0.len() })
    }

    /// Restores an earlier version, keeping the current one.
    pub fn restore(&self, request: RestoreRequest) -> Result<RestoreOutcome> {
        let library = self.library_to_read()?;
        let history = VersionHistory::of(self, &library, &request.spec)?;
        let (latest, wanted) = (history.latest(), history.version(request.version)?);
        // The library supplies both the path and the text, and it may have come with a stranger's project.
        let target = resolved(&latest.path);
        let is_project_file = self.is_inside(&target) && !target.iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if !is_project_file && target != resolved(request.spec.as_ref()) {
            let path = format!("{target:?}");
            let key = format!("write a stored version to {path}");
            self.require_consent(Approval { key, request: tr!(consent_to_restore, path) })?;
        }
        let replaced = match versions::restore(&library, &self.loader, latest, wanted)? {
            Replaced::Nothing => ReplacedText::default(),
            Replaced::Version(number) => ReplacedText { version: Some(number), copy: None },
            Replaced::Copy(copy) => ReplacedText { version: None, copy: Some(self.display(&copy)) },
        };
        let (spec, path) = (wanted.spec.id.clone(), self.display(&latest.path));
        Ok(RestoreOutcome { spec, path, restored: wanted.number, replaced })
    }
}

fn diff_line(tag: ChangeTag, text: &str) -> DiffLine {
    match tag {
        ChangeTag::Equal => DiffLine::Kept(text.into()),
        ChangeTag::Delete => DiffLine::Removed(text.into()),
        ChangeTag::Insert => DiffLine::Added(text.into()),
    }
}

fn field_hunk(FieldChange { field, removed, added }: &FieldChange) -> Hunk {
    let lines = removed.iter().cloned().map(DiffLine::Removed).chain(added.iter().cloned().map(DiffLine::Added));
    Hunk { header: format!("@@ {field} @@"), lines: lines.collect() }
}

impl From<RestoreError> for Error {
    fn from(error: RestoreError) -> Self {
        match error {
            RestoreError::File(problem) => problem.into(),
            RestoreError::Store(error) => error.into(),
        }
    }
}
