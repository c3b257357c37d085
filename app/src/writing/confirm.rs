//! Confirms a draft and adds it to the library.

use serde::Serialize;
use specprobe_authoring::confirm::confirm;
use specprobe_messages::tr;
use specprobe_types::text::Language;

use super::origins::{DraftItem, draft_items};
use crate::error::Result;
use crate::job::Job;

#[derive(Clone, Debug)]
pub struct ConfirmRequest {
    /// A spec file, or an id in the library.
    pub spec: String,
}

#[derive(Debug, Serialize)]
pub struct ConfirmOutcome {
    pub spec: String,
    pub was_draft: bool,
    /// The spec's latest version in the library.
    pub version: Option<u32>,
    pub items: Vec<DraftItem>,
    #[serde(skip)]
    pub language: Language,
}

impl Job {
    pub fn confirm(&self, request: ConfirmRequest) -> Result<ConfirmOutcome> {
        let spec = self.spec(&request.spec)?;
        let library = self.library()?;
        if spec.draft {
            confirm(&self.loader, &spec)?;
        }
        library.track(&self.loader, &spec.source.path)?.problems.iter().for_each(|problem| self.report(problem));
        let version = library.latest_version(&spec.id)?.map(|version| version.number);
        let errors = self.lint_specs(std::slice::from_ref(&spec), &[])?.errors;
        if errors > 0 {
            self.warn(tr!(confirm_lint_errors, spec = request.spec, count = errors));
        }
        let (items, language) = (draft_items(&spec), spec.language());
        Ok(ConfirmOutcome { spec: spec.id, was_draft: spec.draft, version, items, language })
    }
}
