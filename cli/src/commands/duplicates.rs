use specprobe_app::library::{DuplicateGroup, DuplicatesOutcome, DuplicatesRequest, Threshold};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::{line, percent};

use crate::context::Context;
use crate::terminal::{self, Column, say};

/// List the specs that are nearly identical
#[derive(clap::Args)]
#[command(after_help = "Examples:
  specprobe duplicates
  specprobe duplicates --threshold 0.6 --json")]
pub struct Args {
    /// The share of their wording that two specs must have in common, from 0.6 to 1
    #[arg(long, value_name = "SHARE", default_value = "0.8")]
    threshold: Threshold,
}

pub fn run(Args { threshold }: Args, context: &Context) -> Result<Status> {
    let DuplicatesOutcome { groups, specs } = context.duplicates(DuplicatesRequest { threshold })?;
    if context.json {
        terminal::json_lines(&groups);
        return Ok(Status::Done);
    }
    if !groups.is_empty() {
        print(&groups);
    }
    say(tr!(duplicates_summary, groups = groups.len(), specs));
    Ok(Status::Done)
}

fn print(groups: &[DuplicateGroup]) {
    let columns = [
        Column::Number(tr!(duplicates_column_group)),
        Column::Number(tr!(duplicates_column_alike)),
        Column::Text(tr!(library_column_id)),
        Column::Text(tr!(library_column_title)),
    ];
    let rows = (1..).zip(groups).flat_map(|(number, group): (usize, _)| {
        group.specs.iter().enumerate().map(move |(position, spec)| {
            let number = if position == 0 { number.to_string() } else { String::new() };
            vec![number, percent(Some(f64::from(spec.similarity))), line(&spec.id, 400), line(&spec.title, 60)]
        })
    });
    terminal::table(&columns, rows);
}
