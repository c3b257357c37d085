use anyhow::Result;
use specprobe_app::Status;
use specprobe_app::specs::lookup;
use specprobe_store::Entry;

use crate::context::Context;
use crate::terminal::{self, line};

/// List the specs in the library
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe list
  specprobe list --reference --json")]
pub struct Args {
    /// List the reference documents instead
    #[arg(long)]
    reference: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    let mut entries = lookup::current_entries(context, &library)?;
    entries.retain(|entry| entry.reference == args.reference);
    if context.json {
        terminal::json_lines(entries.iter().map(|Entry { id, path, title, format, language, criteria, .. }| {
            let path = context.display(path);
            serde_json::json!({"id": id, "path": path, "title": title, "format": format, "language": language, "criteria": criteria})
        }));
    } else if entries.is_empty() {
        let (what, option) = if args.reference { ("reference documents", " --reference") } else { ("specs", "") };
        terminal::note(format!("there are no {what} yet; add some with `specprobe add{option} PATH`"));
    } else {
        let row = |entry: &Entry| {
            vec![line(&entry.id, 400), entry.format.name().into(), entry.criteria.to_string(), line(&entry.title, 70)]
        };
        terminal::table(&["id", "format", ">criteria", "title"], entries.iter().map(row));
    }
    Ok(Status::Done)
}
