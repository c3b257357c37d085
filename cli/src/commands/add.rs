use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use specprobe_app::Status;
use specprobe_indexer::IfBusy;
use specprobe_store::Changes;
use specprobe_types::Problem;

use crate::context::Context;
use crate::exit::Stop;
use crate::specs::searching;
use crate::terminal::{self, counted, say};

/// Add specs to the library, or refresh those that it holds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe add specs .kiro features
  specprobe add --reference docs/design
  specprobe add")]
pub struct Args {
    /// Files and folders: native YAML, Spec Kit, Kiro, OpenSpec, Gherkin or Markdown [default: all added so far]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep them as reference documents: context for writing specs, never offered as templates
    #[arg(long, requires = "paths")]
    reference: bool,
}

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    changes: Changes,
    problems: usize,
    specs: usize,
    references: usize,
    /// Specs and passages that got a vector.
    embedded: usize,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let named: Vec<_> = args.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let library = if named.is_empty() { context.library_to_read()? } else { context.library()? };
    let changes = library.add(&context.loader, &args.paths, args.reference)?;
    for problem in &changes.problems {
        context.report(&Problem { path: context.display(&problem.path).into(), ..problem.clone() });
    }
    let (index, embedded) = searching::update(context, &library, library.entries()?, IfBusy::Wait)?;
    let entries = index.entries();
    let references = entries.iter().filter(|entry| entry.reference).count();
    let summary =
        Summary { problems: changes.problems.len(), changes, specs: entries.len() - references, references, embedded };
    if context.json {
        terminal::json(&summary)
    } else {
        print(&summary)
    }

    let found =
        entries.iter().any(|entry| args.paths.is_empty() || named.iter().any(|root| entry.path.starts_with(root)));
    if found || summary.problems > 0 || summary.changes.any() && args.paths.is_empty() {
        Ok(Status::Done)
    } else if args.paths.is_empty() {
        Err(Stop::nothing_to_do("the library is empty", "name files or folders, as in `specprobe add specs`"))
    } else if args.reference {
        Err(Stop::nothing_to_do("no documents were found there", "a folder is searched for Markdown files"))
    } else {
        Err(Stop::nothing_to_do(
            "no specs were found there",
            "name a file to have it read as a spec, or keep other documents with --reference",
        ))
    }
}

fn print(Summary { changes, specs, references, .. }: &Summary) {
    let Changes { added, updated, renamed, dropped, skipped, excluded, .. } = *changes;
    let done = [(added, "added"), (updated, "updated"), (renamed, "renamed"), (dropped, "dropped")];
    let done: Vec<_> =
        done.iter().filter(|(count, _)| *count > 0).map(|(count, verb)| format!("{count} {verb}")).collect();
    let done = if done.is_empty() { "Nothing changed".into() } else { done.join(", ") };
    let documents =
        if *references > 0 { format!(" and {}", counted(*references, "reference document")) } else { String::new() };
    say(format_args!("{done}. The library holds {}{documents}.", counted(*specs, "spec")));
    if skipped > 0 {
        say(format_args!("Skipped {} with no spec.", counted(skipped, "file")));
    }
    if excluded > 0 {
        say(format_args!("Left out {} removed earlier; name a file to add it again.", counted(excluded, "file")));
    }
}
