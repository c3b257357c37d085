use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_authoring::versions::{Replaced, RestoreError, restore};
use specprobe_formats::source::resolved;

use crate::context::Context;
use crate::specs::versions::{self, History};
use crate::terminal::{self, plain, say};

/// Put an earlier version of a spec back, keeping the present one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specprobe restore review.yaml 2")]
pub struct Args {
    /// A spec file, or an id in the library; the file may be gone
    spec: String,
    /// The version's number, from `specprobe log`
    #[arg(value_parser = versions::number)]
    version: u32,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    let history = History::of(context, &library, &args.spec)?;
    let (latest, wanted) = (history.latest(), history.version(args.version)?);
    // The library chooses both the path and the text, and it may have come with a stranger's project.
    let target = resolved(&latest.path);
    let is_project_file = context.is_inside(&target) && !target.iter().any(|part| part.eq_ignore_ascii_case(".git"));
    if !is_project_file && target != resolved(args.spec.as_ref()) {
        context.require(&format!("write a stored version to {target:?}"))?;
    }
    let replaced = restore(&library, &context.loader, latest, wanted).map_err(|error| match error {
        RestoreError::File(problem) => anyhow::Error::from(problem),
        RestoreError::Store(error) => error.into(),
    })?;
    let (path, number) = (context.display(&latest.path), wanted.number);
    let (version, copy) = match replaced {
        Replaced::Nothing => (None, None),
        Replaced::Version(number) => (Some(number), None),
        Replaced::Copy(copy) => (None, Some(context.display(&copy))),
    };
    if context.json {
        let replaced = json!({"version": version, "copy": copy});
        terminal::json(&json!({"spec": wanted.spec.id, "path": path, "restored": number, "replaced": replaced}));
    } else {
        let kept = version.map(|number| format!("version {number}")).or(copy);
        let kept = kept.map_or(String::new(), |kept| format!(" What was there is kept as {kept}."));
        say(plain(&format!("Restored version {number} to {path}.{kept}")));
    }
    Ok(Status::Done)
}
