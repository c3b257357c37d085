use specprobe_app::writing::{ConfirmOutcome, ConfirmRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;

use crate::context::Context;
use crate::terminal::{self, say};
use crate::writing::origins;

/// Accept a draft that you have read, and keep it in the library
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  specprobe confirm review.yaml\n  specprobe confirm features/refund.feature")]
pub struct Args {
    /// A file that `new` or `scenarios` wrote, or its id in the library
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
