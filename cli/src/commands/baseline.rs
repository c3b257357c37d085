use specprobe_app::runs::keeping::{Baseline, BaselineRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::{UiText, tr};
use specprobe_report::wording::{local_time, run_name, run_subject};
use specprobe_store::BASELINE;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, Column, line};

#[derive(clap::Args)]
#[command(about = help!(help_baseline), after_help = help!(help_baseline_examples))]
pub struct Args {
    #[arg(help = help!(help_baseline_run))]
    run: Option<String>,
    #[arg(long, default_value = BASELINE, value_parser = baseline_name, help = help!(help_baseline_name))]
    name: String,
    #[arg(long, conflicts_with = "run", help = help!(help_baseline_clear))]
    clear: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let Args { run, name, clear } = args;
    let pinned = context.baseline(match run {
        Some(run) => BaselineRequest::Pin { name, run },
        None if clear => BaselineRequest::Clear { name },
        None => BaselineRequest::Show,
    })?;
    if context.json {
        terminal::json_lines(&pinned);
    } else if pinned.is_empty() {
        terminal::note(tr!(nothing_pinned));
    } else {
        let row = |Baseline { name, run }: &Baseline| {
            vec![line(name, 40), line(&run_name(run), 50), local_time(run.started), line(run_subject(run), 50)]
        };
        let headings = [tr!(runs_column_name), tr!(runs_column_run), tr!(runs_column_started), tr!(runs_column_source)];
        terminal::table(&headings.map(Column::Text), pinned.iter().map(row));
    }
    Ok(Status::Done)
}

fn baseline_name(name: &str) -> Result<String, UiText> {
    let is_like_an_id = name.trim_start_matches('#').chars().all(|c| c.is_ascii_digit());
    if is_like_an_id { Err(tr!(expected_baseline_name)) } else { Ok(name.into()) }
}
