use std::time::Duration;

use anyhow::Result;
use console::{Style, style};
use serde_json::json;
use similar::{ChangeTag, TextDiff};
use specprobe_app::Status;
use specprobe_authoring::versions::changes;

use crate::context::Context;
use crate::specs::versions::{self, History};
use crate::terminal::{self, plain, say};

/// After this long the diff is still right, though perhaps not the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// Show what changed between two versions of a spec
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe diff review.yaml        # the latest change
  specprobe diff review.yaml 1 3")]
pub struct Args {
    /// A spec file, or an id in the library
    spec: String,
    /// The earlier version [default: the one before the latest]
    #[arg(value_parser = versions::number)]
    from: Option<u32>,
    /// The later version [default: the latest, which is the file as it is now]
    #[arg(value_parser = versions::number)]
    to: Option<u32>,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let history = History::of(context, &context.library_to_read()?, &args.spec)?;
    let new = history.version(args.to.unwrap_or(history.latest().number))?;
    let old = history.version(args.from.unwrap_or(new.number.max(2) - 1))?;
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(&old.text, &new.text);
    let (changes, id) = (changes(&old.spec, &new.spec), &new.spec.id);
    let [old_name, new_name] = [old, new].map(|version| format!("{id} version {}", version.number));
    if context.json {
        let unified = diff.unified_diff().header(&old_name, &new_name).to_string();
        terminal::json(&json!({"spec": id, "from": old.number, "to": new.number, "changes": changes, "diff": unified}));
    } else if old.text == new.text && changes.is_empty() {
        let only = format!("{id} has only one version");
        say(plain(&if history.0.len() == 1 { only } else { format!("{old_name} and {} are the same", new.number) }));
    } else {
        say(style(plain(&format!("--- {old_name}\n+++ {new_name}"))).bold());
        for hunk in diff.unified_diff().iter_hunks() {
            say(style(hunk.header()).cyan());
            hunk.iter_changes().for_each(|change| print_line(change.tag(), change.value()));
        }
        // Tasks and cases may come from other files, whose text is not stored.
        for change in changes.iter().filter(|_| old.text == new.text) {
            say(style(format!("@@ {} @@", change.field)).cyan());
            change.removed.iter().for_each(|line| print_line(ChangeTag::Delete, line));
            change.added.iter().for_each(|line| print_line(ChangeTag::Insert, line));
        }
    }
    Ok(Status::Done)
}

fn print_line(tag: ChangeTag, line: &str) {
    let look = match tag {
        ChangeTag::Delete => Style::new().red(),
        ChangeTag::Insert => Style::new().green(),
        ChangeTag::Equal => Style::new(),
    };
    say(look.apply_to(format!("{tag}{}", plain(line.trim_end_matches('\n')))));
}
