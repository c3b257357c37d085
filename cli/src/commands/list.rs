use specprobe_app::library::{ListRequest, ListedSpec};
use specprobe_app::{Result, Status};
use specprobe_messages::tr;
use specprobe_report::text::line;

use crate::context::Context;
use crate::help::help;
use crate::terminal::{self, Column};

#[derive(clap::Args)]
#[command(about = help!(help_list), after_help = help!(help_list_examples))]
pub struct Args {
    #[arg(long, help = help!(help_list_reference))]
    reference: bool,
}

pub fn run(Args { reference }: Args, context: &Context) -> Result<Status> {
    let specs = context.list(ListRequest { reference })?;
    if context.json {
        terminal::json_lines(&specs);
    } else if specs.is_empty() {
        terminal::note(if reference { tr!(list_no_references) } else { tr!(list_no_specs) });
    } else {
        let columns = [
            Column::Text(tr!(library_column_id)),
            Column::Text(tr!(list_column_format)),
            Column::Number(tr!(list_column_criteria)),
            Column::Text(tr!(library_column_title)),
        ];
        let row = |spec: &ListedSpec| {
            vec![line(&spec.id, 400), spec.format.name().into(), spec.criteria.to_string(), line(&spec.title, 70)]
        };
        terminal::table(&columns, specs.iter().map(row));
    }
    Ok(Status::Done)
}
