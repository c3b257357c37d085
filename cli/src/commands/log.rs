use specprobe_app::library::{FieldChange, LogRequest, LoggedVersion};
use specprobe_app::{Result, Status};
use specprobe_messages::{UiText, tr};
use specprobe_report::wording::local_time;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, Column};

#[derive(clap::Args)]
#[command(about = help!(help_log), after_help = help!(help_log_examples))]
pub struct Args {
    #[arg(help = help!(help_log_spec))]
    spec: String,
}

pub fn run(Args { spec }: Args, context: &Context) -> Result<Status> {
    let versions = context.log(LogRequest { spec })?;
    if context.json {
        terminal::json_lines(&versions);
        return Ok(Status::Done);
    }
    let columns = [
        Column::Number(tr!(log_column_version)),
        Column::Text(tr!(log_column_saved)),
        Column::Text(tr!(log_column_contract)),
        Column::Text(tr!(log_column_changes)),
    ];
    let row = |it: &LoggedVersion| vec![it.version.to_string(), local_time(it.saved), it.contract.clone(), summary(it)];
    terminal::table(&columns, versions.iter().map(row));
    Ok(Status::Done)
}

fn summary(version: &LoggedVersion) -> String {
    let describe = |change: &FieldChange| match (change.field, change.added.len(), change.removed.len()) {
        ("draft", 0, _) => tr!(log_draft_confirmed).into(),
        (field @ ("draft" | "title" | "goal" | "role" | "prompt"), _, _) => field.into(),
        (field, added, 0) => format!("{field} +{added}"),
        (field, 0, removed) => format!("{field} -{removed}"),
        (field, added, removed) => format!("{field} +{added} -{removed}"),
    };
    match &version.changes[..] {
        _ if version.is_first => tr!(log_first_version).into(),
        [] => tr!(log_other_text_changed).into(),
        changes => UiText::clauses(changes.iter().map(describe)).into(),
    }
}
