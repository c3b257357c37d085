use specprobe_app::setup::SchemaRequest;
use specprobe_app::{Result, Status};

use crate::context::Context;
use crate::help::help;
use crate::terminal::say;

#[derive(clap::Args)]
#[command(about = help!(help_schema), after_help = help!(help_schema_examples))]
pub struct Args {
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    #[value(help = help!(help_schema_spec))]
    Spec,
    #[value(help = help!(help_schema_probes))]
    Probes,
    #[value(help = help!(help_schema_settings))]
    Settings,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    say(context.schema(match args.file {
        File::Spec => SchemaRequest::Spec,
        File::Probes => SchemaRequest::Probes,
        File::Settings => SchemaRequest::Settings,
    }));
    Ok(Status::Done)
}
