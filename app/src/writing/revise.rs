//! Revising a spec from a sentence. The revision waits in the library's folder until the user accepts it.

use std::path::PathBuf;

use serde::Serialize;
use specprobe_authoring::revision::{self, Edit, Revision};
use specprobe_formats::file::{self, DOCUMENT_LIMIT};
use specprobe_lint::{Severity, lint};
use specprobe_messages::tr;
use specprobe_types::text::{Language, fingerprint};
use specprobe_types::{Format, Spec};

use super::asking::{WritingStage, wait_for};
use super::origins::Credit;
use crate::error::{Error, Result};
use crate::host::Notice;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ReviseRequest {
    /// A spec file, or an id in the library.
    pub spec: String,
    /// What has changed, in the user's words.
    pub change: String,
    pub model: String,
}

#[derive(Debug, Serialize)]
pub struct RevisionOutcome {
    pub spec: String,
    pub change: String,
    pub edits: Vec<ShownEdit>,
    /// The spec's new version in the library, once the revision is accepted.
    pub version: Option<u32>,
    #[serde(skip)]
    pub language: Language,
    #[serde(skip)]
    pub notices: Vec<Notice>,
}

#[derive(Debug, Serialize)]
pub struct ShownEdit {
    pub field: revision::Field,
    pub old: Option<String>,
    pub new: Option<String>,
    pub reopens: bool,
    #[serde(flatten)]
    pub credit: Credit,
}

impl Job {
    /// Has a model propose a revision, and keeps it. The spec does not change.
    pub fn propose_revision(
        &self,
        ReviseRequest { spec: name, change, model }: ReviseRequest,
    ) -> Result<RevisionOutcome> {
        let (spec, change) = (self.spec(&name)?, change.trim());
        if change.is_empty() {
            return Err(Error::bad_input(tr!(revision_empty), tr!(revision_empty_help)));
        } else if spec.source.format != Format::Native {
            return Err(Error::bad_input(tr!(revision_not_native), tr!(revision_not_native_help, spec = name)));
        }
        let model = self.model(&model)?;
        // An earlier proposal must not be accepted in the belief that it is this one.
        self.remove_revision(&spec)?;
        let proposed = wait_for(self, &*model, WritingStage::Revision, tr!(revision_retry_help), || {
            revision::propose(&*model, &spec, change)
        })?;
        if proposed.edits.is_empty() {
            return Err(Error::nothing_to_do(tr!(revision_no_edits), tr!(revision_no_edits_help)));
        }
        let notices = new_errors(&spec, &revision::preview(&self.loader, &spec, &proposed)?);
        self.library()?;
        file::write_atomically(&self.revision_path(&spec), serde_json::json!(proposed).to_string().as_bytes())?;
        Ok(RevisionOutcome { notices, ..outcome(&spec, proposed) })
    }

    /// Writes the waiting revision into the spec's file. The library keeps the versions before and after.
    pub fn accept_revision(&self, name: &str) -> Result<RevisionOutcome> {
        let spec = self.spec(name)?;
        let path = self.revision_path(&spec);
        let saved = path.exists().then(|| file::read_bytes(&path, DOCUMENT_LIMIT)).transpose()?;
        let proposed: Revision = saved.and_then(|bytes| serde_json::from_slice(&bytes).ok()).ok_or_else(|| {
            Error::nothing_to_do(tr!(revision_none_waiting, spec = name), tr!(revision_none_waiting_help))
        })?;
        let library = self.library()?;
        library.track(&self.loader, &spec.source.path)?;
        revision::apply(&self.loader, &spec, &proposed)?;
        self.remove_revision(&spec)?;
        library.track(&self.loader, &spec.source.path)?.problems.iter().for_each(|problem| self.report(problem));
        let version = library.latest_version(&spec.id)?.map(|version| version.number);
        Ok(RevisionOutcome { version, ..outcome(&spec, proposed) })
    }

    pub fn discard_revision(&self, name: &str) -> Result<()> {
        self.remove_revision(&self.spec(name)?)
    }

    fn remove_revision(&self, spec: &Spec) -> Result<()> {
        let path = self.revision_path(spec);
        let removed = path.exists().then(|| std::fs::remove_file(&path)).transpose();
        Ok(removed.map(drop).map_err(|error| file::unwritable(&path, &error))?)
    }

    fn revision_path(&self, spec: &Spec) -> PathBuf {
        self.loader.library.join(format!("revision-{}.json", fingerprint(&spec.id)))
    }
}

fn outcome(spec: &Spec, Revision { change, edits, .. }: Revision) -> RevisionOutcome {
    let shown = |Edit { field, old, new, reopens, origin, .. }| ShownEdit {
        field,
        old,
        new,
        reopens,
        credit: Credit::of(&origin),
    };
    let (edits, language) = (edits.into_iter().map(shown).collect(), spec.language());
    RevisionOutcome { spec: spec.id.clone(), change, edits, version: None, language, notices: Vec::new() }
}

/// Warns of the errors that `lint` finds only after the revision, such as a contradiction.
fn new_errors(before: &Spec, after: &Spec) -> Vec<Notice> {
    let known: Vec<_> = lint(before).into_iter().map(|fault| (fault.code, fault.excerpt)).collect();
    let errors = lint(after).into_iter().filter(|fault| fault.severity == Severity::Error);
    let new = errors.filter(|fault| !known.contains(&(fault.code, fault.excerpt.clone())));
    new.map(|fault| {
        Notice::warning(tr!(revision_fault, item = fault.excerpt, message = fault.message, code = fault.code))
    })
    .collect()
}
