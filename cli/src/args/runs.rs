//! The arguments that choose among stored runs.

use specprobe_app::runs::keeping::RunFilter;

#[derive(clap::Args)]
pub struct RunFilterArgs {
    /// Only runs with these labels; a final * stands for any ending
    #[arg(value_name = "LABEL")]
    labels: Vec<String>,
    /// Only the newest N of them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    last: Option<u32>,
}

impl From<RunFilterArgs> for RunFilter {
    fn from(RunFilterArgs { labels, last }: RunFilterArgs) -> Self {
        Self { labels, last: last.map(|last| last as usize) }
    }
}
