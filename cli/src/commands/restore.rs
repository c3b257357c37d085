use specprobe_app::library::{RestoreOutcome, RestoreRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;

use crate::args::values::version_number;
use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, say};

#[derive(clap::Args)]
#[command(about = help!(help_restore), after_help = help!(help_restore_examples))]
pub struct Args {
    #[arg(help = help!(help_restore_spec))]
    spec: String,
    #[arg(value_parser = version_number, help = help!(help_restore_version))]
    version: u32,
}

pub fn run(Args { spec, version }: Args, context: &Context) -> Result<Status> {
    let outcome = context.restore(RestoreRequest { spec, version })?;
    if context.json {
        terminal::json(&outcome);
        return Ok(Status::Done);
    }
    let RestoreOutcome { path, restored: number, replaced, .. } = outcome;
    let restored = match (replaced.version, replaced.copy) {
        (Some(kept), _) => tr!(restored_keeping_version, number, path, kept),
        (_, Some(copy)) => tr!(restored_keeping_copy, number, path, copy),
        _ => tr!(restored_version, number, path),
    };
    say(plain(&restored.to_string()));
    Ok(Status::Done)
}
