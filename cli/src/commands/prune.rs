use anyhow::Result;
use jiff::Timestamp;
use serde_json::json;
use specprobe_app::Status;
use specprobe_report::wording::{local_time, run_name};
use specprobe_types::record::Run;

use super::runs::has_label;
use crate::context::Context;
use crate::terminal::{self, counted, line, say};

const DAY: i64 = 24 * 60 * 60;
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
    let library = context.library_to_read()?;
    let (mut runs, baselines) = (library.runs()?, library.baselines()?);
    let all = runs.len();
    runs.retain(|run| has_label(run, &args.labels));
    runs.truncate(runs.len().saturating_sub(args.keep.unwrap_or(0)));
    let now = Timestamp::now().as_second();
    let days_old = |run: &Run| (now - run.started.as_second()) / DAY;
    runs.retain(|run| {
        let may_be_running = run.finished.is_none() && days_old(run) < 1;
        let is_pinned = baselines.iter().any(|(_, pinned)| *pinned == run.id);
        !may_be_running && !is_pinned && args.older_than.is_none_or(|days| days_old(run) >= days.into())
    });
    if !args.dry_run && !runs.is_empty() {
        library.remove_runs(&runs.iter().map(|run| run.id).collect::<Vec<_>>())?;
    }
    let kept = all - runs.len();
    if context.json {
        terminal::json(&json!({"deleted": runs, "kept": kept, "dry_run": args.dry_run}));
    } else if args.dry_run {
        runs.iter().for_each(|run| say(format_args!("{}  {}", local_time(run.started), line(&run_name(run), 80))));
        say(format_args!("Would delete {} and keep {kept}", counted(runs.len(), "run")));
    } else {
        say(format_args!("Deleted {} and kept {kept}", counted(runs.len(), "run")));
    }
    Ok(Status::Done)
}
