use specprobe_app::runs::keeping::PruneRequest;
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::wording::{local_time, run_name};

use crate::context::Context;
use crate::terminal::{self, line, say};

const EXAMPLES: &str = "\
Examples:
  specprobe prune --keep 90
  specprobe prune 'nightly*' --older-than 30 --keep 5 --dry-run

Given both limits, a run goes only if it is past both.";

/// Delete old runs; baselines, and runs that may still be going on, are kept
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("limit").required(true).multiple(true))]
pub struct Args {
    /// Only runs with these labels; a final * stands for any ending
    #[arg(value_name = "LABEL")]
    labels: Vec<String>,
    /// Keep the newest N runs
    #[arg(long, value_name = "N", group = "limit")]
    keep: Option<usize>,
    /// Keep the runs of the last so many days
    #[arg(long, value_name = "DAYS", group = "limit")]
    older_than: Option<u32>,
    /// List what would be deleted, and delete nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { labels, keep, older_than, dry_run } = args;
    let outcome = context.prune(PruneRequest { labels, keep, older_than, dry_run })?;
    let (count, kept) = (outcome.deleted.len(), outcome.kept);
    if context.json {
        terminal::json(&outcome);
    } else if dry_run {
        outcome
            .deleted
            .iter()
            .for_each(|run| say(format_args!("{}  {}", local_time(run.started), line(&run_name(run), 80))));
        say(tr!(prune_would_delete, count, kept));
    } else {
        say(tr!(prune_deleted, count, kept));
    }
    Ok(Status::Done)
}
