//! The report files that a user asks for, and writing them.

use std::path::PathBuf;

use specprobe_app::Result;
use specprobe_app::guard::{Destinations, FileKind};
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
    /// Also replace files that specprobe did not write.
    pub force: bool,
}

impl ReportFiles {
    /// Lists the files that [`Self::write`] would replace, so that they can be checked first.
    pub fn destinations(&self) -> Destinations {
        let files = [
            (&self.html, FileKind::Html),
            (&self.markdown, FileKind::Markdown),
            (&self.junit, FileKind::Junit),
            (&self.csv, FileKind::Csv),
            (&self.traces, FileKind::Traces),
            (&self.metrics, FileKind::Metrics),
        ];
        let files = files.into_iter().filter_map(|(path, kind)| Some((path.clone()?, kind))).collect();
        Destinations { files, force: self.force }
    }

    /// Writes every file. One that cannot be written does not stop the others.
    pub fn write(&self, report: Report) -> Result<()> {
        let write = |path: &Option<PathBuf>, render: &dyn Fn(Report) -> Result<String>| match path {
            Some(path) => Ok(write_atomically(path, render(report)?.as_bytes())?),
            None => Ok(()),
        };
        let written = [
            self.html.as_ref().map_or(Ok(()), |path| html::file::write(report, path)),
            write(&self.markdown, &markdown::render),
            write(&self.junit, &junit::render),
            self.csv.as_ref().map_or(Ok(()), |path| csv::write(report, path)),
            self.traces.as_ref().map_or(Ok(()), |path| traces::write(report, self.trace_text, path)),
            write(&self.metrics, &metrics::render),
        ];
        written.into_iter().collect()
    }
}
