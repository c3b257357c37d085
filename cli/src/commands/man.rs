use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;
use specprobe_app::Status;
use specprobe_types::text::slashed;

use crate::context::Context;
use crate::terminal::{self, say};
use crate::usage;

/// Print the man page, or write one for every command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe man | man -l -
  specprobe man ~/.local/share/man/man1")]
pub struct Args {
    /// Where to write specprobe.1, specprobe-run.1 and the rest
    folder: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let (text, object) = if let Some(folder) = args.folder {
        let name = slashed(&folder);
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(usage::command(), &folder))
            .with_context(|| format!("cannot write to {name}"))?;
        (format!("Wrote the man pages to {}", terminal::plain(&name)), json!({"folder": name}))
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(usage::command()).render(&mut page)?;
        let page = String::from_utf8(page)?;
        (page.trim_end().into(), json!({"page": page}))
    };
    if context.json {
        terminal::json(&object);
    } else {
        say(text);
    }
    Ok(Status::Done)
}
