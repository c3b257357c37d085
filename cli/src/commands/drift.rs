//! `specprobe drift`.

use std::path::PathBuf;

use serde_json::json;
use specprobe_app::drift::DriftRequest;
use specprobe_app::{Result, Status};

use crate::args::calls::JudgeArgs;
use crate::context::Context;
use crate::{terminal, views};

/// Find where a conversation left its spec, in requirement, role, format or fact
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe drift review.yaml chat.json --checks-only
  specprobe drift review.yaml session.jsonl --judge openai:gpt-5")]
pub struct Args {
    /// A spec file, or an id in the library
    spec: String,
    /// OpenAI or Anthropic messages, as JSON or JSON Lines; - for standard input
    transcript: PathBuf,
    /// The case that the conversation is about, where the spec has several
    #[arg(long, value_name = "ID")]
    case: Option<String>,
    /// Look only for what code can find; the rest stays unscored and does not affect the exit code
    #[arg(long)]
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
