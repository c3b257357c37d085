use std::path::PathBuf;

use specprobe_app::runs::calibrate::CalibrateRequest;
use specprobe_app::{Result, Status};

use crate::args::calls::CallArgs;
use crate::context::Context;
use crate::{terminal, views};

/// Measure how well a judge agrees with people's labels
#[derive(clap::Args)]
#[command(after_help = "Example:
  specprobe calibrate labels.csv --judge openai:gpt-5-mini")]
pub struct Args {
    /// Rows of criterion, output and label (pass or fail), and optionally prompt: JSON Lines, JSON, CSV or xlsx
    labels: PathBuf,
    #[command(flatten)]
    calls: CallArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let outcome = context.calibrate(CalibrateRequest { labels: args.labels, calls: args.calls.into() })?;
    if context.json {
        terminal::json(&outcome);
    } else {
        views::calibration::print(&outcome);
    }
    outcome.notices.iter().for_each(terminal::notice);
    Ok(outcome.status)
}
