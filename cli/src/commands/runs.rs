use anyhow::Result;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_report::wording::{local_time, run_subject};
use specprobe_types::record::{Run, Tally};

use crate::context::Context;
use crate::terminal::{self, line, percent};

const EXAMPLES: &str = "\
Examples:
  specprobe runs
  specprobe runs 'nightly*' --last 7";

/// List the stored runs, oldest first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
}

#[derive(clap::Args)]
pub struct Choice {
    /// Only runs with these labels; a final * stands for any ending
    #[arg(value_name = "LABEL")]
    pub labels: Vec<String>,
    /// Only the newest N of them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    last: Option<u32>,
}

impl Choice {
    pub fn among(&self, mut runs: Vec<Run>) -> Vec<Run> {
        runs.retain(|run| has_label(run, &self.labels));
        runs.split_off(self.last.map_or(0, |last| runs.len().saturating_sub(last as usize)))
    }
}

/// With no patterns, every run has.
pub fn has_label(run: &Run, patterns: &[String]) -> bool {
    let fits = |pattern: &String| {
        pattern.strip_suffix('*').map_or(run.label == *pattern, |start| run.label.starts_with(start))
    };
    patterns.is_empty() || patterns.iter().any(fits)
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    run: Run,
    /// Missing until the run finishes.
    totals: Option<Tally>,
    baselines: Vec<&'a str>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    let (runs, summaries, baselines) = (library.runs()?, library.summaries()?, library.baselines()?);
    let listed = |run: Run| Listed {
        totals: summaries.get(&run.id).map(|summary| summary.totals),
        baselines: baselines.iter().filter(|(_, pinned)| *pinned == run.id).map(|(name, _)| name.as_str()).collect(),
        run,
    };
    let runs: Vec<_> = args.choice.among(runs).into_iter().map(listed).collect();
    if context.json {
        terminal::json_lines(&runs);
    } else if runs.is_empty() {
        terminal::note("there are no such runs yet; make one with `specprobe run`");
    } else {
        let headings = [">id", "label", "started", "source", ">pass", ">fail", ">unscored", ">rate", ""];
        terminal::table(&headings, runs.iter().map(row));
    }
    Ok(Status::Done)
}

fn row(Listed { run, totals, baselines }: &Listed) -> Vec<String> {
    let mut row = vec![run.id.to_string(), line(&run.label, 40), local_time(run.started), line(run_subject(run), 50)];
    let counts = totals.map(|tally| [tally.pass, tally.fail, tally.unscored].map(|count| count.to_string()));
    row.extend(counts.unwrap_or_default());
    row.push(percent(totals.and_then(|tally| tally.pass_rate())));
    let notes = [
        run.finished.is_none().then(|| "unfinished".into()),
        run.setup.shard.as_ref().map(|shard| format!("shard {shard}")),
        run.setup.confirms.then(|| "second sample".into()),
        (!baselines.is_empty()).then(|| format!("pinned as {}", baselines.join(", "))),
    ];
    row.push(line(&notes.into_iter().flatten().collect::<Vec<String>>().join(", "), 60));
    row
}
