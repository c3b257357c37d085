use specprobe_app::library::{RestoreOutcome, RestoreRequest};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::plain;

use crate::args::values::version_number;
use crate::context::Context;
use crate::terminal::{self, say};

/// Put an earlier version of a spec back, keeping the present one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specprobe restore review.yaml 2")]
pub struct Args {
    /// A spec file, or an id in the library; the file may be gone
    spec: String,
    /// The version's number, from `specprobe log`
    #[arg(value_parser = version_number)]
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
