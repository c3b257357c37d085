//! The context that every command gets: the global options and a job on the project.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use specprobe_app::{Job, Project, ProjectOptions, Result};
use specprobe_formats::file::Encoding;
use specprobe_messages::Language;
use specprobe_types::Cancel;

use crate::help::help;
use crate::host::TerminalHost;

#[derive(Args)]
#[command(next_help_heading = help!(help_heading_global_options))]
pub struct GlobalArgs {
    #[arg(long, global = true, value_name = "DIR", env = "SPECPROBE_LIBRARY", hide_env_values = true,
        help = help!(help_global_library))]
    library: Option<PathBuf>,
    #[arg(long, global = true, help = help!(help_global_json))]
    json: bool,
    #[arg(long, global = true, value_name = "NAME", env = "SPECPROBE_ENCODING", hide_env_values = true,
        help = help!(help_global_encoding))]
    encoding: Option<Encoding>,
    #[arg(long, global = true, help = help!(help_global_trust))]
    trust: bool,
    // The language is applied before clap parses the arguments, so it is only validated here.
    #[arg(long = "lang", global = true, value_name = "LANG", env = "SPECPROBE_LANG", hide_env_values = true,
        value_parser = crate::args::values::interface_language, help = help!(help_global_lang))]
    _lang: Option<Language>,
}

pub struct Context {
    pub json: bool,
    pub options: ProjectOptions,
    /// Describes the whole command line, for the commands that document it.
    pub usage: fn() -> clap::Command,
    job: Job,
}

impl Deref for Context {
    type Target = Job;

    fn deref(&self) -> &Job {
        &self.job
    }
}

impl Context {
    pub fn new(
        GlobalArgs { library, json, encoding, trust, .. }: GlobalArgs,
        usage: fn() -> clap::Command,
    ) -> Result<Self> {
        #[expect(clippy::disallowed_methods, reason = "the environment is read here, once, and handed down")]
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
        Ok(Self { json, options, usage, job })
    }
}
