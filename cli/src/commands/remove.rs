use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_app::specs::lookup;
use specprobe_formats::source::resolved;
use specprobe_store::Library;

use crate::context::Context;
use crate::terminal::{self, line, say};

/// Take specs or reference documents out of the library; files and runs stay
#[derive(clap::Args)]
#[command(after_help = "What is removed stays out until it is added by name again.

Examples:
  specprobe remove supplier-review
  specprobe remove specs/archive")]
pub struct Args {
    /// Ids in the library, files or folders
    #[arg(required = true, value_name = "SPEC")]
    specs: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    library.refresh(&context.loader)?;
    let (mut removed, mut exit) = (Vec::new(), Status::Done);
    for name in &args.specs {
        match remove(context, &library, name) {
            Ok(ids) => removed.extend(ids),
            Err(error) => exit = crate::exit::report(error),
        }
    }
    if context.json {
        terminal::json(&json!({"removed": removed}));
    } else if let [id] = removed.as_slice() {
        say(format_args!("Removed {}. Its file is untouched.", line(id, 400)));
    } else if exit == Status::Done || !removed.is_empty() {
        say(format_args!("Removed {} from the library. Their files are untouched.", removed.len()));
    }
    Ok(exit)
}

fn remove(context: &Context, library: &Library, name: &str) -> Result<Vec<String>> {
    if let Some(ids) = library.remove_path(&resolved(name.as_ref()))? {
        return Ok(ids);
    }
    Ok(library.remove_entry(&lookup::entry(context, library, name)?.id)?)
}
