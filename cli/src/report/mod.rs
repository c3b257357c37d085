//! Runs, comparisons and trends, as people and other programs read them. Each file format is a sibling module.

mod csv;
mod grid;
mod html;
mod junit;
mod markdown;
mod metrics;
pub mod results;
pub mod screen;
mod traces;
pub mod trends;
pub mod wording;

use std::path::{Path, PathBuf};

use anyhow::Result;
use specprobe_app::runs::gate::Shortfall;
use specprobe_formats::file::write_atomically;
use specprobe_formats::source::{companions, probes_path};
use specprobe_running::plan::Plan;
use specprobe_statistics::compare::{Comparison, Results};
use specprobe_statistics::history::History;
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

/// What a command has to tell.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub library: &'a Library,
    pub topic: Topic<'a>,
    /// With comparisons, the base and then the others; without, the one run.
    pub runs: &'a [Results<'a>],
    /// Of each later run with the first.
    pub comparisons: &'a [Comparison],
    pub shortfalls: &'a [Shortfall],
}

#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Run,
    Comparison,
    /// The report's run is the newest.
    History(&'a History),
}

impl<'a> Report<'a> {
    pub fn new(library: &'a Library, topic: Topic<'a>, runs: &'a [Results<'a>]) -> Self {
        Self { library, topic, runs, comparisons: &[], shortfalls: &[] }
    }

    /// The runs that are being judged, as against the base.
    fn subjects(&self) -> &'a [Results<'a>] {
        &self.runs[self.comparisons.len().min(1)..]
    }
}

impl ReportArgs {
    pub fn write_run(&self, library: &Library, run: &Run, trials: &[Trial]) -> Result<()> {
        self.write(Report::new(library, Topic::Run, &[Results { run, trials }]))
    }

    /// Refuses to put a report in the place of a file that it is made from.
    pub fn spare(&self, plans: &[Plan], outputs: Option<&Path>) -> Result<()> {
        let files = [&self.html, &self.markdown, &self.junit, &self.csv, &self.traces, &self.metrics];
        let replaced: Vec<_> = files.into_iter().flatten().filter_map(|file| file.canonicalize().ok()).collect();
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

    /// A file that cannot be written does not stop the others.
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
            write(&self.traces, &|report| traces::render(report, self.trace_text)),
            write(&self.metrics, &metrics::render),
        ];
        written.into_iter().collect()
    }
}
