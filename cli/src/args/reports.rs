//! The flags that ask for report files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use specprobe_formats::source::{companions, probes_path};
use specprobe_report::{Report, ReportFiles, Topic};
use specprobe_running::plan::Plan;
use specprobe_statistics::compare::Results;
use specprobe_store::Library;
use specprobe_types::record::{Run, Trial};
use specprobe_types::text::slashed;

use crate::exit::Stop;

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

    pub fn write(&self, report: Report) -> Result<()> {
        Ok(self.files().write(report)?)
    }

    pub fn write_run(&self, library: &Library, run: &Run, trials: &[Trial]) -> Result<()> {
        self.write(Report::new(library, Topic::Run, &[Results { run, trials }]))
    }

    /// Refuses to put a report in the place of a file that it is made from.
    pub fn spare(&self, plans: &[Plan], outputs: Option<&Path>) -> Result<()> {
        let replaced: Vec<_> = self.files().paths().filter_map(|file| file.canonicalize().ok()).collect();
        if replaced.is_empty() {
            return Ok(());
        }
        let files_of = |Plan { spec, .. }: &Plan| {
            [spec.source.path.clone(), probes_path(&spec.source.path)].into_iter().chain(companions(spec))
        };
        let inputs = plans.iter().flat_map(files_of).chain(outputs.map(PathBuf::from));
        let mut namesakes = inputs.filter(|input| replaced.iter().any(|file| file.file_name() == input.file_name()));
        match namesakes.find(|input| input.canonicalize().is_ok_and(|input| replaced.contains(&input))) {
            Some(input) => {
                Err(Stop::bad_input(format!("a report would replace {}", slashed(&input)), "give it another name"))
            }
            None => Ok(()),
        }
    }
}
