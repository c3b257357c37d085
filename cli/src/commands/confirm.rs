use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_authoring::confirm::confirm;

use crate::context::Context;
use crate::terminal::{self, counted, plain, say};
use crate::writing::origins;

/// Accept a draft that you have read, and keep it in the library
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  specprobe confirm review.yaml\n  specprobe confirm features/refund.feature")]
pub struct Args {
    /// A file that `new` or `scenarios` wrote, or its id in the library
    spec: String,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let spec = context.spec(&args.spec)?;
    let library = context.library()?;
    if spec.draft {
        confirm(&context.loader, &spec)?;
    }
    library.track(&context.loader, &spec.source.path)?.problems.iter().for_each(|problem| context.report(problem));
    let version = library.latest_version(&spec.id)?.map(|version| version.number);
    let errors = context.lint_specs(std::slice::from_ref(&spec), &[])?.errors;
    if errors > 0 {
        terminal::warn(format_args!("`specprobe lint {}` finds {}", args.spec, counted(errors, "error")));
    }
    if context.json {
        let items = origins::to_json(&spec);
        terminal::json(&json!({"spec": spec.id, "was_draft": spec.draft, "version": version, "items": items}));
        return Ok(Status::Done);
    }
    let stored = version.map_or(String::new(), |number| format!("; it is version {number} in the library"));
    if spec.draft {
        say(plain(&format!("Confirmed {}{stored}.", spec.id)));
        origins::print(&spec);
    } else {
        say(plain(&format!("{} is not a draft{stored}.", spec.id)));
    }
    Ok(Status::Done)
}
