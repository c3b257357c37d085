//! The arguments that choose among stored runs.

use specprobe_app::runs::keeping::RunFilter;

use crate::help::help;

#[derive(clap::Args)]
pub struct RunFilterArgs {
    #[arg(value_name = "LABEL", help = help!(help_runs_args_labels))]
    labels: Vec<String>,
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..),
        help = help!(help_runs_args_last))]
    last: Option<u32>,
}

impl From<RunFilterArgs> for RunFilter {
    fn from(RunFilterArgs { labels, last }: RunFilterArgs) -> Self {
        Self { labels, last: last.map(|last| last as usize) }
    }
}
