//! The flags that ask for report files.

use std::path::PathBuf;

use specprobe_app::Result;
use specprobe_report::{Report, ReportFiles, Topic};
use specprobe_statistics::compare::Results;
use specprobe_store::Library;
use specprobe_types::record::{Run, Trial};

use crate::help::help;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = help!(help_heading_reports))]
pub struct ReportArgs {
    #[arg(long, value_name = "FILE", help = help!(help_reports_args_html))]
    html: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help!(help_reports_args_markdown))]
    markdown: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help!(help_reports_args_junit))]
    junit: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help!(help_reports_args_csv))]
    csv: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = help!(help_reports_args_traces))]
    traces: Option<PathBuf>,
    #[arg(long, requires = "traces", help = help!(help_reports_args_trace_text))]
    trace_text: bool,
    #[arg(long, value_name = "FILE", help = help!(help_reports_args_metrics))]
    metrics: Option<PathBuf>,
    #[arg(long, help = help!(help_reports_args_force))]
    force: bool,
}

impl ReportArgs {
    pub fn files(&self) -> ReportFiles {
        let Self { html, markdown, junit, csv, traces, trace_text, metrics, force } = self.clone();
        ReportFiles { html, markdown, junit, csv, traces, trace_text, metrics, force }
    }

    /// Writes the reports of a single run, with no comparison.
    pub fn write_run(&self, library: &Library, run: &Run, trials: &[Trial]) -> Result<()> {
        self.files().write(Report::new(library, Topic::Run, &[Results { run, trials }]))
    }
}
