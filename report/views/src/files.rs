//! The report files that a user asks for, and writing them.

use std::path::{Path, PathBuf};

use specprobe_app::Result;
use specprobe_formats::file::write_atomically;

use crate::report::Report;
use crate::{csv, html, junit, markdown, metrics, traces};

/// Where to write each format. One without a path is not written.
#[derive(Clone, Debug, Default)]
pub struct ReportFiles {
    pub html: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub csv: Option<PathBuf>,
    pub traces: Option<PathBuf>,
    /// Whether spans hold prompts, outputs, criteria and evidence.
    pub trace_text: bool,
    pub metrics: Option<PathBuf>,
}

impl ReportFiles {
    /// Lists the files that [`Self::write`] would replace.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = [&self.html, &self.markdown, &self.junit, &self.csv, &self.traces, &self.metrics];
        paths.into_iter().filter_map(Option::as_deref)
    }

    /// Writes every file. One that cannot be written does not stop the others.
    pub fn write(&self, report: Report) -> Result<()> {
        let write = |path: &Option<PathBuf>, render: &dyn Fn(Report) -> Result<String>| match path {
            Some(path) => Ok(write_atomically(path, render(report)?.as_bytes())?),
            None => Ok(()),
        };
        let written = [
            write(&self.html, &html::render),
            write(&self.markdown, &markdown::render),
            write(&self.junit, &junit::render),
            write(&self.csv, &csv::render),
            self.traces.as_ref().map_or(Ok(()), |path| traces::write(report, self.trace_text, path)),
            write(&self.metrics, &metrics::render),
        ];
        written.into_iter().collect()
    }
}
