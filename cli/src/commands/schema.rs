use anyhow::Result;
use schemars::schema_for;
use specprobe_app::Status;
use specprobe_app::settings::Settings;
use specprobe_formats::native;
use specprobe_running::probes_file;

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

pub fn run(args: Args, _: &Context) -> Result<Status> {
    say(match args.file {
        File::Spec => native::SCHEMA.trim_end().into(),
        File::Probes => serde_json::to_string_pretty(&probes_file::schema())?,
        File::Settings => serde_json::to_string_pretty(&schema_for!(Settings))?,
    });
    Ok(Status::Done)
}
