use specprobe_app::writing::{ConfirmOutcome, ConfirmRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};
use crate::views::origins;

#[derive(clap::Args)]
#[command(about = help!(help_confirm), after_help = help!(help_confirm_examples))]
pub struct Args {
    #[arg(help = help!(help_confirm_spec))]
    spec: String,
}

pub fn run(Args { spec }: Args, context: &Context) -> Result<Status> {
    let outcome = context.confirm(ConfirmRequest { spec })?;
    if context.json {
        terminal::json(&outcome);
        return Ok(Status::Done);
    }
    let ConfirmOutcome { spec: id, was_draft, version, items, language } = outcome;
    let summary = match (was_draft, version) {
        (true, Some(number)) => tr!(confirmed_draft_as_version, id, number),
        (true, None) => tr!(confirmed_draft, id),
        (false, Some(number)) => tr!(confirm_no_draft_as_version, id, number),
        (false, None) => tr!(confirm_no_draft, id),
    };
    say(plain(&summary.to_string()));
    if was_draft {
        origins::print(&items, language);
    }
    Ok(Status::Done)
}
