use specprobe_app::library::{DuplicateGroup, DuplicatesOutcome, DuplicatesRequest, Threshold};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::{line, percent};

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, Column, say};

#[derive(clap::Args)]
#[command(about = help!(help_duplicates), after_help = help!(help_duplicates_examples))]
pub struct Args {
    #[arg(long, value_name = "SHARE", default_value = "0.8", help = help!(help_duplicates_threshold))]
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
