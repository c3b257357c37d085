//! Lists the library's contents.

use serde::Serialize;
use specprobe_store::Entry;
use specprobe_types::Format;
use specprobe_types::text::Language;

use crate::error::Result;
use crate::job::Job;
use crate::specs::lookup;

#[derive(Clone, Copy, Debug, Default)]
pub struct ListRequest {
    /// Whether to list reference documents instead of specs.
    pub reference: bool,
}

#[derive(Debug, Serialize)]
pub struct ListedSpec {
    pub id: String,
    pub path: String,
    pub title: String,
    pub format: Format,
    pub language: Language,
    pub criteria: u32,
}

impl Job {
    pub fn list(&self, request: ListRequest) -> Result<Vec<ListedSpec>> {
        let entries = lookup::current_entries(self, &self.library_to_read()?)?;
        let listed = |Entry { id, path, title, format, language, criteria, .. }| ListedSpec {
            id,
            path: self.display(&path),
            title,
            format,
            language,
            criteria,
        };
        Ok(entries.into_iter().filter(|entry| entry.reference == request.reference).map(listed).collect())
    }
}
