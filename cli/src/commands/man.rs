use std::path::PathBuf;

use anyhow::{Context as _, Result};

use crate::context::Context;
use crate::exit::Exit;
use crate::terminal::say;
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

pub fn run(args: Args, _: &Context) -> Result<Exit> {
    if let Some(folder) = args.folder {
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(usage::command(), &folder))
            .with_context(|| format!("cannot write to {}", folder.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(usage::command()).render(&mut page)?;
        say(String::from_utf8(page)?.trim_end());
    }
    Ok(Exit::Done)
}
