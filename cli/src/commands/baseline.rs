use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_report::wording::{local_time, run_name, run_subject};
use specprobe_store::{BASELINE, Library};

use crate::context::Context;
use crate::exit::Stop;
use crate::terminal::{self, line};

const EXAMPLES: &str = "\
Examples:
  specprobe baseline release-4    # pin the newest run with this label
  specprobe run specs --model openai:gpt-5-mini --label nightly --against baseline
  specprobe baseline    # show what is pinned";

/// Pin a run to compare with; later runs do not move it, and `prune` keeps it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A label (the newest run with it) or a run id
    run: Option<String>,
    /// What to call the baseline, where a project needs several
    #[arg(long, default_value = BASELINE, value_parser = baseline_name)]
    name: String,
    /// Remove the pin, and keep the run
    #[arg(long, conflicts_with = "run")]
    clear: bool,
}

fn baseline_name(name: &str) -> Result<String, &'static str> {
    let is_like_an_id = name.trim_start_matches('#').chars().all(|c| c.is_ascii_digit());
    if is_like_an_id { Err("a name must not be empty or look like a run id") } else { Ok(name.into()) }
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    if let Some(name) = &args.run {
        let run = context.run(&library, name)?;
        if !run.is_whole() {
            let message = format!("{} is unfinished, or only part of a suite", run_name(&run));
            return Err(Stop::bad_input(message, "finish it with `run --resume` or `merge`, or pin another"));
        }
        if !library.scored_runs()?.contains(&run.id) {
            let message = format!("{} scored nothing, so no run could be compared with it", run_name(&run));
            return Err(Stop::bad_input(message, "complete it with `run --resume` or `rescore`, or pin another"));
        }
        library.pin(&args.name, run.id)?;
    } else if args.clear && !library.unpin(&args.name)? {
        return Err(Stop::nothing_to_do(format!("nothing is pinned as `{}`", args.name), "see `specprobe baseline`"));
    }
    print(&library, context)?;
    Ok(Status::Done)
}

fn print(library: &Library, context: &Context) -> Result<()> {
    let with_run = |(name, id)| Ok((name, context.run(library, &format!("#{id}"))?));
    let pinned = library.baselines()?.into_iter().map(with_run).collect::<Result<Vec<_>>>()?;
    if context.json {
        terminal::json_lines(pinned.iter().map(|(name, run)| json!({"name": name, "run": run})));
    } else if pinned.is_empty() {
        terminal::note("nothing is pinned; pin a run with `specprobe baseline RUN`");
    } else {
        let rows = pinned.iter().map(|(name, run)| {
            vec![line(name, 40), line(&run_name(run), 50), local_time(run.started), line(run_subject(run), 50)]
        });
        terminal::table(&["name", "run", "started", "source"], rows);
    }
    Ok(())
}
