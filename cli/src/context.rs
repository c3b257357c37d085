//! What every command starts from: the global options, and a job on the project.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use specprobe_app::{Job, Project, ProjectOptions, Result};
use specprobe_formats::file::Encoding;
use specprobe_types::Cancel;

use crate::host::TerminalHost;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// The library's folder [default: the nearest .specprobe upward, else a new one here]
    #[arg(long, global = true, value_name = "DIR", env = "SPECPROBE_LIBRARY", hide_env_values = true)]
    library: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    /// The encoding of .csv, .tsv and .txt files and standard input, such as gbk [default: utf-8]
    #[arg(long, global = true, value_name = "NAME", env = "SPECPROBE_ENCODING", hide_env_values = true)]
    encoding: Option<Encoding>,
    /// Let the project's files run programs and choose where text and keys are sent, without asking
    #[arg(long, global = true)]
    trust: bool,
}

pub struct Context {
    pub json: bool,
    pub options: ProjectOptions,
    job: Job,
}

impl Deref for Context {
    type Target = Job;

    fn deref(&self) -> &Job {
        &self.job
    }
}

impl Context {
    pub fn new(GlobalArgs { library, json, encoding, trust }: GlobalArgs) -> Result<Self> {
        let variables = std::env::vars_os();
        let environment = variables.filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let options = ProjectOptions {
            library,
            encoding: encoding.unwrap_or_default(),
            trust,
            confine: false,
            environment: environment.collect(),
        };
        let project = Arc::new(Project::open(options.clone())?);
        let job = Job::new(project, Arc::new(TerminalHost::default()), Cancel::default());
        Ok(Self { json, options, job })
    }

    pub fn require(&self, what: &str) -> Result<()> {
        let request = format!("this project's files ask to {what}").into();
        self.require_consent(specprobe_app::Approval { key: what.into(), request })
    }

    pub fn run(&self, library: &specprobe_store::Library, name: &str) -> anyhow::Result<specprobe_types::record::Run> {
        library.find_run(name)?.ok_or_else(|| {
            crate::exit::Stop::bad_input(format!("no run has the label or id `{name}`"), "see `specprobe runs`")
        })
    }
}
