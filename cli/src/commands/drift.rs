//! `specprobe drift`.

use std::path::PathBuf;

use serde_json::json;
use specprobe_app::drift::DriftRequest;
use specprobe_app::{Result, Status};

use crate::args::calls::JudgeArgs;
use crate::context::Context;
use crate::help::help;
use crate::{terminal, views};

#[derive(clap::Args)]
#[command(about = help!(help_drift), after_help = help!(help_drift_examples))]
pub struct Args {
    #[arg(help = help!(help_drift_spec))]
    spec: String,
    #[arg(help = help!(help_drift_transcript))]
    transcript: PathBuf,
    #[arg(long, value_name = "ID", help = help!(help_drift_case))]
    case: Option<String>,
    #[arg(long, help = help!(help_drift_checks_only))]
    checks_only: bool,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub fn run(Args { spec, transcript, case, checks_only, judging }: Args, context: &Context) -> Result<Status> {
    let outcome = context.drift(DriftRequest { spec, case, transcript, checks_only, judges: judging.judges })?;
    if context.json {
        terminal::json(&json!({"spec": outcome.spec, "turns": outcome.turns, "drift": outcome.results}));
    } else {
        views::drift::print(&outcome);
    }
    outcome.notices.iter().for_each(terminal::notice);
    Ok(outcome.status)
}
