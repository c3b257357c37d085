use anyhow::Result;
use serde_json::json;
use specprobe_app::Status;
use specprobe_app::specs::lookup;
use specprobe_indexer::{Duplicate, LEAST_THRESHOLD, duplicates};

use crate::context::Context;
use crate::exit::Stop;
use crate::specs::searching;
use crate::terminal::{self, counted, line, percent, say};

/// List the specs that are nearly identical
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe duplicates
  specprobe duplicates --threshold 0.6 --json")]
pub struct Args {
    /// The share of their wording that two specs must have in common, from 0.6 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.8, value_parser = threshold)]
    threshold: f32,
}

fn threshold(text: &str) -> Result<f32, String> {
    let share = text.parse().ok().filter(|share| (LEAST_THRESHOLD..=1.0).contains(share));
    share.ok_or(format!("it must be from {LEAST_THRESHOLD} to 1; `search --like` finds looser neighbours"))
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let library = context.library_to_read()?;
    let mut specs = lookup::current_entries(context, &library)?;
    specs.retain(|entry| !entry.reference);
    if specs.is_empty() {
        return Err(Stop::nothing_to_do("the library holds no specs", "add some with `specprobe add PATH`"));
    }
    let groups = duplicates(&library, &specs, args.threshold)?;
    if context.json {
        let spec = |Duplicate { entry, similarity }: &Duplicate| {
            let (path, similarity) = (context.display(&entry.path), searching::rounded(*similarity));
            json!({"id": entry.id, "path": path, "title": entry.title, "similarity": similarity})
        };
        terminal::json_lines(groups.iter().map(|group| json!({"specs": group.iter().map(spec).collect::<Vec<_>>()})));
        return Ok(Status::Done);
    }
    let rows = (1..).zip(&groups).flat_map(|(number, group): (usize, _)| {
        group.iter().enumerate().map(move |(position, Duplicate { entry, similarity })| {
            let number = if position == 0 { number.to_string() } else { String::new() };
            vec![number, percent(Some(f64::from(*similarity))), line(&entry.id, 400), line(&entry.title, 60)]
        })
    });
    if !groups.is_empty() {
        terminal::table(&[">group", ">alike", "id", "title"], rows);
    }
    say(format_args!(
        "{} of near-identical specs among {}.",
        counted(groups.len(), "group"),
        counted(specs.len(), "spec")
    ));
    Ok(Status::Done)
}
