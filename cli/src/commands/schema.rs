use specprobe_app::setup::SchemaRequest;
use specprobe_app::{Result, Status};

use crate::context::Context;
use crate::terminal::say;

/// Print the JSON Schema of a file, so that an editor can complete it
#[derive(clap::Args)]
#[command(after_help = "Example:
  specprobe schema spec > spec.schema.json
  and start a spec with:  # yaml-language-server: $schema=spec.schema.json")]
pub struct Args {
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// A native spec
    Spec,
    /// <spec>.probes.yaml
    Probes,
    /// specprobe.toml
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
