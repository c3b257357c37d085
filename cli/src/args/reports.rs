//! The flags that ask for report files.

use std::path::PathBuf;

use specprobe_app::Result;
use specprobe_report::{Report, ReportFiles, Topic};
use specprobe_statistics::compare::Results;
use specprobe_store::Library;
use specprobe_types::record::{Run, Trial};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Write one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a summary for a pull request or a job's page
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a table for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write OpenTelemetry spans as OTLP JSON Lines
    #[arg(long, value_name = "FILE")]
    traces: Option<PathBuf>,
    /// Put prompts, outputs, criteria and evidence in the spans
    #[arg(long, requires = "traces")]
    trace_text: bool,
    /// Write metrics in Prometheus's text format
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
}

impl ReportArgs {
    pub fn files(&self) -> ReportFiles {
        let Self { html, markdown, junit, csv, traces, trace_text, metrics } = self.clone();
        ReportFiles { html, markdown, junit, csv, traces, trace_text, metrics }
    }

    /// Writes the reports of one run by itself.
    pub fn write_run(&self, library: &Library, run: &Run, trials: &[Trial]) -> Result<()> {
        self.files().write(Report::new(library, Topic::Run, &[Results { run, trials }]))
    }
}
